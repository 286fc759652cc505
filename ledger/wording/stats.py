"""What to bear in mind about a report on the dice."""

from collections.abc import Iterator

from ledger.core.text import counted
from projections.stats import Stats


def cautions(found: Stats) -> Iterator[str]:
    if tests := found.tests:
        many = f", adjusted by Holm's method for making {tests} tests at once" if tests > 1 else ""
        yield (
            f"Verdicts are chi-square tests at the 5% level{many}. No sign of bias does not prove "
            "a die fair, and asking often enough will make a fair one look uneven."
        )
    if reported := found.origins.get("typed", 0) + found.origins.get("imported", 0):
        yield (
            f"{counted(reported, 'face')} came by hand or by import, "
            "and a hand-kept log may omit rolls. "
            "Uneven faces there can be the record's doing rather than the die's."
        )
    if found.second_try_count:
        yield "Rolls that were taken back are not counted, so second tries can tilt these figures."
