"""Works out which face each number in a table stands for, from all of the numbers for one die.

A number is usually the face itself. But a d10 may show 0 for 10, and a tens die shows 00 to 90.
"""

from collections import Counter
from typing import NamedTuple

from ledger.core import limits
from ledger.dice.sources import SIZES_WITH_A_ZERO
from ledger.mechanics.imported import Face

MULTIPLES_OF_TEN = set(range(0, 101, 10))
# A die is a tens die if it shows only multiples of ten, over at least this many rolls and with at
# least this many different numbers. A real d100 would hardly ever do that.
MIN_TENS_ROLLS = 4
MIN_TENS_NUMBERS = 3
# The user is warned if a fair die has less than this chance of keeping to so narrow a range.
IMPLAUSIBLE_CHANCE = 1e-9
MAX_ROLLS_CONSIDERED = 10_000


class DieFaces(NamedTuple):
    by_number: dict[int, Face]  # a number that the die cannot show is left out
    notes: list[str]  # for the report of the import


def read_faces(role: str, sides: int | None, number_counts: Counter[int]) -> DieFaces:
    """Return the face for each number, given how often the table has each number for this die."""
    if not sides or sides > limits.SIDES:
        return DieFaces({}, [])
    if sides in SIZES_WITH_A_ZERO and _is_tens_die(number_counts):
        return DieFaces(
            {number: Face("tens", 10, number // 10 or 10) for number in number_counts},
            ["A die that shows only multiples of ten was read as a d10, with 00 as its 10."],
        )

    by_number = {
        number: Face(role, sides, number) for number in number_counts if 1 <= number <= sides
    }
    notes = []
    if sides in SIZES_WITH_A_ZERO and 0 in number_counts and sides not in number_counts:
        by_number[0] = Face(role, sides, sides)
        notes.append(f"A d{sides}'s 0 was read as {sides}.")
    if by_number:
        lowest = min(die.face for die in by_number.values())
        highest = max(die.face for die in by_number.values())
        rolls = min(number_counts.total(), MAX_ROLLS_CONSIDERED)
        chance_of_this_range = ((highest - lowest + 1) / sides) ** rolls
        if chance_of_this_range < IMPLAUSIBLE_CHANCE:
            notes.append(
                f"The d{sides}'s faces run only from {lowest} to {highest}. If they are really "
                "totals, or the faces of another die, stats will wrongly call the die uneven."
            )
    return DieFaces(by_number, notes)


def _is_tens_die(number_counts: Counter[int]) -> bool:
    return (
        number_counts.keys() <= MULTIPLES_OF_TEN
        and len(number_counts) >= MIN_TENS_NUMBERS
        and number_counts.total() >= MIN_TENS_ROLLS
    )
