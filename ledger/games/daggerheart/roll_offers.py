"""Lists a character's buttons for rolls and attacks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, feature_offers
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.holdings import held_by
from ledger.games.daggerheart.rules.landing import with_own_bonuses
from ledger.games.daggerheart.rules.teamwork import tag_team_prompt
from ledger.games.daggerheart.rules.weapons import attack_features, weapon_choices, wielded
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import SPELL, SPELLCAST, TRAITS, UNARMED, traits_named
from ledger.games.daggerheart.state import HitDamage, Table, WaitingHit
from ledger.kit import (
    Offer,
    Suggest,
    countdowns,
    listed,
    whose,
)

ROLL_LABELS = {
    "vs": "Difficulty, if you know it",
    "experiences": "Experiences, for 1 Hope each",
    "reaction": "It is a reaction",
}
BACKING_LABELS = ROLL_LABELS | {"vs": "Difficulty, which the GM sets"}
ATTACK_LABELS = ROLL_LABELS | {"who": "At whom"}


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


def rolls_asked_for(table: Table, character: Character) -> Iterator[Offer]:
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
        others = (each.name for each in table.party if each.name != who)
        if leads and (waiting := [name for name in others if name not in group.reactions]):
            heading += f": {listed(waiting)} may still roll, before the leader does"
        part = roll(heading, label, trait=list(TRAITS), vs=..., reaction=not leads)
        if leads:
            yield part.at("due")
        elif group.difficulty is None:
            yield part.at("due", required=("vs",), labels=BACKING_LABELS)
        else:
            labels = ROLL_LABELS | {"vs": f"Difficulty, if not {group.difficulty}"}
            yield part.at("due", detail=f"Difficulty {group.difficulty}", labels=labels)
        if leads and not group.reactions:
            yield Offer(heading, "Call it off", Suggest(commands.CallOff), "due")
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
        heading = f"{who} has help from {listed(helpers)}, for the next action roll"
        yield roll(heading, "Roll", trait=list(TRAITS), vs=...).at("due")
        if foes := table.undefeated_foes:
            yield _attack_with_anything(table, character, heading, foes).at("due")


def trait_rolls(table: Table, character: Character) -> Iterator[Offer]:
    roll = partial(_roll_offer, table, "Roll", command=commands.Roll, who=character.name)
    can_tick = running_countdowns(table, "progress", "consequence")
    for trait in TRAITS:
        offer = roll(trait.title(), trait=trait, vs=..., reaction=..., countdowns=can_tick)
        yield offer.at("roll", detail=f"{character.trait(trait):+}")


def attacks_by_weapon(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each weapon, whose form asks for the target, and one for Spellcast."""
    who = character.name
    offer = partial(_roll_offer, table, "Attack")
    companions = table.companions_of(who) if character.spellcast and not character.form else {}
    for name in (*_weapon_names(character), *filter(table.can_be_hit, companions)):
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


def attacks_by_target(table: Table, character: Character) -> Iterator[Offer]:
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
    """Leave out weapons in a Beastform, absent companions, and cards known to make no attack."""
    unusable = set(character.weapons) if character.form else set()
    unusable |= {name for name in table.companions_of(character.name) if not table.can_be_hit(name)}
    unusable |= {
        held.name for held in held_by(table, character.name) if held.name in character.cards
    }
    for name, held, _ in attack_features(table, character.name):
        if character.form and held.mechanics.spell:
            unusable.add(name)
        else:
            unusable.discard(name)
    return [name for name in weapon_choices(table, character.name) if name not in unusable]


def roll_damage(table: Table, hit: WaitingHit) -> Offer:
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


def running_countdowns(table: Table, *kinds: str) -> list[str]:
    return [name for name in countdowns.running(table) if table.countdowns[name].kind in kinds]


def _join_details(*details: str) -> str:
    return ", ".join(detail for detail in details if detail)
