"""Builds the Daggerheart panel: the readings, what is under way and what play is waiting for."""

from collections.abc import Iterator

from ledger.games.daggerheart import commands, descriptions, offers, panel_cards
from ledger.games.daggerheart.events.rolls import OUTCOMES
from ledger.games.daggerheart.party import Party, RestFacts
from ledger.games.daggerheart.rules.downtime_moves import MOVES
from ledger.games.daggerheart.rules.guards import death_moves
from ledger.games.daggerheart.rules.teamwork import tag_team_roll
from ledger.games.daggerheart.state import (
    MOST_FEAR,
    MOST_SHORT_RESTS,
    Table,
)
from ledger.kit import Owed, Panel, Reading, Suggest, Underway, listed


def panel(table: Table) -> Panel:
    party = Party.of(table)
    short_rests_left = party.rests.short_left or 0
    return Panel(
        readings=(
            Reading("Fear", party.fear, MOST_FEAR, chart=True),
            Reading("Short rests left", short_rests_left, MOST_SHORT_RESTS, alias="short-rests"),
        ),
        party=tuple(
            panel_cards.character_card(character, party.companions)
            for character in party.characters.values()
        ),
        foes=tuple(panel_cards.foe_card(name, foe) for name, foe in party.foes.items()),
        underway=tuple(_underway(party)),
        owed=tuple(_owed(table, party.rest)),
        rests=party.rests,
        for_gm=offers.for_gm,
    )


def _underway(party: Party) -> Iterator[Underway]:
    if team := party.tag_team:
        rolled = (
            f"{roll.who}: {roll.total or 'called'}, {OUTCOMES[roll.outcome]}" for roll in team.rolls
        )
        yield Underway(f"A Tag Team roll by {listed(team.pair)}", tuple(rolled))
    if group := party.group:
        reactions = (f"{who}: {bonus:+}" for who, bonus in group.reactions.items())
        yield Underway(f"A group action led by {group.leader}", tuple(reactions))


def _owed(table: Table, rest: RestFacts | None) -> Iterator[Owed]:
    for character in table.characters.values():
        if character.state == "dying":
            owes = (
                f"divide a Hope Die of {character.split}"
                if character.split
                else "make a death move"
            )
            yield Owed(f"{character.name} must {owes}", death_moves(character))
    pending = table.pending
    for hit in pending:
        fields = {} if hit is pending[-1] else commands.choosing(table, hit)
        what = f"{descriptions.owed(hit.owing)} damage".lstrip()
        roll = Suggest(commands.Damage, **fields)
        yield Owed(f"{hit.by} owes {listed(hit.owing.targets)} {what}", (roll,))
    if rest and any(rest.moves_left.values()):
        moves = [move for move in MOVES if move != "project" or rest.length == "long"]
        yield Owed("There are downtime moves to make", (Suggest(commands.Move, move=moves),))
    elif rest:
        yield Owed("All moves are made", (Suggest(commands.FinishRest),))
    if team := table.tag_team:
        if waiting := [who for who in team.pair if all(roll.who != who for roll in team.rolls)]:
            yield tag_team_roll(table, team, waiting)
        else:
            yield Owed("They keep one of the rolls", (Suggest(commands.Keep, who=list(team.pair)),))
    if group := table.group:
        roll = Suggest(commands.Roll, trait=..., vs=...)
        yield Owed(f"The others roll, then {group.leader}", (roll,))
