"""Puts gear, bonuses, dice and stat blocks into words, for events' sentences and for the panel."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.build import Advancement
from ledger.games.daggerheart.character import EffectBonuses, HeldDice
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    TRAITS,
    Armor,
    Bonuses,
    Cost,
    Mechanics,
    Weapon,
)
from ledger.games.daggerheart.state import TRACK_LABELS, Companion, FoeStats, HitDamage, StagedFoes
from ledger.games.daggerheart.steps import PAID, FeatureStep, Needs, StepAmount, is_dice
from ledger.kit import listed

# The words that follow an effect or held dice, by the period after which they end.
UNTIL = {
    "": "",
    "rest": " until a rest",
    "long-rest": " until a long rest",
    "session": " until the session ends",
    "next-roll": " for one roll",
    "next-damage": " for one damage roll",
    "ended": " until it is ended",
}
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
# What else a step's bonus can be to.
STEP_LABELS = BONUS_LABELS | {
    "thresholds": "thresholds",
    "spellcast": "Spellcast rolls",
    "rolls": "roll",
    "experience": "to a chosen Experience",
    "cards": "domain card",
    "companion": "companion",
    "training": "companion option",
    "hands": "hands for weapons",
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
        *(step(replace(waiting, until="")) for waiting in numbers.waiting),
    ]
    return f" ({', '.join(phrases)})" if phrases else ""


def step(known: FeatureStep) -> str:
    """Return words such as "clear 1d4 HP" or "+2 thresholds in armor"."""
    amount = _amount(known.amount)
    if known.base:
        return f"a base {known.base.title()} threshold of {amount} without armor"
    if not known.bonus:
        verb = next(verb for verb in ("pay", "clear", "gain") if getattr(known, verb))
        what = getattr(known, verb)
        whose_track = " of a companion's" if known.to == "companion" else ""
        return f"{verb} {amount}{whose_track} {TRACK_LABELS.get(what, what.title())}"
    label = (
        f"{known.needs.trait.title()} {STEP_LABELS.get(known.bonus, known.bonus.title())}".strip()
    )
    if isinstance(known.amount, int):
        text = f"{known.amount:+} {label}"
    else:
        text = f"+{amount} {label}" if is_dice(known.amount) else f"{amount} to {label}"
    return " ".join([text, *_needs(known.needs)]) + UNTIL[known.until]


def _amount(amount: StepAmount) -> str:
    if isinstance(amount, tuple):
        return f"{'/'.join(map(str, amount))} by tier"
    text = re.sub(r"(\w+) ?/ ?2\b", r"half of \1", str(amount))
    text = re.sub("|".join((*TRAITS, "proficiency")), lambda word: word[0].title(), text)
    return {PAID: "that much"}.get(text, text)


def _needs(needs: Needs) -> Iterator[str]:
    if needs.damage:
        yield f"if {needs.damage}"
    if needs.weapon:
        yield "with a Melee weapon" if needs.weapon == "melee" else "with a weapon"
    if needs.armor is not None:
        yield "in armor" if needs.armor else "without armor"
    if needs.hope:
        yield f"at {needs.hope} Hope or more"
    if needs.domain:
        yield f"with four {needs.domain} cards"
    if needs.condition:
        yield f"while {needs.condition}"


def ways(mechanics: Mechanics) -> str:
    """Return all that the ledger applies of a feature, or "" if it applies nothing."""
    phrases = []
    for way in mechanics.ways:
        times = f" ({way.experiences} of them)" if way.experiences > 1 else ""
        phrases.append(", ".join(map(step, way.steps)) + times)
    if mechanics.picks:
        return f"{mechanics.picks} of {listed(phrases)}"
    is_a_choice = any(way.name or way.experiences for way in mechanics.ways)
    return listed(phrases, "or" if is_a_choice else "and")


def standing(mechanics: Mechanics | None) -> str:
    """Return what follows the name of a feature with a standing bonus, as in " (+1 Evasion)"."""
    if mechanics is None or not any(way.when == "always" for way in mechanics.ways):
        return ""
    return f" ({ways(mechanics)})"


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
    return roll.lstrip("+")


def waiting_damage(damage: HitDamage) -> str:
    """Return a waiting hit's damage as far as the players know it, as in "1d8+3 critical"."""
    if damage.rolled:
        totals = {damage.rolled.total_for(target, damage) for target in damage.targets}
        amount = " or ".join(map(str, sorted(totals)))
    else:
        amount = as_one_roll(damage.terms)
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
