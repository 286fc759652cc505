"""Reads the bonuses that the features of a weapon or armor give at all times.

A clause counts only if all of it is understood, so that a bonus with a condition is never applied.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature, clauses_of
from ledger.games.daggerheart.stat_blocks import TRAITS, Bonuses
from ledger.kit.importing import key_of, parse_field

# pattern for the words after "+1 to" -> the stats that the bonus raises
STATS_BY_PATTERN = {
    "evasion": ("evasion",),
    "armor score": ("armor",),
    "major( damage)? threshold": ("major",),
    "severe( damage)? threshold": ("severe",),
    "(all )?(damage )?thresholds": ("major", "severe"),
    "attack rolls": ("attack",),
    "proficiency": ("proficiency",),
    # The ledger knows no distances, and a pair of weapons is meant for Melee range anyway.
    "primary weapon damage(( to targets)? within melee range)?": ("damage",),
    "all( character)? traits": TRAITS,
    **{trait: (trait,) for trait in TRAITS},
}
AMOUNT = re.compile(r"([+-]\d{1,3}) (?:(?:bonus |penalty )?to )?")
# standard feature -> a function from tier to its bonuses, for a file that has only the name
STANDARD_FEATURES: dict[str, Callable[[int], dict[str, int]]] = {
    "barrier": lambda tier: {"armor": tier + 1, "evasion": -1},
    "brave": lambda tier: {"evasion": -1, "severe": tier},
    "cumbersome": lambda tier: {"finesse": -1},
    "destructive": lambda tier: {"agility": -1},
    "difficult": lambda tier: dict.fromkeys((*TRAITS, "evasion"), -1),
    "doubleduty": lambda tier: {"armor": 1, "damage": 1},
    "flexible": lambda tier: {"evasion": 1},
    "gilded": lambda tier: {"presence": 1},
    "heavy": lambda tier: {"evasion": -1},
    "massive": lambda tier: {"evasion": -1},
    "paired": lambda tier: {"damage": tier + 1},
    "protective": lambda tier: {"armor": tier},
    "reliable": lambda tier: {"attack": 1},
    "veryheavy": lambda tier: {"evasion": -2, "agility": -1},
}
LIMITATION = re.compile(r"only\b|(?:this|these|it|but|the bonus)\b.{0,60}?\b(?:only|unless)\b")


def total_bonuses(features: Iterable[Feature], given: Mapping[str, int], tier: int = 1) -> Bonuses:
    """Add up the features' bonuses. A stat in `given` overrides the number in a feature's text."""
    from_texts: Counter[str] = Counter()
    from_names: Counter[str] = Counter()
    for feature in features:
        is_conditional = not feature.raw.always_on or has_later_condition(feature.sentences)
        # Steps that the GM wrote for a feature replace what its text says.
        if is_conditional or feature.raw.written:
            continue
        if opening := opening_bonuses(feature.sentences):
            from_texts.update(opening)
        else:
            from_names.update(_standard_bonuses(feature, tier))
    totals = Counter({**from_texts, **given})
    for stat, bonus in from_names.items():
        # An unnamed effect with the same bonus is probably this very feature, so it counts once.
        if given.get(stat) != bonus:
            totals[stat] += bonus
    stats = {
        stat: parse_field(f"bonus to {stat}", values.bonus, bonus) for stat, bonus in totals.items()
    }
    traits = {trait: stats[trait] for trait in TRAITS if stats.get(trait)}
    others: dict[str, Any] = {stat: bonus for stat, bonus in stats.items() if stat not in TRAITS}
    return Bonuses(**others, traits=traits)


def has_later_condition(sentences: Sequence[str]) -> bool:
    """Return whether a clause such as "This works only at night" limits what came before it."""
    return any(map(LIMITATION.match, clauses_of(sentences)[1:]))


def has_only_bonuses(feature: Feature) -> bool:
    return all(map(_bonuses_in, clauses_of(feature.sentences)))


def opening_bonuses(sentences: Iterable[str]) -> Counter[str]:
    """Add up the bonuses at the start of a text, stopping at the first clause with no bonus."""
    totals: Counter[str] = Counter()
    for clause in clauses_of(sentences):
        bonuses = _bonuses_in(clause)
        if not bonuses:
            break
        totals.update(bonuses)
    return totals


def _bonuses_in(clause: str) -> dict[str, int]:
    """Read `+1 to agility and evasion` or `+1 evasion, -1 finesse`, or else return nothing."""
    clause = re.sub(r"^(you )?gain (an? )?", "", clause)
    bonuses: dict[str, int] = {}
    bonus = None
    for part in re.split(r",? and |, ", clause):
        # A part without an amount shares that of the part before it.
        if amount := AMOUNT.match(part):
            bonus = int(amount[1])
            part = part[amount.end() :]
        stats = _stats_named(part.removeprefix("your "))
        if bonus is None or not stats:
            return {}
        bonuses |= dict.fromkeys(stats, bonus)
    return bonuses


def _stats_named(words: str) -> Sequence[str]:
    for pattern, stats in STATS_BY_PATTERN.items():
        if re.fullmatch(pattern, words):
            return stats
    return ()


def _standard_bonuses(feature: Feature, tier: int) -> dict[str, int]:
    """Return the bonuses that a standard feature's name stands for.

    Homebrew may give a standard name to a rule of its own, so a text overrides the name.
    """
    name = feature.raw.standard_key
    if name is None and not feature.text:
        name = feature.name
    key = key_of(name or "")
    if key not in STANDARD_FEATURES or re.search(r"\d", feature.text):
        return {}
    return STANDARD_FEATURES[key](tier)
