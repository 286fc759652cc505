"""Whether the dice look fair: each die's faces, its verdict, and what to bear in mind."""

from collections.abc import Iterator, Mapping

from ledger.core.text import counted, listed
from ledger.kit.report import Block, Columns, Gap, Histogram, Line
from projections.stats import DieStats, Stats

MOST_BARS = 20
SPARKS = "▁▂▃▄▅▆▇█"


def histograms(dice: Mapping[str, DieStats]) -> Iterator[Block]:
    """Yield a histogram for each size of die that has been rolled often enough to judge."""
    for name, die in judged(dice).items():
        mean = f"mean {die.mean:.2f} (fair: {(die.sides + 1) / 2})"
        yield Gap()
        yield Line(f"{counted(die.count, 'face')}, {mean}. {_test_result(die)}", lead=f"{name}:")
        yield Histogram(_counts_by_face(die), upright=True)
    too_few = [
        f"{name} ({die.count:,} of {die.needed:,} faces, mean {die.mean:.2f})"
        for name, die in _not_judged(dice).items()
    ]
    if too_few:
        yield Gap()
        yield Line(f"Too few rolls to judge: {listed(too_few)}.")


def sparklines(dice: Mapping[str, DieStats]) -> Iterator[Block]:
    """Yield the same as `histograms`, but with one line for each die."""
    rows = tuple(
        (name, _sparkline(die), f"{die.count:,}", f"mean {die.mean:.2f}", evenness(die))
        for name, die in judged(dice).items()
    )
    if rows:
        yield Columns(rows, right=(2,), indent=1)
    too_few = [f"{name} ({counted(die.count, 'face')})" for name, die in _not_judged(dice).items()]
    if too_few:
        yield Line(f"Too few rolls to judge: {listed(too_few)}.", indent=1)


def judged(dice: Mapping[str, DieStats]) -> dict[str, DieStats]:
    return {name: die for name, die in dice.items() if die.adjusted_p is not None}


def _not_judged(dice: Mapping[str, DieStats]) -> dict[str, DieStats]:
    return {name: die for name, die in dice.items() if die.adjusted_p is None and die.sides > 1}


def _test_result(die: DieStats) -> str:
    p = die.adjusted_p or 0
    p_value = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return f"{evenness(die).capitalize()} (chi-square {die.chi_square:.2f}, {p_value})."


def _counts_by_face(die: DieStats) -> dict[str, int]:
    """Return label -> count for each face or, on a large die, for each bin of faces."""
    step = -(-die.sides // MOST_BARS)
    counts = {}
    for low in range(1, die.sides + 1, step):
        high = min(low + step - 1, die.sides)
        label = f"{low}-{high}" if high > low else str(low)
        counts[label] = sum(die.faces[face] for face in range(low, high + 1))
    return counts


def _sparkline(die: DieStats) -> str:
    counts = list(_counts_by_face(die).values())
    return "".join(SPARKS[round((len(SPARKS) - 1) * count / max(counts))] for count in counts)


def evenness(die: DieStats) -> str:
    """Return a die's verdict and, if it looks uneven, which way."""
    if die.leans is None:
        return die.verdict
    if die.leans != "neither":
        return f"{die.verdict}: runs {die.leans}"
    most = max(die.faces, key=die.faces.__getitem__)
    least = min(die.faces, key=die.faces.__getitem__)
    return f"{die.verdict}: neither high nor low, with most {most}s and fewest {least}s"


def cautions(stats: Stats) -> Iterator[str]:
    if stats.tests:
        method = "Verdicts on dice are chi-square tests at the 5% level"
        if stats.tests > 1:
            method += f", adjusted by Holm's method for making {stats.tests} tests at once"
        yield (
            f"{method}. No sign of bias does not prove a die fair, and asking often enough will "
            "make a fair one look uneven."
        )
    if reported := sum(count for origin, count in stats.origins.items() if origin != "sealed"):
        yield (
            f"{counted(reported, 'face')} came by hand, by import or by a merge, "
            "and a hand-kept log may omit rolls. "
            "Uneven faces there can be the record's doing rather than the die's."
        )
    if stats.rerolls:
        yield (
            f"Only a roll's last faces are counted, so the {counted(stats.rerolls, 'reroll')} "
            "here can tilt these figures."
        )
    if stats.second_try_count:
        yield "Rolls that were taken back are not counted, so second tries can tilt these figures."
