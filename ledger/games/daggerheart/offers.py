"""Lists the commands that the page and Discord show as buttons, to each player and to the GM.

In an offer's fields, `...` is a value that its form asks for, and a list is the choices for one.
"""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import commands, descriptions, feature_offers, sheet_offers
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.events.tracks import ArmorUsed, DamageTaken
from ledger.games.daggerheart.holdings import held_by
from ledger.games.daggerheart.rules.landing import with_own_bonuses
from ledger.games.daggerheart.rules.teamwork import tag_team_prompt
from ledger.games.daggerheart.rules.weapons import attack_features, weapon_choices, wielded
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import SPELL, TRAITS, UNARMED, traits_named
from ledger.games.daggerheart.state import SCENE, TRACK_LABELS, HitDamage, Rest, Table, WaitingHit
from ledger.games.daggerheart.status import held_roll_in_words
from ledger.kit import Event, Offer, Suggest, countdowns, listed, panels, presence, tables, whose

AVOID_DEATH = (
    "You fall unconscious and live, and things get worse for the others. If the Hope Die is at or "
    "under your level, you gain a scar, which crosses out a Hope slot for good."
)
RISK_IT_ALL = (
    "If Hope is higher, you stay up and clear that much HP and Stress. If the dice match, you "
    "clear it all. If Fear is higher, you die: that is 66 rolls in 144."
)
BLAZE_OF_GLORY = "Your one last action is a critical success, and then you die."

# The fields that the GM's forms ask for.
NEW_CHARACTER_FIELDS = (
    "name",
    "calling",
    "subclass",
    "ancestry",
    "community",
    "thresholds",
    "armor",
    "hp",
    "evasion",
    "level",
)
NEW_FOE_FIELDS = ("name", "count", "hp", "stress", "difficulty", "thresholds", "attack", "damage")


def for_character(table: Table, who: str) -> Iterator[Offer]:
    """Yield what the player of this character can do now."""
    character = table.characters[who]
    yield from _death_moves(character)
    if character.state == "active" and not character.away:
        yield from _rolls_asked_for(table, character)
    yield from _armor_against_last_hit(character)
    for hit in table.waiting_hits:
        if hit.by == who:
            yield _roll_damage(table, hit)
    yield from feature_offers.open_to(table, who)
    if character.away:
        yield Offer("The party", "Come back", Suggest(presence.Back, who=who), "due")
        return
    rest = table.rest
    if rest and _has_a_move(rest, character):
        yield from panels.due(_downtime_moves(table, rest, character))
    if character.living:
        yield from _tracks_and_hope(character)
        yield from sheet_offers.for_character(table, character)
    if character.state == "active":
        yield from _keep_tag_team_roll(table, who)
        yield from _trait_rolls(table, character)
        yield from _attacks_by_weapon(table, character)
        yield from _attacks_by_target(table, character)
        yield from feature_offers.to_use(table, who)
        yield from _belongings(character)
        yield from _teamwork(table, who)
        yield from _gold(who)
        yield from sheet_offers.loot(table, character)


def for_gm(table: Table) -> Iterator[Offer]:
    """Yield what the GM can do now."""
    gain = Offer("Fear", "Gain Fear", Suggest(commands.Gain, resource="fear"))
    spend = Offer("Fear", "Spend Fear", Suggest(commands.Spend, resource="fear"))
    yield from panels.stepping("Fear", gain, spend)
    for hit in table.waiting_hits:
        if hit.by in table.gm_side:
            yield _roll_damage(table, hit)
    for name in table.gm_side:
        yield from feature_offers.open_to(table, name)
    yield from _gm_tools()
    yield from _rests(table)
    yield from _encounters(table)
    yield from _scenes(table)
    yield from sheet_offers.for_gm(table)
    for character in table.party:
        yield from _harm(character.name, armor=...)
    for name in table.foes:
        yield from _adversary(table, name)
    for hit in table.waiting_hits:
        drop = Suggest(commands.DropHit, **commands.fields_for_hit(table, hit))
        yield Offer(feature_offers.hit_heading(table, hit), "Drop the hit", drop, "due")


# Offers to a player.


def _death_moves(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Death move")
    if character.split:
        split = offer("Divide the Hope Die", commands.SplitHopeDie, hp=...)
        yield split.at("due", detail=f"The die shows {character.split}.")
    elif character.state == "dying":
        yield offer("Avoid Death", commands.AvoidDeath).at("due", detail=AVOID_DEATH)
        yield offer("Risk It All", commands.RiskItAll).at("due", detail=RISK_IT_ALL)
        blaze = offer("Blaze of Glory", commands.BlazeOfGlory, action=...)
        yield blaze.at("due", detail=BLAZE_OF_GLORY)


def _armor_against_last_hit(character: Character) -> Iterator[Offer]:
    hit = character.hit
    if hit and hit.due and not hit.direct and character.slots("armor").free:
        use_armor = Suggest(commands.UseArmor, who=character.name)
        offer = Offer("The last hit", "Mark an Armor Slot", use_armor, cue=_calls_for_armor)
        yield offer.at("due", detail="1 HP less")
        yield offer.at("up", reading="Armor")


def _calls_for_armor(event: Event) -> bool | None:
    """Return True for damage taken without armor, False if armor was used, and otherwise None.

    The button is shown for one slot on each hit. If a feature allows a second slot, the player uses
    the form of the `armor` command.
    """
    if isinstance(event, DamageTaken):
        return not event.armor
    if isinstance(event, ArmorUsed):
        return False
    return None


def _has_a_move(rest: Rest, character: Character) -> bool:
    return rest.can_move(character) and rest.moves_left(character) > 0


def _downtime_moves(table: Table, rest: Rest, character: Character) -> Iterator[Offer]:
    who = character.name
    heading = f"Downtime moves, {rest.moves_left(character)} left"
    offer = partial(panels.offering(who), heading, command=commands.Move)
    allies = _allies(table, who)
    for label, move in (("Tend to wounds", "tend"), ("Repair armor", "repair")):
        yield offer(label, move=move, on=allies).at("due", shown={"": f"No, on {who}"})
    yield offer("Rest to clear Stress", move="clear-stress")

    for inviter in rest.inviters_of(who):
        join = offer(f"Prepare with {inviter}", move="prepare", together=(inviter,))
        yield join.at("due", detail="2 Hope each")
    yield offer("Prepare", move="prepare").at("due", detail="1 Hope")
    free_allies = [ally for ally in allies if _has_a_move(rest, table.characters[ally])]
    if free_allies:
        invite = offer("Prepare together", move="prepare", together=free_allies)
        yield invite.at("due", detail="2 Hope each")

    projects = _running_countdowns(table, "progress")
    if projects and rest.length == "long":
        yield offer("Work on a project", move="project", project=projects)


def _tracks_and_hope(character: Character) -> Iterator[Offer]:
    for track in TRACK_LABELS:
        if character.slots(track).max:
            yield from _mark_and_clear(character.name, track)
    offer = partial(panels.offering(character.name), "Tracks", resource="hope")
    gain = offer("Gain Hope", commands.Gain)
    spend = offer("Spend Hope", commands.Spend)
    yield from panels.stepping("Hope", gain, spend)


def _keep_tag_team_roll(table: Table, who: str) -> Iterator[Offer]:
    team = table.tag_team
    if team and who in team.pair and len(team.rolls) == 2:
        for roll in team.rolls:
            keep = Suggest(commands.Keep, who=roll.who)
            detail = held_roll_in_words(roll)
            yield Offer("Tag Team", f"Keep {roll.who}'s roll", keep, "due", detail=detail)


def _rolls_asked_for(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the roll that a called reaction, a Tag Team or a group action is waiting for."""
    who = character.name
    options = feature_offers.roll_options(table, who)
    labels = _experience_labels(character)
    roll = partial(Suggest, commands.Roll, who=who)
    if call := table.call_for(who):
        traits = traits_named(call.trait)
        heading = f"{call.by} calls for a reaction roll"
        for trait in traits:
            detail = f"{character.trait(trait):+}"
            react = roll(trait=trait, reaction=True, **options)
            yield Offer(
                heading, f"React with {trait.title()}", react, "due", detail=detail, shown=labels
            )
    if (group := table.group) and who not in group.reactions:
        leads = who == group.leader
        label = "Lead the group action" if leads else "Make a reaction roll"
        part = roll(trait=list(TRAITS), vs=..., reaction=not leads, **options)
        yield Offer(f"{whose(group.leader)} group action", label, part, "due", shown=labels)
    team = table.tag_team
    if team and who in team.pair and all(held.who != who for held in team.rolls):
        heading = f"A Tag Team by {listed(team.pair)}"
        for suggest in tag_team_prompt(table, team, [who]).options:
            label = "Attack" if suggest.command is commands.Attack else "Roll"
            weapons = (
                {"weapon": _things_to_attack_with(table, character)} if label == "Attack" else {}
            )
            part = Suggest(suggest.command, **suggest.fields, **weapons, **options)
            yield Offer(heading, label, part, "due", shown=labels)


def _trait_rolls(table: Table, character: Character) -> Iterator[Offer]:
    options = feature_offers.roll_options(table, character.name)
    labels = _experience_labels(character)
    can_tick = _running_countdowns(table, "progress", "consequence")
    for trait in TRAITS:
        roll = Suggest(
            commands.Roll,
            who=character.name,
            trait=trait,
            **options,
            reaction=...,
            countdowns=can_tick,
            vs=...,
        )
        bonus = f"{character.trait(trait):+}"
        yield Offer("Roll", trait.title(), roll, "roll", detail=bonus, shown=labels)


def _attacks_by_weapon(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each weapon, and one for spells. Its form asks for the target."""
    who = character.name
    foes = table.undefeated_foes
    options = feature_offers.roll_options(table, who)
    labels = _experience_labels(character)
    weapon_names = _weapon_names(character)
    if character.spellcast:
        weapon_names.append(SPELL)
    for name in weapon_names:
        weapon = wielded(table, who, name)
        if foes:
            ask_damage = {} if weapon.damage else {"damage": ...}
            roll = Suggest(commands.Attack, who=foes, by=who, weapon=name, **ask_damage, **options)
        else:
            # With nobody to attack, the button stays in its place and rolls the weapon's trait.
            roll = Suggest(commands.Roll, who=who, trait=weapon.trait, **options, vs=...)

        trait = weapon.trait if weapon.trait in TRAITS else character.spellcast
        modifier = character.trait(trait) + sum(bonus for _, bonus in weapon.attack)
        attack = Situation(who, ("action", "attack", "standard"), weapon=name)
        damage = with_own_bonuses(table, attack, HitDamage((), weapon.damage, weapon.types))
        detail = _join_details(f"{modifier:+}", descriptions.as_one_roll(damage.terms))
        label = name[:1].upper() + name[1:]
        yield Offer("Attack", label, roll, "roll", detail=detail, shown=labels)


def _attacks_by_target(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each adversary's card. Its form asks for the weapon."""
    who = character.name
    default_weapon = _weapon_names(character)[0]
    other_weapons = [
        name for name in _things_to_attack_with(table, character) if name != default_weapon
    ]
    options = feature_offers.roll_options(table, who)
    labels = _experience_labels(character) | {"": default_weapon}
    # The sheet has no damage for a spell or a card. The form asks for it with the attack, because
    # a player may deal damage to an adversary only through a waiting hit.
    ask_damage = {"damage": ...} if character.spellcast or character.loadout else {}
    for foe in table.undefeated_foes:
        attack = Suggest(
            commands.Attack, who=foe, by=who, weapon=other_weapons, **ask_damage, **options
        )
        yield Offer("Attack", "Attack", attack, "card", card=foe, shown=labels)


def _weapon_names(character: Character) -> list[str]:
    """Return a Beastform, or the weapons with the primary first, or Unarmed if there are none."""
    if form := character.form:
        return [form[0] if form[1].attack else UNARMED]
    names = sorted(character.weapons, key=lambda name: character.weapons[name].secondary)
    return names or [UNARMED]


def _things_to_attack_with(table: Table, character: Character) -> list[str]:
    """Leave out weapons in a Beastform, and each card that is known to make no attack."""
    unusable = set(character.weapons) if character.form else set()
    unusable |= {
        held.name for held in held_by(table, character.name) if held.name in character.cards
    }
    unusable -= {name for name, _, _ in attack_features(table, character.name)}
    return [name for name in weapon_choices(table, character.name) if name not in unusable]


def _experience_labels(character: Character) -> dict[str, str]:
    return {name: f"{name} {bonus:+}" for name, bonus in character.experiences.items()}


def _belongings(character: Character) -> Iterator[Offer]:
    """Yield the buttons for held dice, the vault, counted things and effects."""
    offer = panels.offering(character.name)
    for name in character.dice:
        yield offer("Features", f"Spend a {name} die on the last roll", commands.Boost, pool=name)
    if character.vault:
        cards = {"incoming": character.vault, "outgoing": character.loadout}
        yield offer("Features", "Recall a card from the vault", commands.SwapCard, **cards)
    for name, count in tables.without(character.counts, *character.loot).items():
        label = f"Use one: {name}"
        use_one = offer("Things", label, commands.KeepCount, thing=name, amount=-1, relative=True)
        yield use_one.at("list", detail=f"{count} left")
    for name in character.effects:
        yield offer("Effects", f"End {name}", commands.EndEffect, effect=name)


def _teamwork(table: Table, who: str) -> Iterator[Offer]:
    allies = _allies(table, who)
    if not allies:
        return
    offer = partial(panels.offering(who), "Together")
    assist = offer("Help an ally", commands.Assist, ally=allies)
    yield assist.at("list", detail="1 Hope; your die goes to their next action roll")
    tag_team = offer("Start a Tag Team roll", commands.StartTagTeam, partner=allies)
    yield tag_team.at("list", detail="3 Hope")
    yield offer("Lead a group action", commands.StartGroupAction)


def _gold(who: str) -> Iterator[Offer]:
    offer = partial(panels.offering(who), "Gold")
    units = ["handfuls", "bags", "chests"]
    yield offer("Spend gold", commands.Spend, resource=units, amount=...)
    yield offer("Gain gold", commands.Gain, resource=units, amount=...)


def _allies(table: Table, who: str) -> list[str]:
    return [member.name for member in table.party if member.name != who]


def _running_countdowns(table: Table, *kinds: str) -> list[str]:
    return [name for name in countdowns.running(table) if table.countdowns[name].kind in kinds]


def _join_details(*details: str) -> str:
    return ", ".join(detail for detail in details if detail)


# Offers to the GM.


def _gm_tools() -> Iterator[Offer]:
    """Yield the buttons that the GM's page always shows, in the place where a player has rolls."""
    sheet = dict.fromkeys(NEW_CHARACTER_FIELDS, ...)
    add_character = Suggest(commands.Add, **sheet, traits=..., experiences=...)
    yield Offer("The party", "Add a character", add_character, "roll")
    add_foes = Suggest(commands.AddFoe, **dict.fromkeys(NEW_FOE_FIELDS, ...))
    yield Offer("The scene", "Add adversaries", add_foes, "roll")
    yield Offer("The scene", "Rest", Suggest(commands.BeginRest, length=...), "roll")


def _rests(table: Table) -> Iterator[Offer]:
    for length in ("short", "long"):
        yield Offer("Rests", f"Take a {length} rest", Suggest(commands.BeginRest, length=length))
    if table.rest:
        heading = f"The {table.rest.length} rest"
        yield Offer(heading, "Finish the rest", Suggest(commands.FinishRest), "due")
        interrupt = Suggest(commands.InterruptRest, reason=...)
        yield Offer(heading, "Interrupt the rest", interrupt, "due")


def _encounters(table: Table) -> Iterator[Offer]:
    for name in table.encounters:
        yield Offer("Encounters", f"Start {name}", Suggest(commands.StartEncounter, encounter=name))
    if table.foes and not table.undefeated_foes:
        yield Offer("The fight is over", "Clear the scene", Suggest(commands.ClearFoes), "due")


def _scenes(table: Table) -> Iterator[Offer]:
    if table.scene is None:
        start = Suggest(commands.StartScene, name=..., difficulty=...)
        yield Offer("The scene", "Start a scene", start, "roll")
    yield Offer(
        "The scene", "End the scene", Suggest(commands.EndScene), "roll" if table.scene else "list"
    )
    for offer in feature_offers.to_use(table, SCENE):
        yield offer.at("roll", group="The scene", card="")
    if table.called:
        yield Offer("Reaction rolls", "Call them off", Suggest(commands.CallOff), "due")


def _harm(who: str, **damage_fields: object) -> Iterator[Offer]:
    """Yield the buttons that deal damage to a character or an adversary, or add an effect."""
    offer = partial(panels.offering(who), "Harm")
    yield offer("Damage", commands.Damage, amount=..., **damage_fields).at("card", card=who)
    yield offer("Add an effect", commands.AddEffect, name=..., until=...).at("list", card=who)


def _adversary(table: Table, name: str) -> Iterator[Offer]:
    """Yield the buttons on an adversary's card and sheet."""
    foe = table.foes[name]
    offer = panels.offering(name)
    yield offer("The scene", "Remove", commands.RemoveFoe).at("list", card=name)
    if foe.defeated or foe.numbers is None:
        return

    targets = list(filter(table.can_be_hit, (*table.characters, *table.companions)))
    options = feature_offers.roll_options(table, name)
    attack = Suggest(commands.Attack, who=targets, by=name, **options, fear=...)
    yield Offer("Attack", "Attack", attack, "card", card=name)
    price = "1 Fear" if table.spotlit else ""
    yield offer("The scene", "Spotlight", commands.Spotlight).at("list", card=name, detail=price)
    yield from _harm(name)
    yield offer("Harm", "Reaction roll", commands.React, vs=...).at("list", card=name)
    for track in ("hp", "stress"):
        yield from _mark_and_clear(name, track)
    yield from feature_offers.to_use(table, name)
    for effect in foe.conditions | foe.numbers.effects:
        end = offer("Effects", f"End {effect}", commands.EndEffect, effect=effect)
        yield end.at("list", card=name)


# Offers to both.


def _roll_damage(table: Table, hit: WaitingHit) -> Offer:
    roll = Suggest(commands.Damage, **commands.fields_for_hit(table, hit))
    label = "Deal the same damage" if hit.owing.rolled else "Roll damage"
    return Offer(
        feature_offers.hit_heading(table, hit),
        label,
        roll,
        "due",
        detail=descriptions.waiting_damage(hit),
    )


def _mark_and_clear(who: str, track: str) -> Iterator[Offer]:
    """Return the two offers that mark and clear a slot when a track's boxes are tapped."""
    label = TRACK_LABELS[track]
    offer = partial(panels.offering(who), "Tracks", track=track)
    mark = offer(f"Mark {label}", commands.Mark)
    clear = offer(f"Clear {label}", commands.Clear)
    return panels.stepping(label, mark, clear, card=who)
