"""Odds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm

from ledger.cli.screen import Screen, padded
from ledger.reports.chances import percent, plainly
from ledger.reports.changes import in_words
from projections.odds import Odds

MOST_ROWS = 21
MOST_CHANGES = 12
BAR = 30
# In a long table, the totals this far out at each end share a row.
TAIL = Fraction(1, 1000)


def show_odds(screen: Screen, found: Odds) -> None:
    screen.say(found.line, "bold", lead=("Odds of ", ""), hang=2)
    _show_rows(screen, [(found.names[key], chance) for key, chance in found.outcomes.items()])
    if found.mean is not None and (len(found.totals) > 1 or not found.outcomes):
        screen.say()
        low, high, mean = min(found.totals), max(found.totals), round(float(found.mean), 2)
        what = "The dice" if found.bare else "Totals"
        screen.say(f"{what} run from {low} to {high}, and average {mean:.10g}.")
        if not found.outcomes:
            _show_totals(screen, found.totals)
    changes = [(in_words([change])[0], chance) for change, chance in found.changes.items()]
    if changes:
        screen.say()
        screen.say("What it may change:")
        _show_rows(screen, changes[:MOST_CHANGES])
    if more := changes[MOST_CHANGES:]:
        screen.say(f"and {len(more):,} more, which --json lists", "dim", indent=2)


def _show_rows(screen: Screen, rows: list[tuple[str, Fraction]]) -> None:
    width = max((len(label) for label, _ in rows), default=0) + 2
    for label, chance in rows:
        gap = " " * (6 - len(percent(chance)))
        screen.say(gap + plainly(chance), lead=(padded(label, width), ""), indent=2, wrap=False)


def _show_totals(screen: Screen, totals: dict[int, Fraction]) -> None:
    # There may be 100,000, and whole numbers add much faster than fractions.
    whole = lcm(*{chance.denominator for chance in totals.values()})
    ways = {total: p.numerator * (whole // p.denominator) for total, p in totals.items()}
    rows = [
        (
            " to ".join(map(str, sorted({band[0], band[-1]}))),
            Fraction(sum(ways[total] for total in band), whole),
        )
        for band in _bands(ways)
    ]
    width, tallest = max(5, *(len(label) for label, _ in rows)), max(p for _, p in rows)
    screen.say(f"{'Total':>{width}}  Chance  At least", "dim", indent=2)
    left = Fraction(1)
    for label, chance in rows:
        bar = "█" * round(BAR * chance / tallest)
        screen.say(
            f"{label:>{width}}  {percent(chance):>6}  {percent(left):>8}  {bar}",
            indent=2,
            wrap=False,
        )
        left -= chance


def _bands(ways: dict[int, int]) -> Iterator[list[int]]:
    every = list(ways)
    if len(every) <= MOST_ROWS:
        yield from ([total] for total in every)
        return
    upto = list(accumulate(ways.values()))
    start = bisect_left(upto, TAIL * upto[-1])
    stop = 1 + bisect_right(upto, (1 - TAIL) * upto[-1])
    size = -((start - stop) // (MOST_ROWS - 1))
    cuts = sorted({0, *range(start, stop + size, size), len(every)})
    yield from filter(None, (every[a:b] for a, b in pairwise(cuts)))
