"""The ranking by luck, and then outcomes and faces as histograms."""

from collections.abc import Mapping

from ledger.cli.screen import Screen, columns, padded
from ledger.core.text import counted, listed, shortened, visible
from ledger.reports.luck import LUCK, cautions, evenness, luck_answer, luck_notes, percent
from projections.luck import Luck
from projections.stats import DieStats, Stats

BAR = 40
MOST_ROWS = 20
MOST_PEOPLE = 12
WIDEST_NAME = 24
COLOURS = {"lucky": "green", "unlucky": "red"}
SPARKS = "▁▂▃▄▅▆▇█"


def show_stats(screen: Screen, found: Stats) -> None:
    _luck(screen, found)
    screen.say()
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
    for name, die in _judged(found.dice).items():
        screen.say()
        screen.say(
            f"{counted(die.count, 'face')}, mean {die.mean:.2f} (fair: {(die.sides + 1) / 2}). "
            f"{_verdict(die)}",
            lead=(f"{name}: ", "bold"),
        )
        _bars(screen, _rows(die))
    if few := _too_few(found.dice, needs=True):
        screen.say()
        screen.say(few, hang=2)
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


def _luck(screen: Screen, found: Stats) -> None:
    answer, *more = luck_answer(found)
    screen.say(answer, "bold")
    for sentence in more:
        screen.say(sentence)
    if ranked := [each for each in found.luck if each.rank]:
        screen.say()
        _ranking(screen, ranked)
    if others := [each for each in found.luck if not each.rank]:
        screen.say()
        names = (f"{each.who} ({counted(each.rolls_without_dice, 'roll')})" for each in others)
        screen.say(f"Not ranked: {listed(names)}.", hang=2)
    if notes := " ".join(luck_notes(found)):
        screen.say()
        screen.say(notes, "dim")


def _ranking(screen: Screen, ranked: list[Luck]) -> None:
    rows = [("", "", "Dice", "Average", "Expected", "Beats")] + [
        (
            str(each.rank),
            each.who,
            f"{each.dice:,} {each.die}{'+' * each.mixed}",
            f"{each.mean:.2f}",
            f"{each.expected}",
            percent(each.luckier_than or 0),
        )
        for each in ranked
    ]
    widths = [max(columns(visible(cell)) for cell in column) for column in zip(*rows, strict=True)]
    widths[1] = min(widths[1], WIDEST_NAME)  # a longer name pushes only its own row along
    for row, luck in zip(rows, [None, *ranked], strict=True):
        cells = [cell.rjust(width) for cell, width in zip(row, widths, strict=True)]
        cells[1] = padded(row[1], widths[1])
        verdict = (LUCK[luck.verdict], COLOURS.get(luck.verdict, "dim")) if luck else ("", "")
        screen.flow([*((cell, "" if luck else "dim") for cell in cells), verdict], hang=4)


def _people(screen: Screen, found: Stats) -> None:
    """The ranking lists everyone, so this is only for those with more to show."""
    people = [
        (name, roller)
        for name, roller in found.characters.items()
        if roller.outcomes or (_judged(roller.dice) and roller.dice != found.dice)
    ]
    # A die that looks uneven is never among those left out.
    shown = [
        (name, roller)
        for rank, (name, roller) in enumerate(people)
        if rank < MOST_PEOPLE or any(die.verdict == "looks uneven" for die in roller.dice.values())
    ]
    if shown:
        screen.say()
    for name, roller in shown:
        screen.say(f"{name}: {counted(roller.rolls, 'roll')}", "bold")
        for rows in roller.outcomes.values():
            screen.say(", ".join(f"{row} {count}" for row, count in rows.items()), indent=2)
        _sparks(screen, _judged(roller.dice))
    if len(people) > len(shown):
        screen.say(
            f"The same for {len(people) - len(shown):,} more: ledger stats --who NAME", "dim"
        )


def _judged(dice: Mapping[str, DieStats]) -> dict[str, DieStats]:
    return {name: die for name, die in dice.items() if die.adjusted_p is not None}


def _too_few(dice: Mapping[str, DieStats], *, needs: bool = False) -> str:
    """One line in place of the histograms that would show only noise."""
    few = [
        f"{name} ({die.count:,} of {die.needed:,} faces, mean {die.mean:.2f})"
        if needs
        else f"{name} ({counted(die.count, 'face')})"
        for name, die in dice.items()
        if die.adjusted_p is None and die.sides > 1
    ]
    return f"Too few rolls to judge: {listed(few)}." if few else ""


def _verdict(die: DieStats) -> str:
    p = die.adjusted_p or 0
    figures = f"chi-square {die.chi_square:.2f}, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}"
    return f"{evenness(die).capitalize()} ({figures})."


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
    for name, die in _judged(dice).items():
        counts = list(_rows(die).values())
        spark = "".join(SPARKS[round((len(SPARKS) - 1) * count / max(counts))] for count in counts)
        style = "yellow" if die.verdict == "looks uneven" else ""
        cells = [
            (name.ljust(4), ""),
            (spark.ljust(MOST_ROWS), "cyan"),
            (f"{die.count:>6,}", ""),
            (f"mean {die.mean:5.2f}", "dim"),
        ]
        screen.flow([*cells, (evenness(die), style)], indent=2, hang=8)
    if few := _too_few(dice):
        screen.say(few, indent=2)
