"""What damage does to each target: resistance, thresholds, armor, and the HP that it marks.

How much damage there is, and from whom, is worked out in damage_roll.py.

A held die is kept on a character's sheet to spend later. A sealed die is one that the ledger rolls
itself. A boon is the bonuses and resistances that an effect gives.
"""

from collections.abc import Generator

from msgspec.structs import replace

from ledger.games.daggerheart import commands, holdings
from ledger.games.daggerheart.character import DamageJustTaken
from ledger.games.daggerheart.commands import Damage, UseArmor
from ledger.games.daggerheart.events.adversaries import FoeDamaged, StatBlockUsed
from ledger.games.daggerheart.events.death import StoodUp
from ledger.games.daggerheart.events.tracks import ArmorMarked, ArmorUsed, DamageTaken
from ledger.games.daggerheart.rules import (
    adversaries,
    companions,
    damage_offers,
    held_dice,
    minions,
    wounds,
)
from ledger.games.daggerheart.rules.damage_roll import (
    DamagePlan,
    damage_dealt,
    plan_damage,
    settle_hits,
)
from ledger.games.daggerheart.rules.guards import (
    require_living,
    require_numbers,
    require_targetable,
)
from ledger.games.daggerheart.rules.tracks import afford_armor_slots, mark_hp
from ledger.games.daggerheart.rules.wounds import reduced_damage
from ledger.games.daggerheart.situation import DAMAGE, Situation
from ledger.games.daggerheart.state import DamageRoll, Table
from ledger.kit import Event, Events, Give, Omit, Refusal, Suggest, Turn, decides, listed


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
    if command.use:
        plan = yield from damage_offers.with_offers_on_the_hit(turn, command, plan)
    if table.gm_side:
        yield from _record_stat_blocks(table, command, plan)
    hits, rolled = yield from _roll(turn, command, plan)

    damage_by_foe = {}
    situations = []
    for hit in hits:
        if hit.who in table.foes:
            damage_by_foe[hit.who] = yield from _damage_adversary(turn, hit, command, len(hits) > 1)
        else:
            yield from _damage_friend(turn, hit, command, armor_slots)
        situations.append(turn.table.situations[-1])
    if damage_by_foe:
        yield from minions.spill(turn, damage_by_foe, command.spill)
    if plan.rolled_hit or plan.settled_hits:
        yield from settle_hits(turn, command, plan, rolled)
    if plan.adds_rising_dice and hits[0].dealt:
        yield from held_dice.raise_rising_dice(turn.table, plan.attacker)
    yield from damage_offers.answer_wounds(turn, command, situations)


def _roll(
    turn: Turn[Table], command: Damage, plan: DamagePlan
) -> Generator[Event, None, tuple[list[DamageTaken], DamageRoll]]:
    """Roll the damage, with any held dice and rerolls. Return what each target is dealt."""
    spent_dice = (yield from held_dice.take(turn, command.spend)) if command.spend else []
    shields = [(die, _shielded_target(turn.table, plan, die.holder)) for die in spent_dice]
    added_dice = [die for die, target in shields if target is None]
    rolled, lowest = yield from damage_offers.roll_with_rerolls(turn, command, plan, added_dice)
    shielded_by: dict[str, int] = {}
    for die, target in shields:
        if target is not None:
            shielded_by[target] = shielded_by.get(target, 0) + held_dice.face_of(turn, die)

    hits = []
    for hit in damage_dealt(plan, rolled):
        reduction = command.reduce + shielded_by.get(hit.who, 0)
        if command.resist or reduction:
            taken = reduced_damage(hit.dealt, command.resist, reduction)
            hit = replace(hit, taken=taken, resisted=command.resist, reduced=reduction)
        hits.append(replace(hit, lowest=lowest) if lowest else hit)
    return hits, rolled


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
    kind = plan.kinds[wearers[0]]
    if kind.direct:
        raise _direct_damage_refusal()
    wound = Situation(plan.attacker, (DAMAGE,), (wearers[0],), kind.types)
    _require_armor_allowed(turn.table, wound, Omit(command, "armor"))
    return afford_armor_slots(turn, wearers[0], command.armor)


def _require_armor_allowed(table: Table, wound: Situation, advice: Omit | str) -> None:
    for held in holdings.steps_that_count(table, wound.targets[0], wound, ("no-armor",)):
        raise Refusal(f"{held.source} rules out an Armor Slot against that.", advice)


def _record_stat_blocks(table: Table, command: Damage, plan: DamagePlan) -> Events:
    """Record in secret which adversaries' stat blocks gave this damage its dice or its type."""
    if plan.from_stat_block:
        yield StatBlockUsed(plan.attacker, () if plan.earlier_roll else plan.terms)
    if command.from_hit:
        for attacker in dict.fromkeys(hit.by for hit in plan.settled_hits.values()):
            if attacker in table.gm_side:
                yield StatBlockUsed(attacker, ())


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


def _damage_friend(
    turn: Turn[Table], hit: DamageTaken, command: Damage, armor_slots: int
) -> Events:
    """Mark the HP that the thresholds call for, less 1 for each Armor Slot that is marked.

    Any damage marks 1 Stress on a companion.
    """
    late_slots = sum(not taken.feature and taken.who == hit.who for taken in command.use)
    wound = yield from wounds.lessened(
        turn, replace(hit, armor=armor_slots + late_slots, less=command.less), command.use
    )
    if wound.who in turn.table.companions:
        yield replace(wound, severity=None, armor=0, less=0, thresholds=None)
        if wound.taken and wound.less <= command.less:
            yield companions.mark_stress(turn.table, wound.who, 1)
        return
    hp = wound.severity or 0
    # Refusing after the ledger has rolled would reveal the roll. In that case the command goes
    # ahead, and no Armor Slot is marked.
    may_refuse = not (turn.dice.any_sealed or command.spend or command.use)
    if armor_slots and hp <= command.less and may_refuse:
        raise Refusal("there is no damage for armor to stop.", Omit(command, "armor"))
    free = turn.table.characters[wound.who].slots("armor").free
    wound = replace(wound, armor=min(wound.armor, free) if hp > command.less else 0)
    yield wound
    if wound.armor:
        yield ArmorMarked(wound.who, wound.armor)
    ignores_armor = wound.direct or bool(
        holdings.steps_that_count(turn.table, wound.who, turn.table.situations[-1], ("no-armor",))
    )
    yield from mark_hp(turn, wound.who, wound.hp_to_mark, direct=ignores_armor)


def _damage_adversary(
    turn: Turn[Table], hit: DamageTaken, command: Damage, is_one_of_several: bool
) -> Generator[Event, None, int]:
    """Mark an adversary's HP, and return the damage that it took.

    The public event shows only what was dealt. The adversary's resistances and the severity go in a
    secret event.
    """
    numbers = require_numbers(turn.table, hit.who)
    wound = yield from wounds.lessened(turn, replace(hit, less=command.less), command.use)
    hp = wound.hp_to_mark
    falls_as_a_minion = bool(minions.damage_for_each(turn.table, hit.who) and wound.taken)

    yield replace(hit, less=command.less)
    yield FoeDamaged(
        who=hit.who,
        severity=hp,
        taken=None if wound.taken == hit.taken else wound.taken,
        minion=falls_as_a_minion,
        among=is_one_of_several,
        reduced=wound.reduced - hit.reduced,
        resisted=wound.resisted or wound.taken == hit.taken,
    )
    yield from adversaries.mark(turn, hit.who, "hp", numbers.hp.free if falls_as_a_minion else hp)
    return wound.taken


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
        for wound in turn.table.situations:
            if wound.is_damage and who in wound.targets:
                _require_armor_allowed(turn.table, wound, "Take the damage as it is.")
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
