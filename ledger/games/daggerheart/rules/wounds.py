"""Works out how much of some damage its target takes, and how severe that is.

Resistance halves it first. Features then halve it again, take an amount off, or lower its severity.
"""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands.fields import Taken
from ledger.games.daggerheart.events.adversaries import FoeFeatureUsed
from ledger.games.daggerheart.events.features import AmountRolled
from ledger.games.daggerheart.events.tracks import DamageTaken
from ledger.games.daggerheart.events.uses import FeatureFired
from ledger.games.daggerheart.rules import answers
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Thresholds
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import FeatureStep, is_dice
from ledger.kit import Event, Turn, notation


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


def lessened(
    turn: Turn[Table], dealt: DamageTaken, chosen: Sequence[Taken]
) -> Generator[Event, None, DamageTaken]:
    """Return damage as its target takes it, after their defenses and the offers that are taken.

    An offer may give the damage to someone else, whose own defenses then count.
    """
    offers = [taken for taken in chosen if taken.moment == "hurt"]
    hit = _judged(turn.table, _after_resistances(turn.table, dealt))
    for taken in offers:
        if _moves_the_damage(turn.table, taken):
            for use in (
                yield from answers.take(turn, [taken], "hurt", [hit.situation(turn.table)])
            ):
                late_slots = sum(not each.feature and each.who == use.who for each in offers)
                moved = replace(dealt, who=use.who, armor=late_slots)
                hit = _judged(turn.table, _after_resistances(turn.table, moved))

    for held in holdings.steps_that_count(
        turn.table, hit.who, hit.situation(turn.table), ("lessen",)
    ):
        if hit.hp_to_mark:
            is_the_gms = hit.who in turn.table.foes
            yield (
                FoeFeatureUsed(hit.who, held.source)
                if is_the_gms
                else FeatureFired(hit.who, held.source)
            )
            hit = yield from _lessen(turn, hit, held.step, hit.who)
    for taken in offers:
        if _lessens(turn.table, taken):
            for use in (
                yield from answers.take(turn, [taken], "hurt", [hit.situation(turn.table)])
            ):
                for held in use.for_now:
                    hit = yield from _lessen(turn, hit, held.step, use.who)
    return hit


def _moves_the_damage(table: Table, taken: Taken) -> bool:
    return any(step.retarget for step in answers.steps_of(table, taken))


def _lessens(table: Table, taken: Taken) -> bool:
    return any(step.lessen and step.is_for_now for step in answers.steps_of(table, taken))


def _after_resistances(table: Table, hit: DamageTaken) -> DamageTaken:
    """Return a hit as it is once the target's own resistances and immunities are applied.

    They count only if they cover every type of the damage. Resistance to one type and immunity to
    the other halves it.
    """
    if not hit.types:
        return hit
    boons = holdings.boons_on(table, hit.who).values()
    steps = holdings.steps_that_count(
        table, hit.who, Situation(hit.by, (), types=hit.types), ("resistance", "immunity")
    )
    immunities = {held.step.type for held in steps if held.step.bonus == "immunity"}
    immunities.update(kind for boon in boons for kind in boon.immune)
    resistances = {*immunities, *(held.step.type for held in steps)}
    resistances.update(kind for boon in boons for kind in boon.resists)
    if "both" in immunities or immunities.issuperset(hit.types):
        return replace(hit, taken=0, resisted=True, immune=True)
    if "both" in resistances or resistances.issuperset(hit.types):
        return replace(hit, taken=reduced_damage(hit.dealt, True, hit.reduced), resisted=True)
    return hit


def _judged(table: Table, hit: DamageTaken) -> DamageTaken:
    """Return a hit with the severity that its target's thresholds give it."""
    if hit.who in table.characters:
        thresholds = table.characters[hit.who].thresholds
    else:
        numbers = holdings.secret_numbers(table, hit.who)
        thresholds = numbers.effective_thresholds if numbers else None
    return replace(hit, severity=severity(table, hit.taken, thresholds), thresholds=thresholds)


def _lessen(
    turn: Turn[Table], hit: DamageTaken, step: FeatureStep, holder: str
) -> Generator[Event, None, DamageTaken]:
    if step.lessen == "all":
        return replace(hit, less=max(hit.less, hit.severity or 0), armor=0)
    if step.lessen == "half":
        halved = reduced_damage(hit.taken + hit.reduced if hit.taken else 0, True, hit.reduced)
        return _judged(turn.table, replace(hit, taken=halved, resisted=True))
    if not step.lessen:
        return hit
    amount, working = notation.parse(str(step.amount)).roll(turn.dice, f"{holder}'s defense")
    if is_dice(step.amount):
        yield AmountRolled(str(step.amount), working, amount)
    if step.lessen == "severity":
        return replace(hit, less=hit.less + amount)
    return _judged(
        turn.table, replace(hit, taken=max(0, hit.taken - amount), reduced=hit.reduced + amount)
    )
