"""Recognizes the features that the ledger applies by itself, such as Momentum or a resistance.

A pattern has to fit a whole sentence or clause, so that a rule with a condition is never applied.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature, clauses_of
from ledger.games.daggerheart.stat_blocks import DamageType
from ledger.kit.importing import key_of

# Words such as "the Pond Hag", with no condition or other creature in them.
OWNER = r"(?:the|this) (?:(?!\b(?:while|when|if|who|that|within|allies)\b)[^,;:]){1,100}?"
OWNER_IS = rf"(?:{OWNER} (?:is|are|has|have) |[\w-]+ (?:is|has) )?"
DAMAGE_TYPES = r"(all|(?:physical|magic(?:al)?)(?: and (?:physical|magic(?:al)?))?) damage"
RESISTS = re.compile(rf"{OWNER_IS}resistan(?:t|ce) to {DAMAGE_TYPES}")
IMMUNE = re.compile(rf"{OWNER_IS}immun(?:e|ity) to {DAMAGE_TYPES}")
DIRECT = re.compile(rf"{OWNER} attacks? deals? direct damage")
ALWAYS_DIRECT = re.compile(rf"{OWNER}(?<!standard) attacks deal direct damage")

# Momentum and Powerful also go by other names, so each is recognized by its text too.
MOMENTUM_NAMES = ("momentum", "乘胜追击")
MOMENTUM_TEXT = re.compile(
    rf"when {OWNER} makes? a successful attack against a pc, you gain a fear"
)
POWERFUL_NAMES = ("powerful", "massive")
POWERFUL_TEXT = re.compile(
    r"(on a (successful attack|hit), )?roll an (additional|extra) damage die,? "
    r"and (discard|drop) the lowest( result| die)?"
)


def value_in_name(features: Iterable[Feature], word: str) -> str | None:
    """Return the value in a feature's name: for the word "minion", the "3" of `Minion (3)`."""
    for feature in features:
        name = unicodedata.normalize("NFKC", feature.name)
        if match := re.fullmatch(rf"{word} ?\((.*\d.*)\)", name, re.IGNORECASE):
            return match[1]
    return None


def is_momentum(feature: Feature) -> bool:
    if feature.name.lower() in MOMENTUM_NAMES:
        return True
    return bool(MOMENTUM_TEXT.fullmatch(". ".join(feature.sentences)))


def damage_types(features: Iterable[Feature], pattern: re.Pattern[str]) -> tuple[DamageType, ...]:
    """Return the types of damage that the features name in `RESISTS` or in `IMMUNE`."""
    words = " ".join(match[1] for match in _passive_matches(features, pattern))
    return values.damage_types(words.replace("all", "physical magic"))


def is_direct(features: Iterable[Feature]) -> bool:
    """Return whether an adversary's standard attack deals direct damage."""
    return any(_passive_matches(features, DIRECT))


def is_always_direct(features: Iterable[Feature]) -> bool:
    """Return whether the attacks that an adversary's features make are direct too."""
    return any(_passive_matches(features, ALWAYS_DIRECT))


def _passive_matches(
    features: Iterable[Feature], pattern: re.Pattern[str]
) -> Iterator[re.Match[str]]:
    """Match each passive's first sentence. A later sentence may depend on an earlier condition."""
    for feature in features:
        if feature.form in ("", "passive") and (match := pattern.fullmatch(feature.sentences[0])):
            yield match


def is_powerful(features: Iterable[Feature]) -> bool:
    """Return whether a weapon rolls an extra damage die and drops the lowest."""
    for feature in features:
        if key_of(feature.raw.standard_key or feature.name) in POWERFUL_NAMES:
            return True
        if any(map(POWERFUL_TEXT.fullmatch, clauses_of(feature.sentences))):
            return True
    return False


def offers_either_type(features: Iterable[Feature]) -> bool:
    return any("physical or magic" in feature.text.lower() for feature in features)
