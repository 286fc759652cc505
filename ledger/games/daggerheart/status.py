"""Builds the panel: Fear, rests, the cards, what is under way and what play is waiting for."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, panel_cards
from ledger.games.daggerheart.events.rolls import OUTCOMES
from ledger.games.daggerheart.events.tracks import describe_gold
from ledger.games.daggerheart.party import Party, RestFacts, SceneFacts, StashFacts
from ledger.games.daggerheart.rules.guards import death_moves
from ledger.games.daggerheart.stat_blocks import traits_named
from ledger.games.daggerheart.state import MOST_FEAR, MOST_SHORT_RESTS, MOVES, HeldRoll, Table
from ledger.kit import Card, Offer, Owed, Panel, Reading, Suggest, Underway, listed, panels, whose


def panel(table: Table) -> Panel:
    party = Party.of(table)
    short_rests_left = party.rests.short_left or 0
    return Panel(
        readings=(
            Reading("Fear", party.fear, MOST_FEAR, chart=True),
            Reading("Short rests left", short_rests_left, MOST_SHORT_RESTS, alias="short-rests"),
            *_scene(party.scene),
            *_stash(party.stash),
        ),
        party=tuple(
            panel_cards.character_card(character, table.companions, party.unchosen[name])
            for name, character in party.characters.items()
        ),
        foes=tuple(_foe_cards(table, party)),
        underway=tuple(_underway(party)),
        owed=(
            *_death_moves_to_make(table),
            *_reactions_to_roll(table),
            *_damage_to_roll(table),
            *_rest_to_finish(party.rest),
            *_team_rolls_to_make(table),
        ),
        rests=party.rests,
        for_gm=offers_for_gm,
    )


# Only the page and the bot show offers. These two functions import them on demand, so that a
# terminal command starts sooner.


def offers_for_character(table: Table, who: str) -> Iterator[Offer]:
    from ledger.games.daggerheart import offers

    return offers.for_character(table, who)


def offers_for_gm(table: Table) -> Iterator[Offer]:
    from ledger.games.daggerheart import gm_offers

    return gm_offers.for_gm(table)


def _foe_cards(table: Table, party: Party) -> Iterator[Card]:
    for name, foe in party.foes.items():
        card = panel_cards.foe_card(name, foe)
        is_in_spotlight = name in table.spotlit[-1:] and not foe.defeated
        yield replace(card, highlight="spotlight") if is_in_spotlight else card


def _stash(stash: StashFacts) -> Iterator[Reading]:
    things = [descriptions.things(name, count) for name, count in stash.counts.items()]
    if handfuls := stash.gold.in_handfuls:
        things.append(f"{describe_gold(handfuls)} of gold")
    if things:
        yield panels.words("Stash", things)


def _underway(party: Party) -> Iterator[Underway]:
    if team := party.tag_team:
        rolls = (f"{roll.who}: {held_roll_in_words(roll)}" for roll in team.rolls)
        yield Underway(f"A Tag Team roll by {listed(team.pair)}", tuple(rolls))
    if group := party.group:
        reactions = (f"{who}: {bonus:+}" for who, bonus in group.reactions.items())
        yield Underway(f"A group action led by {group.leader}", tuple(reactions))
    for who, helpers in party.helpers.items():
        yield Underway(f"Help from {listed(helpers)} for {whose(who)} next action roll")
    for who, feature in party.readied.items():
        yield Underway(f"{feature}, paid for, on {whose(who)} next attack")


def held_roll_in_words(roll: HeldRoll) -> str:
    return f"{roll.total or 'called'}, {OUTCOMES[roll.outcome]}"


def _scene(scene: SceneFacts | None) -> Iterator[Reading]:
    if scene and scene.name:
        difficulty = f", Difficulty {scene.difficulty}" if scene.difficulty else ""
        yield Reading("Scene", f"{scene.name}{difficulty}")


def _reactions_to_roll(table: Table) -> Iterator[Owed]:
    for call in table.called:
        waiting = [name for name in call.targets if name not in call.outcomes]
        traits = traits_named(call.trait)
        trait = traits[0] if len(traits) == 1 else list(traits)
        roll = Suggest(commands.Roll, who=",".join(waiting), trait=trait, reaction=True)
        yield Owed(f"{listed(waiting)} must make a reaction roll against {call.by}", (roll,))


def _death_moves_to_make(table: Table) -> Iterator[Owed]:
    for character in table.characters.values():
        if character.state != "dying":
            continue
        if character.split:
            text = f"{character.name} must divide a Hope Die of {character.split}"
        else:
            text = f"{character.name} must make a death move"
        yield Owed(text, death_moves(character))


def _damage_to_roll(table: Table) -> Iterator[Owed]:
    hits = table.waiting_hits
    for hit in hits:
        # `damage` with no options means the latest hit.
        fields = {} if hit is hits[-1] else commands.fields_for_hit(table, hit)
        action = "Deal the same damage" if hit.owing.rolled else "Roll damage"
        text = f"{action} for {whose(hit.by)} hit on {listed(hit.owing.targets)}"
        # The amount is empty if it comes from an adversary's secret stat block.
        if amount := descriptions.waiting_damage(hit):
            text += f" ({amount})"
        yield Owed(text, (Suggest(commands.Damage, **fields),))


def _rest_to_finish(rest: RestFacts | None) -> Iterator[Owed]:
    if rest is None:
        return
    if any(rest.moves_left.values()):
        moves = [move for move in MOVES if move != "project" or rest.length == "long"]
        yield Owed("There are downtime moves to make", (Suggest(commands.Move, move=moves),))
    else:
        yield Owed("All moves are made", (Suggest(commands.FinishRest),))


def _team_rolls_to_make(table: Table) -> Iterator[Owed]:
    """Yield the next step of a Tag Team roll or a group action."""
    if team := table.tag_team:
        have_rolled = {roll.who for roll in team.rolls}
        yet_to_roll = [who for who in team.pair if who not in have_rolled]
        if yet_to_roll:
            from ledger.games.daggerheart.rules.teamwork import tag_team_prompt

            yield tag_team_prompt(table, team, yet_to_roll)
        else:
            keep = Suggest(commands.Keep, who=list(team.pair))
            yield Owed("Choose which Tag Team roll to keep", (keep,))
    if group := table.group:
        roll = Suggest(commands.Roll, trait=..., vs=...)
        if group.difficulty is not None:
            roll = Suggest(commands.Roll, trait=...)
        yield Owed(f"The others make reaction rolls, and then {group.leader} rolls", (roll,))
