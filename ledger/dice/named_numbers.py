"""Lets a roll name numbers, such as those on a sheet: `d20+dex`, or `(dex+1)d6` for a pool.

A name stands where a number could: at the start, or after a sign or an opening bracket. It has only
letters, with `_` for a space. A pool of one name may leave out its brackets, as in `dexd6`, since a
terminal would need quotes round them.
"""

import re
from collections.abc import Callable, Mapping

from ledger.core.refusals import Refusal
from ledger.dice import notation
from ledger.dice.expressions import Expression

__all__ = ["Expression", "as_written", "can_be_named", "names_in", "parse", "renamed"]

DICE = r"d(?:\d|%|f(?:\b|[kd][hl]?\d))"
NAME = re.compile(
    r"\[[^\]]*\]"  # A label in square brackets is passed over.
    rf"|(?P<before>(?:^|[-+*(−–×])\s*)(?!{DICE})(?P<name>[^\W\d]+?)(?=d[\d%]|\W|$)",
    re.IGNORECASE,
)
# A sum of numbers in brackets, and the die that it counts.
POOL = re.compile(
    r"(?P<size>\((?:[-+*\d\s]|\(-?\d+\))+\))(?P<die>d(?:\d+|%|f))(?P<keeps_best>kh?1?(?![\dl]))?",
    re.IGNORECASE,
)


def as_written(name: str) -> str:
    """Return a name as a roll spells it."""
    return re.sub(r"[\s-]", "_", name)


def can_be_named(name: str) -> bool:
    return names_in(as_written(name)) == [as_written(name)]


def names_in(text: str) -> list[str]:
    return [found["name"] for found in NAME.finditer(text) if found["name"]]


def renamed(text: str, new_name: Callable[[str], str]) -> str:
    """Return a roll with each name changed, as from an abbreviation to the whole name."""
    # A pool is easier to read with its brackets.
    text = NAME.sub(_with_a_pool_in_brackets, text)
    return _replaced(text, lambda name: as_written(new_name(name)))


def parse(text: str, numbers: Mapping[str, int]) -> Expression:
    """Parse a roll, given the value of each of `names_in(text)`."""
    with_numbers = _replaced(text, lambda name: f"({numbers[name]})")

    def sized(pool: re.Match[str]) -> str:
        size = notation.parse(pool["size"]).constant
        if size >= 1:
            return f"{size}{pool['die']}{pool['keeps_best'] or ''}"
        if pool["keeps_best"]:
            # Each die that is lacking counts as a disadvantage, as in `Expression.with_advantage`.
            return f"{2 - size}{pool['die']}kl1"
        raise Refusal(f"the pool in {text} comes to {size} dice.", "Roll at least one die.")

    try:
        return notation.parse(POOL.sub(sized, with_numbers))
    except Refusal as refusal:
        # The refusal should quote what was typed.
        raise Refusal(refusal.cause.replace(with_numbers, text), *refusal.advice) from None


def _with_a_pool_in_brackets(found: re.Match[str]) -> str:
    is_pool = found["name"] and found.string[found.end() :].lower().startswith("d")
    return f"{found['before']}({found['name']})" if is_pool else found[0]


def _replaced(text: str, new_text: Callable[[str], str]) -> str:
    return NAME.sub(
        lambda found: found["before"] + new_text(found["name"]) if found["name"] else found[0], text
    )
