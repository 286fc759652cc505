"""Puts gear, bonuses, dice and stat blocks into words, for events' sentences and for the panel."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.build import Advancement
from ledger.games.daggerheart.character import EffectBonuses, HeldDice
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    Armor,
    Bonuses,
    Cost,
    Mechanics,
    Weapon,
)
from ledger.games.daggerheart.state import (
    Companion,
    FoeStats,
    StagedFoes,
    WaitingHit,
)
from ledger.kit import listed

# The words for each time at which an effect or held dice end.
ENDINGS = {
    "scene": "the scene ends",
    "rest": "a rest",
    "long-rest": "a long rest",
    "session": "the session ends",
    "attacked": "the next attack on them",
    "hit": "an attack hits them",
    "hurt": "they take damage",
    "healed": "they clear an HP",
    "acts": "their next action roll",
    "ended": "it is ended",
}
FOR_ONE_ROLL = {"next-roll": " for one roll", "next-damage": " for one damage roll"}

WITH_BONUSES = " (with bonuses)"
BONUS_LABELS = {
    "evasion": "Evasion",
    "armor": "Armor Score",
    "major": "Major threshold",
    "severe": "Severe threshold",
    "attack": "attack",
    "damage": "damage",
    "proficiency": "Proficiency",
    "hp": "HP slot",
    "stress": "Stress slot",
    "hope": "Hope slot",
    "moves": "downtime move",
}
ADVANCEMENT_NAMES = {
    "traits": "+1 to two traits",
    "hp": "an HP slot",
    "stress": "a Stress slot",
    "experiences": "+1 to two Experiences",
    "card": "a domain card",
    "evasion": "+1 Evasion",
    "subclass": "a subclass upgrade",
    "proficiency": "+1 Proficiency",
    "multiclass": "a second class",
}
# An adversary has a Difficulty where a character has Evasion. One field holds a bonus to either.
ADVERSARY_BONUS_LABELS = BONUS_LABELS | {"evasion": "Difficulty"}


def bonuses(amounts: Bonuses, *, on_adversary: bool = False) -> Iterator[str]:
    """Yield a phrase for each bonus, such as "+1 Evasion"."""
    labels = ADVERSARY_BONUS_LABELS if on_adversary else BONUS_LABELS
    for field, label in labels.items():
        if amount := getattr(amounts, field):
            yield f"{amount:+} {label}"
    for trait, amount in amounts.traits.items():
        yield f"{amount:+} {trait.title()}"


def resistances(resists: Iterable[str], immune: Iterable[str]) -> Iterator[str]:
    """Yield a phrase for each resistance and immunity, such as "resists magic"."""
    yield from (f"resists {damage_type}" for damage_type in resists)
    yield from (f"immune to {damage_type}" for damage_type in immune)


def boon(numbers: EffectBonuses | None, *, on_adversary: bool = False) -> str:
    """Return what follows an effect's name, such as " (+2 Evasion)", or "" if it has no numbers."""
    if numbers is None:
        return ""
    phrases = [
        *bonuses(numbers.bonuses, on_adversary=on_adversary),
        *resistances(numbers.resists, numbers.immune),
        *(_step_words().step(replace(step, until="", to="")) for step in numbers.steps),
        *([f"counts as {numbers.counts_as}"] if numbers.counts_as else []),
    ]
    return f" ({', '.join(phrases)})" if phrases else ""


def until(ending: str) -> str:
    """Return what follows an effect's name to say when it ends, as in " until a rest"."""
    parts = ending.split(" or ")
    endings = listed((ENDINGS[part] for part in parts if part in ENDINGS), "or")
    once = "".join(FOR_ONE_ROLL.get(part, "") for part in parts)
    return once or (f" until {endings}" if endings else "")


def standing(mechanics: Mechanics | None) -> str:
    """Return what follows the name of a feature with a standing bonus, as in " (+1 Evasion)"."""
    always = tuple(way for way in mechanics.ways if way.when == "always") if mechanics else ()
    if mechanics is None or not always:
        return ""
    return f" ({_step_words().ways(replace(mechanics, ways=always))})"


def _step_words() -> Any:
    """Import the words for steps, which most commands can start without."""
    from ledger.games.daggerheart import step_words

    return step_words


def advancement(taken: Advancement) -> str:
    """Return words such as "+1 Agility and +1 Strength"."""
    if not taken.names:
        return ADVANCEMENT_NAMES[taken.kind]
    if taken.kind == "traits":
        return listed(f"+1 {trait.title()}" for trait in taken.names)
    if taken.kind == "experiences":
        return listed(f"+1 {name}" for name in taken.names)
    if taken.kind == "subclass":
        return "the {1} of {0}".format(*taken.names)
    if taken.kind == "multiclass":
        return "{} as a second class, with {} and the {} domain".format(*taken.names)
    return ADVANCEMENT_NAMES[taken.kind]


def things(name: str, count: int) -> str:
    return name if count == 1 else f"{count:,} × {name}"


def price(cost: Cost) -> str:
    """Return words such as "1 Hope and 2 Stress", or "nothing"."""
    amounts = (f"{amount} {name.title()}" for name, amount in asdict(cost).items() if amount)
    return listed(amounts) or "nothing"


def with_types(damage: str, types: tuple[str, ...], either: bool = False) -> str:
    """Return damage with its types, as in "2d8 magic". Physical damage is left unmarked."""
    if types in (PHYSICAL, ()):
        return damage
    return f"{damage} {listed(types, 'or' if either else 'and')}"


def weapon(stats: Weapon, proficiency: int) -> str:
    """Return words such as "Agility, Melee, 2d8+1, +1 attack"."""
    damage = with_types(stats.dice(proficiency), stats.types, stats.either)
    phrases = (stats.trait.title(), stats.range, damage, *bonuses(stats.bonuses))
    return ", ".join(phrase for phrase in phrases if phrase)


def armor(stats: Armor) -> str:
    """Return words such as "base 5/11, score 3, +1 Evasion"."""
    return ", ".join((f"base {stats.thresholds}", f"score {stats.score}", *bonuses(stats.bonuses)))


def companion(stats: Companion) -> str:
    """Return words such as "Evasion 10, Melee, damage d6, Scout +2, Aware"."""
    experiences = (f"{name} {bonus:+}" for name, bonus in stats.experiences.items())
    damage = f"damage {with_types(stats.damage, stats.types)}"
    numbers = (f"Evasion {stats.effective_evasion}", stats.range, damage)
    return ", ".join((*numbers, *experiences, *stats.training))


def dice(pool: HeldDice) -> str:
    """Return "d6" or "2d6" for dice that are not rolled yet, or else "d4 showing 1 and 3"."""
    if any(pool.faces):
        return f"d{pool.sides} showing {listed(pool.faces)}"
    count = len(pool.faces)
    return f"d{pool.sides}" if count == 1 else f"{count}d{pool.sides}"


def with_sources(terms: Iterable[tuple[str, str]]) -> str:
    """Return the parts of a roll with their sources, as in "1d8+1 from Axe and +2 from Rage"."""
    return listed(f"{amount} from {source}" if source else amount for source, amount in terms)


def as_one_roll(terms: Iterable[tuple[str, str]]) -> str:
    """Return the parts of a roll as one roll, so that "1d8+1" and "+2" become "1d8+3"."""
    roll = ""
    flat_bonus = 0
    for _, text in terms:
        for part in re.findall(r"[+-]?[^+-]+", text.replace(" ", "")):
            if part.lstrip("+-").isdecimal():
                flat_bonus += int(part)
            elif "d" in part.lower():
                roll += part if part[0] in "+-" else f"+{part}"
    if flat_bonus:
        roll += f"{flat_bonus:+}"
    return without_notation(roll.lstrip("+"))


def without_notation(roll: str) -> str:
    """Return a roll in a player's words, so that "3d6kh2+1" becomes "best 2 of 3d6 + 1"."""
    return re.sub(r"(\+?)(\d+d\d+)kh(\d+)([+-]?)", _best_of, roll)


def _best_of(dice: re.Match[str]) -> str:
    before, rolled, kept, after = dice.groups()
    best = "best" if kept == "1" else f"best {kept}"
    return f"{before and ' + '}{best} of {rolled}{after and f' {after} '}"


def waiting_damage(hit: WaitingHit) -> str:
    """Return a waiting hit's damage as far as it is known, as in "1d8+3 critical"."""
    damage = hit.owing
    if damage.rolled:
        totals = {damage.rolled.total_for(target, damage) for target in damage.targets}
        amount = " or ".join(map(str, sorted(totals)))
    else:
        extras = tuple((source, dice) for source, dice, _ in damage.extras)
        is_plain = hit.secret and not hit.secret.bonuses
        amount = as_one_roll(hit.secret.terms if hit.secret and is_plain else damage.terms + extras)
    return f"{amount} critical".lstrip() if damage.critical else amount


def tactics(numbers: FoeStats) -> Iterator[str]:
    """Yield a phrase for each of an adversary's current numbers, apart from its HP and Stress."""
    stats = numbers.tactics
    if numbers.effective_difficulty is not None:
        yield f"difficulty {numbers.effective_difficulty}"
    if numbers.effective_thresholds:
        yield f"thresholds {numbers.effective_thresholds}"
    if stats.attack:
        yield f"attack {stats.attack}"
    if numbers.damage:
        label = "direct damage" if stats.direct else "damage"
        yield f"{label} {with_types(numbers.damage, stats.types)}"
    if stats.minion:
        yield f"Minion ({stats.minion})"
    if stats.horde:
        yield f"Horde ({stats.horde})"
    if stats.momentum:
        yield "Momentum"
    yield from resistances(stats.resists, stats.immune)


def stat_block(numbers: FoeStats) -> str:
    """Return words such as "8 HP, 2 Stress and difficulty 13"."""
    return listed((f"{numbers.hp.max} HP", f"{numbers.stress.max} Stress", *tactics(numbers)))


def roster(groups: Iterable[StagedFoes]) -> str:
    """List the adversaries in an encounter, each kind with its count if there are several."""
    return listed(
        f"{group.count} × {group.name}" if group.count > 1 else group.name for group in groups
    )
