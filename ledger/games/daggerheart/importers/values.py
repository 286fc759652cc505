"""Parsers for Daggerheart's own kinds of value, such as thresholds and damage."""

import re
from typing import Any, NamedTuple

from ledger.games.daggerheart.stat_blocks import RANGES, ROLES, DamageType, Thresholds
from ledger.kit import Refusal, notation
from ledger.kit.importing import key_of, parsers, strip_markup
from ledger.kit.importing.parsers import between, mismatch, normalized, one_of

LARGEST_STAT = 999
LARGEST_BONUS = 99
MOST_FEATURES = 50
WORDS_FOR_NONE = ("", "none", "na", "null")
DAMAGE_TYPE_WORDS: dict[DamageType, str] = {
    "physical": r"\bphy(?:s|sical)?\b|物理",
    "magic": r"\bmag(?:ic|ical)?\b|魔法",
}
# What else may stand among the types of damage.
DAMAGE_FILLER = r"\b(?:and|or|damage|direct)\b|伤害|[\s/,&.()]"
ROLL = re.compile(r"[+-]? ?(?:\d*d\d+|\d+)(?: ?[+-] ?(?:\d*d\d+|\d+))*")
# Text that was extracted from the SRD's PDF has a footer wherever a page ended.
PAGE_FOOTER = re.compile(r"\n(?:\d+\n)?Daggerheart SRD\n+<!--[^<>]*-->(?:\n[A-Z ’'-]+\Z)?")


class Damage(NamedTuple):
    roll: str
    types: tuple[DamageType, ...] = ()
    either: bool = False  # whether the attacker chooses one of the types
    direct: bool = False


NO_DAMAGE = Damage("")

bonus = between(-LARGEST_BONUS, LARGEST_BONUS)


def plain_text(written: str) -> str:
    """Return prose on one line, without its markup or the SRD's page footers."""
    return strip_markup(PAGE_FOOTER.sub("", written.replace("\r\n", "\n")))


def text(value: Any) -> str:
    return plain_text(parsers.scalar(value))


def tier(value: Any) -> int:
    return between(0, 10)(normalized(value).lower().removeprefix("tier").strip())


def role(value: Any) -> str:
    # A Horde's role is followed by its creatures per HP, in brackets.
    return one_of(ROLES)(normalized(value).partition("(")[0])


def is_secondary(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    return one_of(("primary", "secondary", "yes", "no"))(value) in ("secondary", "yes")


def hands(value: Any) -> int:
    word = key_of(normalized(value)).removesuffix("handed").removesuffix("h")
    if word in ("1", "one"):
        return 1
    if word in ("2", "two"):
        return 2
    raise mismatch(value, "One-Handed, Two-Handed, 1 or 2")


def attack_range(value: Any) -> str:
    """Return a standard range in its usual spelling, and any other range as it is written."""
    key = key_of(normalized(value))
    written = parsers.name(value)
    return next((standard for standard in RANGES if key_of(standard) == key), written)


def thresholds(value: Any) -> Thresholds | None:
    """Parse `8/15`, `4/None` or `None`, or a list or a table of the two numbers."""
    if isinstance(value, dict) and set(value) <= {"major", "severe"}:
        value = [value.get("major"), value.get("severe")]
    parts = value if isinstance(value, list) else re.split("[/,]", normalized(value))
    try:
        numbers = [_threshold(part) for part in parts]
    except Refusal:
        numbers = []
    match numbers:
        case [0] | [0, 0]:
            return None
        case [major, severe] if major and (major <= severe or not severe):
            return Thresholds(major, severe or None)
    raise mismatch(value, "Major and then Severe, as in 8/15, 4/None or None")


def _threshold(value: Any) -> int:
    """Parse one threshold, and return 0 if there is none."""
    if value is None or key_of(normalized(value)) in WORDS_FOR_NONE:
        return 0
    return between(0, LARGEST_STAT)(value)


def damage_types(value: Any) -> tuple[DamageType, ...]:
    written = " ".join(map(normalized, _as_list(value))).lower()
    if re.sub("|".join([*DAMAGE_TYPE_WORDS.values(), DAMAGE_FILLER]), "", written):
        raise mismatch(value, "physical or magic")
    return tuple(name for name, words in DAMAGE_TYPE_WORDS.items() if re.search(words, written))


def damage(value: Any) -> Damage:
    written = normalized(value).lower()
    not_damage = mismatch(value, "damage, as in 1d8+3 phy or 2 mag")
    dice = ROLL.match(written)
    if not dice or written.startswith("-"):
        raise not_damage
    roll = dice[0].replace(" ", "").removeprefix("+")
    notation.parse(roll)  # This refuses impossible dice, with its own message.
    words = written[dice.end() :]
    try:
        return Damage(roll, damage_types(words), either=" or " in words, direct="direct" in words)
    except Refusal:
        raise not_damage from None


def weapon_damage(value: Any) -> Damage:
    """Parse damage whose number of dice is the wielder's Proficiency."""
    parsed = damage(value)
    if not re.fullmatch(r"1?d\d+([+-]\d+)?", parsed.roll):
        expected = "one die and a bonus, as in d8+3: Proficiency gives the number of dice"
        hint = "In homebrew, add fixed = true if its damage does not go by Proficiency."
        raise Refusal(mismatch(value, expected).cause, hint)
    return parsed._replace(roll=parsed.roll.removeprefix("1").removesuffix("+0"))


def attack_modifier(value: Any) -> str:
    """Parse a modifier such as `+3` or `+2d4`. The result always has a sign."""
    written = normalized(value).lower()
    if not ROLL.fullmatch(written):
        raise mismatch(value, "a modifier, as in +3 or +2d4")
    written = written.replace(" ", "")
    roll = notation.parse(written)
    if not roll.terms:
        return f"{bonus(roll.constant):+}"
    return written if written[0] in "+-" else f"+{written}"


def experiences(value: Any) -> dict[str, int]:
    """Parse `Ambusher +3, Keen Senses +2`, or a list or a table of the same."""
    if isinstance(value, dict):
        pairs = list(value.items())
    else:
        written = ", ".join(map(normalized, _as_list(value)))
        *parts, rest = re.split(r"([+-] ?\d+)\)?", written)
        if key_of(rest) not in WORDS_FOR_NONE:
            raise mismatch(value, "Experiences with their bonuses, as in Ambusher +3, Climber +2")
        names = [name.strip(" ,;、:(") for name in parts[::2]]
        pairs = list(zip(names, parts[1::2], strict=True))
    if len(pairs) > MOST_FEATURES:
        raise Refusal(f"there are over {MOST_FEATURES} of them.")
    return {parsers.short_name(name): bonus(amount) for name, amount in pairs}


def domains(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else re.split(",|&| and ", normalized(value))
    return tuple(parsers.name(name) for name in names[:MOST_FEATURES] if name)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
