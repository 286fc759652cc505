"""What damage does to each target: resistance, thresholds, armor, and the HP that it marks.

How much damage there is, and from whom, is worked out in damage_roll.py.

A held die is kept on a character's sheet to spend later. A sealed die is one that the ledger rolls
itself. A boon is the bonuses and resistances that an effect gives.
"""

from collections.abc import Collection, Generator

from msgspec.structs import replace

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import DamageJustTaken, EffectBonuses
from ledger.games.daggerheart.commands import Damage, UseArmor
from ledger.games.daggerheart.events.adversaries import FoeDamaged, StatBlockUsed
from ledger.games.daggerheart.events.death import StoodUp
from ledger.games.daggerheart.events.tracks import ArmorMarked, ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules import adversaries, companions, held_dice, minions
from ledger.games.daggerheart.rules.damage_roll import (
    DamagePlan,
    damage_dealt,
    plan_damage,
    roll_damage,
    settle_hits,
)
from ledger.games.daggerheart.rules.guards import (
    require_living,
    require_numbers,
    require_targetable,
)
from ledger.games.daggerheart.rules.tracks import afford_armor_slots, mark_hp
from ledger.games.daggerheart.stat_blocks import DamageType, Thresholds
from ledger.games.daggerheart.state import DamageRoll, Table
from ledger.kit import Event, Events, Give, Omit, Refusal, Suggest, Turn, decides, listed


def severity(table: Table, damage: int, thresholds: Thresholds | None) -> int:
    """Return the number of HP that this much damage marks."""
    if damage <= 0:
        return 0
    if thresholds is None:
        return 1
    if thresholds.severe and damage >= thresholds.severe:
        is_massive = table.settings["massive-damage"] and damage >= 2 * thresholds.severe
        return 4 if is_massive else 3
    return 2 if damage >= thresholds.major else 1


def reduced_damage(damage: int, resisted: bool, reduction: int) -> int:
    """Halve damage that is resisted, rounding up, and then take off any reduction."""
    if resisted:
        damage = (damage + 1) // 2
    return max(0, damage - reduction)


@decides(Damage)
def damage(turn: Turn[Table], command: Damage) -> Events:
    """Roll the damage once, deal it to each target, and end the hits that were waiting for it."""
    table = turn.table
    plan = plan_damage(table, command)
    for who in plan.targets:
        _require_can_take_damage(table, who)
    armor_slots = _armor_slots_to_mark(turn, command, plan) if command.armor else 0
    if command.spill:
        minions.require_can_spill_to(table, plan.targets, command.spill)
    if table.foes:
        yield from _record_stat_blocks(table, command, plan)

    if command.spend:
        rolled, shielded_by = yield from _roll_with_held_dice(turn, command, plan)
    else:
        rolled = roll_damage(turn, command, plan)
        shielded_by = {}

    hits = damage_dealt(plan, rolled)
    damage_by_foe = {}
    for hit in hits:
        reduction = command.reduce + shielded_by.get(hit.who, 0)
        if command.resist or reduction:
            taken = reduced_damage(hit.dealt, command.resist, reduction)
            hit = replace(hit, taken=taken, resisted=command.resist, reduced=reduction)
        if hit.who in table.foes:
            is_one_of_several = len(hits) > 1
            taken = yield from _damage_adversary(turn, hit, command.less, is_one_of_several)
            damage_by_foe[hit.who] = taken
        elif hit.who in table.companions:
            yield hit
            if hit.taken:
                yield companions.mark_stress(turn.table, hit.who, 1)
        else:
            yield from _damage_character(turn, hit, command, armor_slots)

    if damage_by_foe:
        yield from minions.spill(turn, damage_by_foe, command.spill)
    if plan.rolled_hit or plan.settled_hits:
        yield from settle_hits(turn, command, plan, rolled)
    if plan.adds_rising_dice and hits[0].dealt:
        yield from held_dice.raise_rising_dice(turn.table, plan.attacker)


def _require_can_take_damage(table: Table, who: str) -> None:
    require_targetable(table, who)
    if who in table.foes:
        require_numbers(table, who)
    elif who in table.characters and table.characters[who].thresholds is None:
        raise Refusal(
            f"{who} has no damage thresholds on the sheet.",
            Suggest(commands.Equip, "If they wear armor", who=who, name=...),
            Suggest(commands.Set, "If they wear none", who=who, unarmored=True),
            Suggest(commands.Set, "To copy them from paper", who=who, thresholds=...),
        )


def _armor_slots_to_mark(turn: Turn[Table], command: Damage, plan: DamagePlan) -> int:
    """Return how many Armor Slots `--armor` marks. Exactly one target has to be a character."""
    wearers = [who for who in plan.targets if who in turn.table.characters]
    if not wearers:
        cause = "adversaries and companions have no Armor Slots."
        raise Refusal(cause, Give(command, "reduce", "resist", "less", why="instead"))
    if len(wearers) > 1:
        raise Refusal(
            f"this hits {listed(wearers)}, so whose armor is meant?",
            Omit(command, "armor"),
            Suggest(UseArmor, "Afterwards", who=wearers),
        )
    if plan.kinds[wearers[0]].direct:
        raise _direct_damage_refusal()
    return afford_armor_slots(turn, wearers[0], command.armor)


def _record_stat_blocks(table: Table, command: Damage, plan: DamagePlan) -> Events:
    """Record in secret which adversaries' stat blocks gave this damage its dice or its type."""
    if plan.from_stat_block:
        yield StatBlockUsed(plan.attacker, () if plan.earlier_roll else plan.terms)
    if command.from_hit:
        for attacker in dict.fromkeys(hit.by for hit in plan.settled_hits.values()):
            if attacker in table.foes:
                yield StatBlockUsed(attacker, ())


def _roll_with_held_dice(
    turn: Turn[Table], command: Damage, plan: DamagePlan
) -> Generator[Event, None, tuple[DamageRoll, dict[str, int]]]:
    """Spend held dice, each of which either adds to the damage or shields one target from it.

    Return the damage roll, and a dict of shielded target -> the damage that the dice prevent.
    """
    spent_dice = yield from held_dice.take(turn, command.spend)
    shields = [(die, _shielded_target(turn.table, plan, die.holder)) for die in spent_dice]
    added_dice = [die for die, target in shields if target is None]
    rolled = roll_damage(turn, command, plan, added_dice)
    shielded_by: dict[str, int] = {}
    for die, target in shields:
        if target is not None:
            shielded_by[target] = shielded_by.get(target, 0) + held_dice.face_of(turn, die)
    return rolled, shielded_by


def _shielded_target(table: Table, plan: DamagePlan, holder: str) -> str | None:
    """Return whom this holder's die shields, or None if it adds to the damage instead."""
    allies = [who for who in plan.targets if who not in table.foes]
    if holder == plan.attacker or not allies:
        return None
    if holder in allies:
        return holder
    if len(allies) > 1:
        raise Refusal(
            f"this hits {listed(allies)}, so whom does {holder}'s die shield?",
            Suggest(Damage, "Deal that target's damage on its own", who=allies),
        )
    return allies[0]


def _after_resistances(hit: DamageTaken, boons: Collection[EffectBonuses]) -> DamageTaken:
    """Return a hit as it is once the target's own resistances and immunities are applied.

    They count only if they cover every type of the damage. Resistance to one type and immunity to
    the other halves it.
    """
    if not hit.types:
        return hit
    immunities: set[DamageType] = set()
    resistances: set[DamageType] = set()
    for boon in boons:
        immunities.update(boon.immune)
        resistances.update(boon.resists, boon.immune)
    if immunities.issuperset(hit.types):
        return replace(hit, taken=0, resisted=True, immune=True)
    if resistances.issuperset(hit.types):
        return replace(hit, taken=reduced_damage(hit.dealt, True, hit.reduced), resisted=True)
    return hit


def _damage_character(
    turn: Turn[Table], hit: DamageTaken, command: Damage, armor_slots: int
) -> Events:
    """Mark the HP that the thresholds call for, less 1 for each Armor Slot that is marked."""
    character = turn.table.characters[hit.who]
    hit = _after_resistances(hit, character.boons.values())
    thresholds = character.thresholds
    hp = severity(turn.table, hit.taken, thresholds)
    if armor_slots and hp <= command.less:
        # Refusing after the ledger has rolled would reveal the roll. In that case the command goes
        # ahead, and no Armor Slot is marked.
        if not (turn.dice.any_sealed or command.spend):
            raise Refusal("there is no damage for armor to stop.", Omit(command, "armor"))
        armor_slots = 0
    yield replace(hit, severity=hp, armor=armor_slots, thresholds=thresholds, less=command.less)
    if armor_slots:
        yield ArmorMarked(hit.who, armor_slots)
    yield from mark_hp(turn, hit.who, max(0, hp - armor_slots - command.less), direct=hit.direct)


def _damage_adversary(
    turn: Turn[Table], hit: DamageTaken, fewer_hp: int, is_one_of_several: bool
) -> Generator[Event, None, int]:
    """Mark an adversary's HP, and return the damage that it took.

    The public event shows only what was dealt. The adversary's resistances and the severity go in a
    secret event.
    """
    numbers = require_numbers(turn.table, hit.who)
    innate = EffectBonuses(resists=numbers.tactics.resists, immune=numbers.tactics.immune)
    taken = _after_resistances(hit, (innate, *numbers.boons.values())).taken
    hp = max(0, severity(turn.table, taken, numbers.effective_thresholds) - fewer_hp)
    falls_as_a_minion = bool(numbers.tactics.minion and taken)
    yield replace(hit, less=fewer_hp)
    yield FoeDamaged(
        who=hit.who,
        severity=hp,
        taken=None if taken == hit.taken else taken,
        minion=falls_as_a_minion,
        among=is_one_of_several,
    )
    yield from adversaries.mark(turn, hit.who, "hp", numbers.hp.free if falls_as_a_minion else hp)
    return taken


@decides(UseArmor)
def use_armor(turn: Turn[Table], command: UseArmor) -> Events:
    """Mark an Armor Slot against the hit just taken, so that it marks 1 HP less."""
    who = command.who
    character = require_living(turn.table, who)
    hit = character.hit
    if hit is None or not hit.due:
        raise Refusal(
            f"{who} has no fresh hit for armor to reduce.",
            Suggest(commands.Mark, "To mark a slot for another reason", who=who, track="armor"),
        )
    if hit.direct:
        raise _direct_damage_refusal()
    if not afford_armor_slots(turn, who, 1):
        raise Refusal(f"{who} has no free Armor Slot.")

    # `due` is the HP that the hit called for, and `marked` is how many of them fit on the sheet. If
    # `due` was the greater, lowering it by 1 saves no HP.
    reduced_hit = DamageJustTaken(due=hit.due - 1, marked=min(hit.marked, hit.due - 1))
    saved = hit.marked - reduced_hit.marked
    yield ArmorUsed(who, reduced_hit, saved)
    if character.state == "dying" and (saved or not reduced_hit.due):
        yield StoodUp(who)


def _direct_damage_refusal() -> Refusal:
    return Refusal("armor does nothing against direct damage.", "Take the damage as it is.")
