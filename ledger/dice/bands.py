"""Names a roll's outcome by bands of its total, written as in "miss, 7 mixed, 10 hit"."""

import re
from bisect import bisect_right
from typing import NamedTuple

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.core.vocabulary import Colour

WORDS = r"(?P<outcome>[^\W\d]\D{0,59}?)"
# A band's top may be written too, as in 7-9, though the next band's least total settles it.
LEAST = r"(?P<least>-?\d{1,6})(?:\+|\s*[-–]\s*(?P<most>\d{1,6}))?"
# The lowest band has no least total, but people write "6- miss" and "2-6 miss".
BEFORE_THE_LOWEST = r"^(?:\d+\s*[-–]\s*\d*)[\s=:]*"
BETWEEN = r"[\s=:]+"
BAND_SPELLINGS = (LEAST + BETWEEN + WORDS, WORDS + BETWEEN + LEAST)
# A higher band is not always a better one, so an outcome's colour goes by its first word.
COLOURS: dict[str, Colour] = {
    **dict.fromkeys(("critical", "success", "hit", "full"), "green"),
    **dict.fromkeys(("mixed", "partial"), "gold"),
    **dict.fromkeys(("failure", "miss", "bad"), "red"),
}


class Bands(NamedTuple):
    outcomes: tuple[str, ...]  # from the lowest to the highest
    steps: tuple[int, ...]  # the least total for each outcome after the first

    def outcome_of(self, total: int) -> str:
        outcome = self.outcomes[bisect_right(self.steps, total)]
        return outcome[0].upper() + outcome[1:]


def parse(text: str) -> Bands:
    lowest, *others = (band.strip() for band in re.split("[,;]", text))
    lowest = re.sub(BEFORE_THE_LOWEST, "", lowest)
    bands = [
        band
        for other in others
        for spelling in BAND_SPELLINGS
        if (band := re.fullmatch(spelling, other))
    ]
    steps = [int(band["least"]) for band in bands]
    has_no_gaps = all(
        int(band["most"]) == step - 1
        for band, step in zip(bands, steps[1:], strict=False)
        if band["most"]
    )
    are_bands = len(bands) == len(others) > 0 and steps == sorted(set(steps)) and has_no_gaps
    if not (are_bands and re.fullmatch(WORDS, lowest)):
        raise Refusal(
            f"{shortened(text)!r} is not a list of outcomes.",
            "Name the lowest, then each higher one with its least total: miss, 7 mixed, 10 hit",
        )
    return Bands((lowest, *(band["outcome"] for band in bands)), tuple(steps))


def colour_of(outcome: str) -> Colour:
    return COLOURS.get(outcome.lower().partition(" ")[0], "")
