"""Who is luckiest: the answer in sentences, the ranking, and how to read it."""

from collections.abc import Iterator

from ledger.core.text import counted, listed
from ledger.kit.report import Block, Columns, Gap, Line
from projections.luck import Luck
from projections.stats import Stats

MOST_NAMES = 5
VERDICTS = {
    "lucky": "beyond chance",
    "unlucky": "beyond chance",
    "within chance": "within chance",
    "too few dice": "too few to tell",
    "no dice": "no dice",
}
HEADER = ("Rank", "Who", "Dice", "Average", "Expected", "Beats", "Verdict")


def report(stats: Stats) -> Iterator[Block]:
    first, *others = who_is_luckiest(stats)
    yield Line(first, "strong")
    yield from map(Line, others)
    if ranked := _ranked(stats):
        yield Gap()
        yield Columns(tuple(map(_row, ranked)), HEADER, right=(0, 2, 3, 4, 5))
    if unranked := [luck for luck in stats.luck if not luck.rank]:
        names = (f"{luck.who} ({counted(luck.rolls_without_dice, 'roll')})" for luck in unranked)
        yield Gap()
        yield Line(f"Not ranked: {listed(names)}.")
    if notes := " ".join(_how_to_read(stats)):
        yield Gap()
        yield Line(notes, "quiet")


def _ranked(stats: Stats) -> list[Luck]:
    return [luck for luck in stats.luck if luck.rank]


def _row(luck: Luck) -> tuple[str, ...]:
    return (
        str(luck.rank),
        luck.who,
        f"{luck.dice:,} {luck.die}{'+' if luck.mixed else ''}",
        f"{luck.mean:.2f}",
        str(luck.expected),
        _percent(luck.luckier_than or 0),
        VERDICTS[luck.verdict],
    )


def who_is_luckiest(stats: Stats) -> Iterator[str]:
    """Yield the answer in sentences. The first can stand alone."""
    ranked = _ranked(stats)
    if not ranked:
        whose = f" for {stats.who}" if stats.who else ""
        yield f"No dice are on record{whose}, so there is no luck to rank."
        return
    if len(ranked) > 1:
        yield from _first_and_last(ranked)
    elif stats.ranked > 1:
        (luck,) = ranked
        yield f"{luck.who} ranks {luck.rank} of {stats.ranked} for luck, with {_average(luck)}."
    else:
        yield f"{ranked[0].who} is the only one to rank, with {_average(ranked[0])}."
    yield _whether_chance_explains(ranked)
    table = stats.table_luck
    if table and stats.ranked > 1 and table.verdict in ("lucky", "unlucky"):
        side = "high" if table.verdict == "lucky" else "low"
        yield (
            f"The table as a whole runs {side} ({table.mean:.2f} against {table.expected}), "
            "so look to the record or the dice before anyone's luck."
        )


def _first_and_last(ranked: list[Luck]) -> Iterator[str]:
    best = [luck for luck in ranked if luck.rank == ranked[0].rank]
    worst = [luck for luck in ranked if luck.rank == ranked[-1].rank]
    if best == worst:
        yield "Nobody is luckiest: everyone ties."
        return
    for group, title in ((best, "luckiest"), (worst, "least lucky")):
        if len(group) > 1:
            yield f"{_names(group)} tie as {title}."
        else:
            yield f"{group[0].who} is {title}, with {_average(group[0])}."


def _average(luck: Luck) -> str:
    dice = counted(luck.dice, "die", "dice")
    return f"{dice} averaging {luck.mean:.2f} against an expected {luck.expected}"


def _whether_chance_explains(ranked: list[Luck]) -> str:
    unexplained = []
    for side, verdict in (("high", "lucky"), ("low", "unlucky")):
        if group := [luck for luck in ranked if luck.verdict == verdict]:
            unexplained.append(f"how {side} {_names(group)} rolled")
    if unexplained:
        return f"Chance does not easily explain {', or '.join(unexplained)}."
    if all(luck.verdict == "too few dice" for luck in ranked):
        return "Chance explains anything that so few dice can show."
    return "Chance explains how each one rolled." if len(ranked) > 1 else "Chance explains it."


def _names(group: list[Luck]) -> str:
    names = [luck.who for luck in group]
    if len(names) > MOST_NAMES + 1:
        names[MOST_NAMES:] = [f"{len(names) - MOST_NAMES:,} more"]
    return listed(names)


def _percent(share: float) -> str:
    """Format a share as a percentage, but never as 0% or 100%, since no result is impossible."""
    if share < 0.01:
        return "<1%"
    return ">99%" if share > 0.99 else f"{share:.0%}"


def _how_to_read(stats: Stats) -> Iterator[str]:
    ranked = _ranked(stats)
    if ranked:
        yield '"Beats" is the share of fair rollers who would do worse with the same dice.'
    if stats.ranked > 1:
        yield "Someone has to be the luckiest, and the verdicts allow for that."
    if any(luck.mixed for luck in ranked):
        yield "A + means that dice of other sizes count too, scaled to that one."
    if left_out := sum(luck.rolls_without_dice for luck in stats.luck):
        yield (
            "A bare total, a called result or a hand of cards has no dice on record, "
            f"which leaves out {counted(left_out, 'roll')}."
        )
