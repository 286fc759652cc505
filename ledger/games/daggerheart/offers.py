"""Lists the commands that the page and Discord show as buttons, to each player and to the GM.

In an offer's fields, `...` is a value that its form asks for, and a list is the choices for one.
"""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, feature_offers, loot_offers, preparing
from ledger.games.daggerheart.character import CONDITIONS, Character
from ledger.games.daggerheart.events.tracks import ArmorUsed, DamageTaken
from ledger.games.daggerheart.holdings import held_by
from ledger.games.daggerheart.rules.landing import with_own_bonuses
from ledger.games.daggerheart.rules.teamwork import tag_team_prompt
from ledger.games.daggerheart.rules.weapons import attack_features, weapon_choices, wielded
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import SPELL, SPELLCAST, TRAITS, UNARMED, traits_named
from ledger.games.daggerheart.state import SCENE, TRACK_LABELS, HitDamage, Rest, Table, WaitingHit
from ledger.games.daggerheart.status import held_roll_in_words
from ledger.kit import (
    Event,
    Offer,
    Suggest,
    countdowns,
    listed,
    panels,
    presence,
    same_as,
    tables,
    whose,
)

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
    "level",
    "hp",
    "evasion",
    "armor",
    "thresholds",
)
RARE_CHARACTER_FIELDS = ("subclass", "ancestry", "community", "player", "stress", "proficiency")
# A typed number is the one that gear and features add to.
BASE_LABELS = {
    "evasion": "Evasion, before bonuses",
    "armor": "Armor Score, before bonuses",
    "thresholds": "Thresholds, before bonuses",
}
NEW_FOE_FIELDS = ("name", "count", "hp", "stress", "difficulty", "thresholds", "attack", "damage")
RARE_FOE_FIELDS = ("called", "role", "type", "minion", "horde", "momentum", "resists", "immune")
RARE_DAMAGE_FIELDS = ("type", "resist", "direct", "reduce", "less", "bonus")
EFFECT_FIELDS = (
    "evasion",
    "thresholds",
    "armor",
    "traits",
    "attack",
    "damage",
    "proficiency",
    "advantage",
    "disadvantage",
    "bonus",
    "less",
    "secret",
)
ROLL_LABELS = {
    "vs": "Difficulty, if you know it",
    "experiences": "Experiences, for 1 Hope each",
    "reaction": "It is a reaction",
}
ATTACK_LABELS = ROLL_LABELS | {"who": "At whom"}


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
        yield from _effects(who, character.effects)
    if character.state == "active":
        yield from _keep_tag_team_roll(table, who)
        yield from _trait_rolls(table, character)
        yield from _attacks_by_weapon(table, character)
        yield from feature_offers.attacking_spells(table, who)
        yield from _attacks_by_target(table, character)
        yield from _teamwork(table, who)
        yield from sorted(feature_offers.to_use(table, who), key=lambda offer: offer.group)
        yield from _belongings(character)
        things = (*_gold(who), *loot_offers.loot(table, character), *_gear(character))
        yield from (replace(offer, tab=feature_offers.THINGS_TAB) for offer in things)
    if character.living:
        yield from _sheet(character)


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
    yield from _end_of_fight(table)
    yield from preparing.staged_offers(table)
    yield from _scenes(table)
    yield from loot_offers.for_gm(table)
    for character in table.party:
        yield _damage(character.name, armor=...)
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
        yield offer("Avoid Death", commands.AvoidDeath).at(
            "due", detail=AVOID_DEATH, more=("scar", "mod")
        )
        yield offer("Risk It All", commands.RiskItAll).at("due", detail=RISK_IT_ALL)
        blaze = offer("Blaze of Glory", commands.BlazeOfGlory, action=...)
        yield blaze.at("due", detail=BLAZE_OF_GLORY, more=("vs",))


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
        shown, labels = {"": who}, {"on": "For whom"}
        yield offer(label, move=move, on=allies).at("due", shown=shown, labels=labels)
    yield offer("Rest to clear Stress", move="clear-stress")

    for inviter in rest.inviters_of(who):
        join = offer(f"Prepare with {inviter}", move="prepare", together=(inviter,))
        yield join.at("due", detail="2 Hope each", rolls=False)
    yield offer("Prepare", move="prepare").at("due", detail="1 Hope", rolls=False)
    free_allies = [ally for ally in allies if _has_a_move(rest, table.characters[ally])]
    if free_allies:
        invite = offer("Prepare together", move="prepare", together=free_allies)
        yield invite.at("due", detail="2 Hope each", labels={"together": "With whom"})

    projects = _running_countdowns(table, "progress")
    if projects and rest.length == "long":
        work = offer("Work on a project", move="project", project=projects)
        yield work.at("due", more=("trait", "vs", "experiences", "advantage", "disadvantage"))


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


def _roll_offer(table: Table, heading: str, label: str, command: type, **fields: Any) -> Offer:
    """Return the button for a character's roll or attack, with the options that each one has."""
    is_attack = command is commands.Attack
    who = fields["by" if is_attack else "who"]
    # The form shows its fields in this order, and the Difficulty is the least often given.
    last = {name: fields.pop(name) for name in ("vs", "reaction", "countdowns") if name in fields}
    kind = "attack" if is_attack else "reaction" if last.get("reaction") is True else ""
    trait = fields.get("trait") if fields.get("trait") in TRAITS else ""
    options = feature_offers.roll_options(table, who, kind, trait or "")
    return Offer(
        heading,
        label,
        Suggest(command, **fields, **options, **last),
        shown=feature_offers.option_labels(table, who),
        labels=ATTACK_LABELS if is_attack else ROLL_LABELS,
        more=(*feature_offers.RARE_ROLL_FIELDS, "hope_die", "damage", "type", "countdowns"),
    )


def _rolls_asked_for(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the roll that a called reaction, a Tag Team, a group action or a helper waits for."""
    who = character.name
    roll = partial(_roll_offer, table, command=commands.Roll, who=who)
    if call := table.call_for(who):
        heading = f"{call.by} calls for a reaction roll"
        for trait in traits_named(call.trait):
            react = roll(heading, f"React with {trait.title()}", trait=trait, reaction=True)
            yield react.at("due", detail=f"{character.trait(trait):+}")
    if (group := table.group) and who not in group.reactions:
        leads = who == group.leader
        label = "Lead the group action" if leads else "Make a reaction roll"
        heading = f"{whose(group.leader)} group action"
        yield roll(heading, label, trait=list(TRAITS), vs=..., reaction=not leads).at("due")
    team = table.tag_team
    if team and who in team.pair and all(held.who != who for held in team.rolls):
        heading = f"A Tag Team by {listed(team.pair)}"
        for suggest in tag_team_prompt(table, team, [who]).options:
            if suggest.command is commands.Attack:
                yield _attack_with_anything(table, character, heading, suggest.fields["who"]).at(
                    "due"
                )
            else:
                yield roll(heading, "Roll", trait=list(TRAITS), vs=...).at("due")
    elif helpers := table.helpers.get(who):
        heading = f"Help from {listed(helpers)}, for {whose(who)} next action roll"
        yield roll(heading, "Roll", trait=list(TRAITS), vs=...).at("due")
        if foes := table.undefeated_foes:
            yield _attack_with_anything(table, character, heading, foes).at("due")


def _trait_rolls(table: Table, character: Character) -> Iterator[Offer]:
    roll = partial(_roll_offer, table, "Roll", command=commands.Roll, who=character.name)
    can_tick = _running_countdowns(table, "progress", "consequence")
    for trait in TRAITS:
        offer = roll(trait.title(), trait=trait, vs=..., reaction=..., countdowns=can_tick)
        yield offer.at("roll", detail=f"{character.trait(trait):+}")


def _attacks_by_weapon(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each weapon, whose form asks for the target, and one for Spellcast."""
    who = character.name
    offer = partial(_roll_offer, table, "Attack")
    for name in _weapon_names(character):
        weapon = wielded(table, who, name)
        label = name[:1].upper() + name[1:]
        if foes := table.undefeated_foes:
            ask_damage = {} if weapon.damage else {"damage": ...}
            roll = offer(label, commands.Attack, who=foes, by=who, weapon=name, **ask_damage)
        else:
            # With nobody to attack, the button stays in its place and rolls the weapon's trait.
            roll = offer(label, commands.Roll, who=who, trait=weapon.trait, vs=...)
        trait = weapon.trait if weapon.trait in TRAITS else character.spellcast
        modifier = character.trait(trait) + sum(bonus for _, bonus in weapon.attack)
        attack = Situation(who, ("action", "attack", "standard"), weapon=name)
        damage = with_own_bonuses(table, attack, HitDamage((), weapon.damage, weapon.types))
        detail = _join_details(f"{modifier:+}", descriptions.as_one_roll(damage.terms))
        yield roll.at("roll", detail=detail)
    if character.spellcast:
        spellcast = offer("Spellcast", commands.Roll, who=who, trait=SPELLCAST, vs=...)
        yield spellcast.at("roll", detail=f"{character.trait(character.spellcast):+}")


def _attacks_by_target(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each adversary's card. Its form asks for the weapon."""
    for foe in table.undefeated_foes:
        yield _attack_with_anything(table, character, "Attack", foe).at("card", card=foe)


def _attack_with_anything(table: Table, character: Character, heading: str, at: object) -> Offer:
    default = _weapon_names(character)[0]
    others = [name for name in _things_to_attack_with(table, character) if name != default]
    attack = _roll_offer(
        table, heading, "Attack", commands.Attack, who=at, by=character.name, weapon=others
    )
    return replace(attack, shown=attack.shown | {"": default, SPELL: "Another spell"})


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


def _belongings(character: Character) -> Iterator[Offer]:
    """Yield the buttons for held dice, the vault and counted things."""
    offer = panels.offering(character.name)
    for name in character.dice:
        boost = offer("Features", f"Spend a {name} die on the last roll", commands.Boost, pool=name)
        yield replace(boost, tab=feature_offers.CARDS_TAB, more=("face",))
    if character.vault:
        cards = {"incoming": character.vault, "outgoing": character.loadout}
        recall = offer("Cards", "Recall a card from the vault", commands.SwapCard, **cards)
        yield replace(recall, tab=feature_offers.CARDS_TAB, shown={"": "None"})
    for name, count in tables.without(character.counts, *character.loot).items():
        label = f"Use one: {name}"
        use_one = offer("Things", label, commands.KeepCount, thing=name, amount=-1, relative=True)
        yield replace(use_one, tab=feature_offers.THINGS_TAB, detail=f"{count} left")


def _gear(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Gear")
    equip = offer("Equip a weapon or armor", commands.Equip, name=...)
    yield replace(equip, more=("trait", "damage", "type", "secondary", "thresholds", "score"))
    if equipped := [*character.weapons, *character.worn]:
        yield offer("Put one away", commands.Unequip, thing=equipped)


def _sheet(character: Character) -> Iterator[Offer]:
    """Yield the buttons that change the sheet itself. Each form opens with the present values."""
    offer = partial(panels.offering(character.name), "The sheet")
    sheet = character.sheet
    numbers = {name: getattr(sheet, name) for name in ("hp", "stress", "evasion", "armor")}
    numbers["traits"] = dict.fromkeys(TRAITS, 0) | sheet.traits
    edit = offer("Edit the numbers", commands.Set, **dict.fromkeys(numbers, ...), experiences=...)
    yield replace(
        edit,
        current=numbers | {"experiences": sheet.experiences},
        labels=BASE_LABELS | {"hp": "HP slots", "stress": "Stress slots"},
        more=("thresholds", "level", "proficiency", "spellcast", "moves", "player"),
    )
    yield offer("Rename", commands.Set, name=...)
    yield replace(offer("Add a card", commands.AddCard, name=...), more=("recall", "outgoing"))


def _effects(who: str, effects: Collection[str]) -> Iterator[Offer]:
    """Yield a switch for each of the three conditions, and a button to end any other effect."""
    offer = partial(panels.offering(who), "Conditions")
    for condition in CONDITIONS:
        if held := same_as(condition, effects):
            switch = offer(condition, commands.EndEffect, effect=held)
        else:
            switch = offer(condition, commands.AddEffect, name=condition)
        yield replace(switch, card=who, chosen=bool(held))
    for name in effects:
        if not same_as(name, CONDITIONS):
            yield replace(offer(f"End {name}", commands.EndEffect, effect=name), card=who)
    add = offer("Another effect", commands.AddEffect, name=..., until=...)
    yield replace(add, card=who, more=EFFECT_FIELDS)


def _teamwork(table: Table, who: str) -> Iterator[Offer]:
    allies = _allies(table, who)
    if not allies:
        return
    offer = partial(panels.offering(who), "Together")
    yield offer("Help an ally", commands.Assist, ally=allies).at("roll", detail="1 Hope")
    yield offer("Tag Team", commands.StartTagTeam, partner=allies).at("roll", detail="3 Hope")
    yield offer("Group action", commands.StartGroupAction).at("roll", detail="you lead")


def _gold(who: str) -> Iterator[Offer]:
    offer = partial(panels.offering(who), "Gold")
    units = ["handfuls", "bags", "chests"]
    labels = {"resource": "In what"}
    yield replace(offer("Spend gold", commands.Spend, resource=units, amount=...), labels=labels)
    yield replace(offer("Gain gold", commands.Gain, resource=units, amount=...), labels=labels)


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
    yield Offer(
        "The party",
        "Add a character",
        add_character,
        "roll",
        labels=BASE_LABELS,
        more=RARE_CHARACTER_FIELDS,
    )
    add_foes = Suggest(commands.AddFoe, **dict.fromkeys(NEW_FOE_FIELDS, ...))
    # Staging has a page of its own, so that no slip in this form can publish what was for later.
    detail = "They enter the scene now, and the players see their names. To stage, use Prepare."
    yield Offer(
        "The scene", "Add adversaries", add_foes, "roll", detail=detail, more=RARE_FOE_FIELDS
    )
    yield Offer("The scene", "Rest", Suggest(commands.BeginRest, length=...), "roll")


def _rests(table: Table) -> Iterator[Offer]:
    for length in ("short", "long"):
        yield Offer("Rests", f"Take a {length} rest", Suggest(commands.BeginRest, length=length))
    if table.rest:
        heading = f"The {table.rest.length} rest"
        yield Offer(heading, "Finish the rest", Suggest(commands.FinishRest), "due", more=("tick",))
        interrupt = Suggest(commands.InterruptRest, reason=...)
        yield Offer(heading, "Interrupt the rest", interrupt, "due")


def _end_of_fight(table: Table) -> Iterator[Offer]:
    if table.foes and not table.undefeated_foes:
        yield Offer("The fight is over", "Clear the scene", Suggest(commands.ClearFoes), "due")


def _scenes(table: Table) -> Iterator[Offer]:
    if table.scene is None:
        start = Suggest(commands.StartScene, name=..., difficulty=...)
        yield Offer("The scene", "Start a scene", start, "roll", more=("tier",))
    yield Offer(
        "The scene", "End the scene", Suggest(commands.EndScene), "roll" if table.scene else "list"
    )
    for offer in feature_offers.to_use(table, SCENE):
        yield offer.at("roll", group="The scene", card="")
    if table.called:
        yield Offer("Reaction rolls", "Call them off", Suggest(commands.CallOff), "due")


def _damage(who: str, **damage_fields: object) -> Offer:
    """Return the button that deals damage to a character or an adversary."""
    damage = panels.offering(who)(
        "In a fight", "Damage", commands.Damage, amount=..., **damage_fields
    )
    return damage.at("card", card=who, more=(*RARE_DAMAGE_FIELDS, "by", "other", "spill"))


def _adversary(table: Table, name: str) -> Iterator[Offer]:
    """Yield the buttons on an adversary's card and sheet."""
    foe = table.foes[name]
    if foe.numbers and not foe.defeated:
        yield from _adversary_in_a_fight(table, name)
        yield from _effects(name, foe.conditions | foe.numbers.effects)
        yield from feature_offers.to_use(table, name)
    yield panels.offering(name)("The scene", "Remove", commands.RemoveFoe).at("list", card=name)


def _adversary_in_a_fight(table: Table, name: str) -> Iterator[Offer]:
    offer = partial(panels.offering(name), "In a fight")
    targets = list(filter(table.can_be_hit, (*table.characters, *table.companions)))
    options = feature_offers.roll_options(table, name, "attack")
    attack = offer("Attack", commands.Attack, who=targets, by=name, **options)
    labels = {"who": "At whom", "experiences": "Experiences, for 1 Fear each"}
    more = ("fear", "mod", "bonus", "damage", "type", "evasion", "plain")
    yield attack.at("card", card=name, labels=labels, more=more)
    yield _damage(name)
    price = "1 Fear" if table.spotlit else ""
    yield offer("Spotlight", commands.Spotlight).at("card", card=name, detail=price, symbol="✦")
    react = offer("Reaction roll", commands.React, vs=...)
    yield react.at("list", card=name, more=("experiences", "mod", "advantage", "disadvantage"))
    for track in ("hp", "stress"):
        yield from _mark_and_clear(name, track)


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
        more=("bonus", "use", "total", "type", "armor", "resist", "reduce", "spill"),
    )


def _mark_and_clear(who: str, track: str) -> Iterator[Offer]:
    """Return the two offers that mark and clear a slot when a track's boxes are tapped."""
    label = TRACK_LABELS[track]
    offer = partial(panels.offering(who), "Tracks", track=track)
    mark = offer(f"Mark {label}", commands.Mark)
    clear = offer(f"Clear {label}", commands.Clear)
    return panels.stepping(label, mark, clear, card=who)
