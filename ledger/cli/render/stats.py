"""Outcomes and faces, as histograms."""

from collections.abc import Mapping

from ledger.cli.screen import Screen, columns, padded
from ledger.core.text import counted, shortened
from ledger.wording.stats import cautions
from projections.stats import DieStats, Stats

BAR = 40
MOST_ROWS = 20
MOST_PEOPLE = 12
SPARKS = "▁▂▃▄▅▆▇█"


def show_stats(screen: Screen, found: Stats) -> None:
    scope = (f" by {found.who}" if found.who else "") + (
        f" in session {found.session}" if found.session is not None else ""
    )
    faces = ", ".join(f"{count:,} {origin}" for origin, count in found.origins.items())
    screen.say(
        f"{counted(found.rolls, 'roll')} in force{scope}." + (f" Faces: {faces}." if faces else ""),
        "bold",
    )
    for heading, rows in found.outcomes.items():
        screen.say()
        screen.say(heading, "bold")
        _bars(screen, rows)
    for name, die in found.dice.items():
        screen.say()
        screen.say(
            f"{counted(die.count, 'face')}, mean {die.mean:.2f} (fair: {(die.sides + 1) / 2}). "
            f"{_verdict(die)}",
            lead=(f"{name}: ", "bold"),
        )
        _bars(screen, _rows(die))
    if not found.who:
        _people(screen, found)
    if found.sealed:
        screen.say()
        screen.say("The ledger's own dice, with those that were taken back", "bold")
        _sparks(screen, found.sealed)
    if found.second_try_count:
        screen.say()
        screen.say(
            f"Second tries: {found.second_try_count:,} (undone or struck, then rolled again)",
            "bold magenta",
        )
        for each in found.second_tries:
            screen.say(
                f"#{each.entry} by {each.who}, after #{each.repeats} was taken back", indent=2
            )
    for caution in cautions(found):
        screen.say()
        screen.say(caution, "dim")


def _people(screen: Screen, found: Stats) -> None:
    people = list(found.characters.items())
    # A die that looks uneven is never among those left out.
    shown = [
        (name, roller)
        for rank, (name, roller) in enumerate(people)
        if rank < MOST_PEOPLE or any(die.verdict == "looks uneven" for die in roller.dice.values())
    ]
    for name, roller in shown:
        screen.say()
        screen.say(f"{name}: {counted(roller.rolls, 'roll')}", "bold")
        for rows in roller.outcomes.values():
            screen.say(", ".join(f"{row} {count}" for row, count in rows.items()), indent=2)
        _sparks(screen, roller.dice)
    if len(people) > len(shown):
        screen.say()
        screen.say(f"{len(people) - len(shown):,} more have rolled: ledger stats --who NAME", "dim")


def _verdict(die: DieStats) -> str:
    if die.sides == 1:
        return "One side is always fair."
    if die.adjusted_p is None:
        return f"Too few rolls to judge: that takes {die.needed:,}."
    p = "p < 0.001" if die.adjusted_p < 0.001 else f"p = {die.adjusted_p:.3f}"
    return f"{die.verdict.capitalize()} (chi-square {die.chi_square:.2f}, {p})."


def _rows(die: DieStats) -> dict[str, int]:
    """A row for each face or, on a large die, for each run of faces."""
    step = -(-die.sides // MOST_ROWS)
    runs = (range(low, min(low + step, die.sides + 1)) for low in range(1, die.sides + 1, step))
    return {
        f"{run[0]:>2}" + (f"-{run[-1]}" if len(run) > 1 else ""): sum(
            die.faces[face] for face in run
        )
        for run in runs
    }


def _bars(screen: Screen, rows: Mapping[str, int]) -> None:
    most, total, width = max(rows.values()), sum(rows.values()), max(map(columns, rows))
    for label, count in rows.items():
        figures = f"{count:>{len(f'{most:,}')},} {count / total:4.0%}"
        bar = "█" * round(BAR * count / most)
        screen.flow(
            [(padded(shortened(label, 24), min(width, 24)), ""), (figures, "dim"), (bar, "cyan")],
            indent=2,
            gap=1,
        )


def _sparks(screen: Screen, dice: Mapping[str, DieStats]) -> None:
    for name, die in dice.items():
        counts = list(_rows(die).values())
        spark = "".join(SPARKS[round((len(SPARKS) - 1) * count / max(counts))] for count in counts)
        style = "yellow" if die.verdict == "looks uneven" else ""
        cells = [
            (name.ljust(4), ""),
            (spark.ljust(MOST_ROWS), "cyan"),
            (f"{die.count:>6,}", ""),
            (f"mean {die.mean:5.2f}", "dim"),
        ]
        screen.flow([*cells, (die.verdict, style)], indent=2)
