"""Landing an attack: the features that answer it, and the damage that it then leaves waiting."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands.fields import Taken, damage_types
from ledger.games.daggerheart.events.attacks import HitChanged, HitDetailed
from ledger.games.daggerheart.rules import answers, pending_hits
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import HitDamage, SecretDamage, Table, WaitingHit
from ledger.games.daggerheart.steps import DAMAGE_BONUSES, FOR_ONE_ROLL, HeldStep, ends_with
from ledger.kit import Event, Events, Turn


def land(
    turn: Turn[Table],
    attack: Situation,
    damage: HitDamage | None,
    chosen: Sequence[Taken] = (),
    for_now: Sequence[HeldStep] = (),
    secret: SecretDamage | None = None,
) -> Events:
    """Answer an attack that has been rolled, and leave its damage waiting if it hit.

    `damage` is None if none is known. `for_now` has any bonuses of the feature that attacked.
    """
    attack = replace(attack, types=(secret and secret.types) or (damage.types if damage else ()))
    uses = []
    if attack.hit:
        uses += yield from answers.fire(turn, "hit", attack)
        uses += yield from answers.take(turn, chosen, "hit", [attack])
    for target in attack.targets:
        yield from answers.fire(turn, "attacked", attack.against(target))
    if damage:
        yield from leave_waiting(
            turn, attack, damage, [*for_now, *answers.steps_for_now(uses)], secret
        )


def leave_waiting(
    turn: Turn[Table],
    cause: Situation,
    damage: HitDamage,
    for_now: Sequence[HeldStep] = (),
    secret: SecretDamage | None = None,
) -> Events:
    """Leave damage waiting, with its dealer's bonuses. An adversary's are kept secret."""
    table = turn.table
    who = cause.who
    damage = replace(damage, targets=tuple(filter(table.can_be_hit, damage.targets)))
    if who in table.characters:
        damage = with_bonuses(table, with_own_bonuses(table, cause, damage), for_now)
        yield from pending_hits.land_character_hit(table, who, damage)
    elif damage.targets:
        yield pending_hits.land_hit(table, who, damage)
        # Its lasting bonuses are added when the damage is rolled, but these will be gone by then.
        once = [name for name, until in _effects_of(table, who) if ends_with(until, *FOR_ONE_ROLL)]
        own = holdings.steps_that_count(table, who, cause, DAMAGE_BONUSES)
        bonuses = (*(held for held in own if held.source in once), *for_now)
        if secret or bonuses:
            order = turn.table.owed[who][-1].order
            yield HitDetailed(who, order, replace(secret or SecretDamage(), bonuses=bonuses))


def _effects_of(table: Table, who: str) -> Iterable[tuple[str, str]]:
    foe = table.gm_side[who]
    return (foe.conditions | (foe.numbers.effects if foe.numbers else {})).items()


def add_to_hit(table: Table, hit: WaitingHit, bonuses: Sequence[HeldStep]) -> Iterable[Event]:
    """Add the bonuses of an offer to a hit that is already waiting."""
    if not bonuses:
        return ()
    stored = table.owed[hit.by][hit.place - 1]
    if hit.by in table.characters:
        return [HitChanged(hit.by, hit.order, with_bonuses(table, stored.owing, bonuses))]
    secret = stored.secret or SecretDamage()
    return [HitDetailed(hit.by, hit.order, replace(secret, bonuses=(*secret.bonuses, *bonuses)))]


def with_own_bonuses(table: Table, cause: Situation, damage: HitDamage) -> HitDamage:
    """Return damage with what its dealer's standing features and effects add to it."""
    cause = replace(cause, types=damage.types)
    return with_bonuses(
        table, damage, holdings.steps_that_count(table, cause.who, cause, DAMAGE_BONUSES)
    )


def with_bonuses(table: Table, damage: HitDamage, bonuses: Iterable[HeldStep]) -> HitDamage:
    for held in bonuses if damage.terms else ():
        damage = _with_bonus(table, damage, held)
    return damage


def _with_bonus(table: Table, damage: HitDamage, held: HeldStep) -> HitDamage:
    step = held.step
    (weapon, dice), *others = damage.terms
    if step.bonus in ("direct", "double"):
        return replace(damage, **{"direct" if step.bonus == "direct" else "doubled": True})
    if step.bonus == "proficiency":
        return replace(
            damage, terms=((weapon, _with_more_dice(dice, int(str(step.amount)))), *others)
        )
    if step.bonus == "damage-dice":
        new = str(step.amount)
        if re.fullmatch(r"d\d+", new):  # A bare die changes only the size of the dice.
            return replace(damage, terms=((weapon, re.sub(r"d\d+", new, dice, count=1)), *others))
        types = damage_types(step.type) or damage.types
        return replace(damage, terms=((held.source, new), *others), types=types)
    if step.bonus != "damage" or not step.amount:
        return damage
    added = f"+{step.amount}".replace("+-", "-")
    if step.type and damage.types:
        damage = replace(damage, types=damage_types(*damage.types, step.type))
    condition = step.needs.target
    only = tuple(
        name
        for name in damage.targets
        if not condition or holdings.is_under(table, name, condition)
    )
    if only == damage.targets:
        return replace(damage, terms=(*damage.terms, (held.source, added)))
    return replace(damage, extras=(*damage.extras, (held.source, added, only)))


def _with_more_dice(dice: str, more: int) -> str:
    """Turn "2d8+1" into "3d8+1", and "3d8kh2" into "4d8kh3"."""

    def raised(count: re.Match[str]) -> str:
        return str(max(1, int(count[0]) + more))

    first_dice = re.search(r"\d+d\d+(kh\d+)?", dice)
    if first_dice is None:
        return dice
    return dice.replace(first_dice[0], re.sub(r"^\d+|(?<=kh)\d+", raised, first_dice[0]), 1)
