"""A field's value, however it is written, within the bounds of what an entry can hold."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, listed, shortened
from ledger.dice import notation
from ledger.games.daggerheart.stat_blocks import ROLES, DamageType, Thresholds
from ledger.kit.importing.markup import plain
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import key_of
from ledger.mechanics.names import tidy

MOST = 999
MOST_BONUS = 99
MOST_FEATURES = 50
# Adversaries in play are numbered, up to " 100".
LONGEST_NAME = limits.NAME - 4
NOTHING = ("", "none", "na", "null")
TYPE_WORDS: dict[DamageType, str] = {
    "physical": r"\bphy(?:s|sical)?\b|物理",
    "magic": r"\bmag(?:ic|ical)?\b|魔法",
}
ROLL = re.compile(r"[+-]? ?(?:\d*d\d+|\d+)(?: ?[+-] ?(?:\d*d\d+|\d+))*")
RANGES = ("Melee", "Very Close", "Close", "Far", "Very Far")


class Damage(NamedTuple):
    roll: str
    types: tuple[DamageType, ...] = ()
    either: bool = False
    direct: bool = False


def _not(value: Any, wanted: str) -> Refusal:
    return Refusal(f"{shortened(repr(value), 40)} is not {wanted}.")


def _scalar(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise _not(value, "a number or text")
    if not isinstance(value, str) and not abs(value) <= limits.NUMBER:
        raise Refusal("that number is too large.")
    if len(written := str(value)) > limits.TEXT:
        raise Refusal(f"it is over the limit of {limits.TEXT:,} characters.")
    if re.search("[\ud800-\udfff]", written):
        raise _not(value, "valid Unicode")
    return written


def _typed(value: Any) -> str:
    """With one kind of digit, dash and space, and without a spreadsheet's mark for text."""
    written = re.sub("[−–—‐]", "-", unicodedata.normalize("NFKC", _scalar(value)))
    written = " ".join(written.split()).removeprefix("'")
    if isinstance(number := as_whole(written), int):
        return f"{number:+}" if written.startswith("+") else str(number)
    return re.sub(r"(?<=\d)\.0+$", "", written)


def text(value: Any) -> str:
    return plain(_scalar(value))


def name(value: Any) -> str:
    written = tidy(re.sub(r"[ \t\n\xa0]+", " ", _scalar(value)).replace("’", "'"))
    if len(written) > LONGEST_NAME:
        raise Refusal(f"{shortened(written, 30)!r} is over {LONGEST_NAME} characters long.")
    return written


def short_name(value: Any) -> str:
    """A name that only labels a part of an entry is cut short rather than refused."""
    return name(shortened(" ".join(CONTROL.sub(" ", _scalar(value)).split()), LONGEST_NAME))


def between(least: int, most: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        written = re.sub(r"^([+-]) ", r"\1", _typed(value))
        if not re.fullmatch(r"[+-]?\d{1,9}", written) or not least <= int(written) <= most:
            raise _not(value, f"a whole number from {least} to {most}")
        return int(written)

    return read


def tier(value: Any) -> int:
    return between(0, 10)(_typed(value).lower().removeprefix("tier").strip())


def one_of(words: Collection[str]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (word := _typed(value).lower()) not in words:
            raise _not(value, listed(words, "or"))
        return word

    return read


def role(value: Any) -> str:
    """A Horde's has its creatures per HP after it."""
    return one_of(ROLES)(_typed(value).partition("(")[0])


def yes(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    return one_of(("true", "false", "yes", "no"))(value) in ("true", "yes")


def secondary(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    meaning = {"primary": False, "secondary": True, "yes": True, "no": False}
    return meaning[one_of(meaning)(value)]


def hands(value: Any) -> int:
    word = key_of(_typed(value)).removesuffix("handed").removesuffix("h")
    if word not in ("1", "one", "2", "two"):
        raise _not(value, "One-Handed, Two-Handed, 1 or 2")
    return 1 if word in ("1", "one") else 2


def reach(value: Any) -> str:
    return next((each for each in RANGES if key_of(each) == key_of(_typed(value))), name(value))


def thresholds(value: Any) -> Thresholds | None:
    """`8/15`, `4/None` or `None`, or the two apart."""
    if isinstance(value, dict) and set(value) <= {"major", "severe"}:
        value = [value.get("major"), value.get("severe")]
    parts = value if isinstance(value, list) else re.split("[/,]", _typed(value))
    read = between(0, MOST)
    try:
        numbers = [
            0 if each is None or key_of(_typed(each)) in NOTHING else read(each) for each in parts
        ]
    except Refusal:
        numbers = []
    match numbers:
        case [0] | [0, 0]:
            return None
        case [major, severe] if major and (major <= severe or not severe):
            return Thresholds(major, severe or None)
    raise _not(value, "Major and then Severe, as in 8/15, 4/None or None")


def types(value: Any) -> tuple[DamageType, ...]:
    written = " ".join(map(_typed, value if isinstance(value, list) else [value])).lower()
    known = "|".join([*TYPE_WORDS.values(), r"\b(?:and|or|damage|direct)\b|伤害|[\s/,&.()]"])
    if re.sub(known, "", written):
        raise _not(value, "physical or magic")
    return tuple(kind for kind, words in TYPE_WORDS.items() if re.search(words, written))


def damage(value: Any) -> Damage:
    written = _typed(value).lower()
    found = ROLL.match(written)
    wanted = _not(value, "damage, as in 1d8+3 phy or 2 mag")
    if not found or found[0][0] == "-":
        raise wanted
    roll, rest = found[0].replace(" ", "").removeprefix("+"), written[found.end() :]
    notation.parse(roll)
    try:
        return Damage(roll, types(rest), " or " in rest, "direct" in rest)
    except Refusal:
        raise wanted from None


def weapon_damage(value: Any) -> Damage:
    found = damage(value)
    if not re.fullmatch(r"1?d\d+([+-]\d+)?", found.roll):
        wanted = "one die and a bonus, as in d8+3: Proficiency gives the number of dice"
        hint = "In homebrew, add fixed = true if its damage does not go by Proficiency."
        raise Refusal(_not(value, wanted).cause, hint)
    return found._replace(roll=found.roll.removeprefix("1").removesuffix("+0"))


def modifier(value: Any) -> str:
    """An attack's, as in `+3` or `+2d4`."""
    if not ROLL.fullmatch(written := _typed(value).lower()):
        raise _not(value, "a modifier, as in +3 or +2d4")
    written = written.replace(" ", "")
    if not (roll := notation.parse(written)).terms:
        return f"{between(-MOST_BONUS, MOST_BONUS)(roll.constant):+}"
    return written if written[0] in "+-" else "+" + written


def experiences(value: Any) -> dict[str, int]:
    """`Ambusher +3, Keen Senses +2`, or a table of the same."""
    if isinstance(value, dict):
        pairs = list(value.items())
    else:
        written = ", ".join(map(_typed, value if isinstance(value, list) else [value]))
        *parts, rest = re.split(r"([+-] ?\d+)\)?", written)
        if key_of(rest) not in NOTHING:
            raise _not(value, "Experiences with their bonuses, as in Ambusher +3, Climber +2")
        pairs = [
            (each.strip(" ,;、:("), n) for each, n in zip(parts[::2], parts[1::2], strict=True)
        ]
    if len(pairs) > MOST_FEATURES:
        raise Refusal(f"there are over {MOST_FEATURES} of them.")
    return {short_name(each): between(-MOST_BONUS, MOST_BONUS)(bonus) for each, bonus in pairs}


def domains(value: Any) -> tuple[str, ...]:
    parts = value if isinstance(value, list) else re.split(",|&| and ", _typed(value))
    return tuple(name(each) for each in parts[:MOST_FEATURES] if each)
