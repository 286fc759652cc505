"""Says what anyone in the scene holds, and which of its steps count in a roll or in damage.

Characters, companions, adversaries and the environment are all holders here. In the players' view
an adversary holds nothing but its public conditions.
"""

from collections.abc import Callable, Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.games.daggerheart import standing
from ledger.games.daggerheart.character import Character, EffectBonuses, has_condition
from ledger.games.daggerheart.situation import SEVERITY_WORDS, Situation
from ledger.games.daggerheart.stat_blocks import Mechanics, Tactics, with_dice_count
from ledger.games.daggerheart.state import SCENE, FoeStats, Table
from ledger.games.daggerheart.steps import (
    FeatureStep,
    HeldStep,
    Needs,
    StepAmount,
    Way,
    is_dice,
    worked_out,
)
from ledger.kit import cached_by_identity

NO_NEEDS = Needs()


class Held(Struct, frozen=True):
    """A feature, a card or a thing whose steps are known, and the weapon that has it, if any."""

    name: str
    mechanics: Mechanics
    weapon: str = ""


def held_by(table: Table, who: str) -> list[Held]:
    if character := table.characters.get(who):
        return _held_by_character(character)
    numbers = secret_numbers(table, who)
    return _held_by_stat_block(numbers.tactics) if numbers else []


def held_named(table: Table, who: str, name: str) -> Held | None:
    return next((held for held in held_by(table, who) if held.name == name), None)


def owners(table: Table, who: str, feature: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and the name of each listing that may have a feature's text."""
    if numbers := secret_numbers(table, who):
        yield "environment" if who == SCENE else "adversary", numbers.tactics.name
    if not (character := table.characters.get(who)):
        return
    if feature in character.features and (origin := character.features[feature].origin):
        yield origin[0], origin[1]
    if feature in character.loot:
        yield character.loot[feature].kind, feature
    if feature in character.cards:
        yield "card", feature
    if character.form and feature in character.form[1].mechanics:
        yield "beastform", character.form[0]
    for name, weapon in character.weapons.items():
        if feature in weapon.mechanics:
            yield "weapon", name
    yield from (
        ("armor", name) for name, armor in character.worn.items() if feature in armor.mechanics
    )
    yield "class", character.sheet.calling


def secret_numbers(table: Table, who: str) -> FoeStats | None:
    """Return the numbers of an adversary or the environment, if `who` is one and they are known."""
    foe = table.gm_side.get(who)
    return foe.numbers if foe else None


@cached_by_identity(size=64)
def _held_by_character(character: Character) -> list[Held]:
    return [Held(*held) for held in standing.held_mechanics(character) if held[1].ways]


@cached_by_identity(size=64)
def _held_by_stat_block(tactics: Tactics) -> list[Held]:
    """Return its features, starting with those that a stat block has a field of its own for."""
    standard = Needs(roll=("standard",))
    passives = {
        "Minion": [FeatureStep(bonus="minion", amount=tactics.minion)] if tactics.minion else [],
        "Horde at half HP": _horde_steps(tactics.horde),
        "Resistance": [FeatureStep(bonus="resistance", type=kind) for kind in tactics.resists],
        "Immunity": [FeatureStep(bonus="immunity", type=kind) for kind in tactics.immune],
    }
    if tactics.direct or tactics.always_direct:
        needs = NO_NEEDS if tactics.always_direct else standard
        passives["Direct"] = [FeatureStep(bonus="direct", needs=needs)]
    ways = {name: Way(tuple(steps), "always") for name, steps in passives.items() if steps}
    if tactics.momentum:
        ways["Momentum"] = Way((FeatureStep(gain="fear"),), "hit", compulsory=True)
    mechanics = {name: Mechanics((way,)) for name, way in ways.items()} | tactics.mechanics
    return [Held(name, known) for name, known in mechanics.items() if known.ways]


def _horde_steps(damage: str) -> list[FeatureStep]:
    needs = Needs(hp_marked="half", roll=("standard",))
    return [FeatureStep(bonus="damage-dice", amount=damage, needs=needs)] if damage else []


def boons_on(table: Table, who: str, *, public: bool = False) -> dict[str, EffectBonuses]:
    """Return effect -> what it gives. With `public`, leave out an adversary's secret effects."""
    if foe := table.gm_side.get(who):
        return foe.numbers.boons if foe.numbers and not public else foe.boons
    holder = table.characters.get(who) or table.companions.get(who)
    return holder.boons if holder else {}


def is_under(table: Table, who: str, condition: str) -> bool:
    """Return whether someone has a condition that the whole table can see."""
    if character := table.characters.get(who):
        return character.is_under(condition, character.slots("stress").max)
    if companion := table.companions.get(who):
        counted_as = (boon.counts_as for boon in companion.boons.values())
        return has_condition((*companion.effects, *counted_as), condition)
    return who in table.foes and table.foes[who].is_under(condition)


def experiences_of_foes(table: Table, names: Collection[str]) -> dict[str, int]:
    all_numbers = filter(None, (secret_numbers(table, name) for name in names))
    return {name: bonus for each in all_numbers for name, bonus in each.tactics.experiences.items()}


def are_allies(table: Table, one: str, other: str) -> bool:
    return (one in table.gm_side) == (other in table.gm_side)


def has_steps_in_force(character: Character) -> bool:
    """Return whether any step could count for a character. Most plain sheets have none."""
    has_holdings = (
        character.features
        or character.cards
        or character.weapons
        or character.worn
        or character.loot
    )
    return bool(character.boons or (has_holdings and standing.standing_steps(character)))


def steps_in_force(table: Table, who: str, *, public: bool = False) -> Iterator[HeldStep]:
    """Yield the steps of someone's standing features, and then those of their effects."""
    if character := table.characters.get(who):
        yield from standing.standing_steps(character)
    elif not public:
        for held in held_by(table, who):
            for way in held.mechanics.ways:
                if way.when == "always":
                    yield from (HeldStep(held.name, step) for step in way.steps)
    for effect, boon in boons_on(table, who, public=public).items():
        yield from (HeldStep(effect, step) for step in boon.steps)


def steps_that_count(
    table: Table, who: str, situation: Situation, kinds: Collection[str], *, public: bool = False
) -> list[HeldStep]:
    """Return someone's steps of some kinds that count just now, with their amounts worked out.

    A kind is what a bonus is to, or "lessen". A bonus that shows on a sheet is in its numbers
    already, and is left out.
    """
    return [
        replace(held, step=with_amount(held.step, values_of(table, who)))
        for held in steps_in_force(table, who, public=public)
        if (held.step.bonus or held.step.verb) in kinds
        and not standing.changes_the_sheet(held.step)
        and fits_the_weapon(who, held.weapon, situation)
        and needs_hold(table, who, held.step.needs, situation)
    ]


def fits_the_weapon(who: str, weapon: str, situation: Situation) -> bool:
    """Return whether a weapon's feature counts. It does not in an attack with anything else."""
    is_own = situation.who == who and (situation.is_attack or situation.is_damage)
    return not (weapon and is_own) or weapon == situation.weapon


def values_of(table: Table, who: str, **others: int) -> Callable[[str], int]:
    """Return the function that gives each word of an amount its number, for this holder."""
    character = table.characters.get(who)
    numbers = standing.Numbers.of(character) if character else secret_numbers(table, who)

    def value_of(word: str) -> int:
        if word in others:
            return others[word]
        if word == "party":
            return len(table.party)
        return numbers.value(word) if numbers else 0

    return value_of


def counted_amount(amount: StepAmount, by: StepAmount, value_of: Callable[[str], int]) -> int | str:
    """Return an amount as a number or as dice, so that "d6" by "tier" may become "2d6"."""
    times = max(0, worked_out(by, value_of)) if by else 1
    if not is_dice(amount):
        return times * worked_out(amount, value_of)
    if not by:
        return str(amount)
    return with_dice_count(str(amount), times) if times else 0


def with_amount(step: FeatureStep, value_of: Callable[[str], int]) -> FeatureStep:
    """Return a step whose amount is a number or dice, and has no words left in it."""
    amount = counted_amount(step.amount, step.by, value_of)
    if step.minus:
        amount = -amount if isinstance(amount, int) else f"-{amount}"
    most = max(1, worked_out(step.most, value_of)) if step.most else 0
    return replace(step, amount=amount, by=0, minus=False, most=most)


def needs_hold(
    table: Table, who: str, needs: Needs, situation: Situation, *, if_unknown: bool = False
) -> bool:
    """Return whether all the needs hold. `if_unknown` stands for what the ledger was not told."""
    if needs == NO_NEEDS:
        return True
    return (
        _holder_meets(table, who, needs)
        and _roll_meets(table, needs, situation, if_unknown)
        and _damage_meets(needs, situation, if_unknown)
    )


def _holder_meets(table: Table, who: str, needs: Needs) -> bool:
    if character := table.characters.get(who):
        return standing.Numbers.of(character).are_met(needs)
    numbers = secret_numbers(table, who)
    if numbers and not standing.tracks_meet(needs, numbers.slots):
        return False
    if not needs.condition or is_under(table, who, needs.condition):
        return True
    return numbers is not None and has_condition(numbers.effects, needs.condition)


def _roll_meets(table: Table, needs: Needs, roll: Situation, if_unknown: bool) -> bool:
    outcome = set(roll.outcome)
    if if_unknown and outcome.isdisjoint(("success", "failure")):
        outcome |= {"success", "failure"}
    if not (set(needs.roll) <= set(roll.kinds) and set(needs.outcome) <= outcome):
        return False
    if needs.trait not in ("", roll.trait) or needs.hope_die not in (0, roll.hope_die):
        return False
    targets = roll.hit or roll.targets
    if needs.target and not any(is_under(table, name, needs.target) for name in targets):
        return False
    return not needs.weapon or _is_such_a_weapon(table, needs.weapon, roll)


def _is_such_a_weapon(table: Table, kind: str, attack: Situation) -> bool:
    character = table.characters.get(attack.who)
    weapon = character.weapons.get(attack.weapon) if character else None
    if weapon is None:
        return False
    return {"melee": weapon.range == "Melee", "primary": not weapon.secondary}.get(kind, True)


def _damage_meets(needs: Needs, damage: Situation, if_unknown: bool) -> bool:
    if needs.damage and not (needs.damage in damage.types if damage.types else if_unknown):
        return False
    if needs.armored not in (None, damage.armored):
        return False
    if not (needs.severity or needs.marked or needs.marked_at_most):
        return True
    if damage.severity is None or damage.marked is None:
        return if_unknown
    severity = SEVERITY_WORDS[min(damage.severity, len(SEVERITY_WORDS) - 1)]
    is_severe_enough = not needs.severity or severity in needs.severity
    return is_severe_enough and needs.marked <= damage.marked <= (needs.marked_at_most or 99)
