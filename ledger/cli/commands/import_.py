"""`import`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import click
from msgspec import to_builtins

from ledger.cli.context import Context
from ledger.cli.options import ENCODING, NOTE, NUMBER, as_json, command, dry_run
from ledger.cli.screen import Screen
from ledger.core.text import counted, numbered, span
from ledger.importers import Missing, Options, Report, import_file
from ledger.importers.model import Remark
from ledger.importers.sheets import cell_values
from ledger.importers.sheets.headers import HEADERS
from ledger.mechanics.names import fold, require_distinct

# The rest are in --json.
MOST_REASONS, MOST_SPANS = 8, 6


def _die(ctx: click.Context, param: click.Parameter, typed: str | None) -> int | None:
    found = cell_values.formula(typed.strip()) if typed else None
    if typed is not None and not (found and found.sides and found.dice == 1 and not found.modified):
        raise click.BadParameter(f"{typed!r} is not one die, such as d20.")
    return found.sides if found else None


def _pairs(
    ctx: click.Context, param: click.Parameter, typed: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    if not all("=" in each for each in typed):
        raise click.BadParameter(f"give it as {param.metavar}.")
    pairs = [each.partition("=") for each in typed]
    # Several columns may hold faces or totals, if their field is spelled the same each time.
    several = {key for key, _, _ in pairs if key in ("face", "total", "secret", "skip")}
    require_distinct([*several, *(fold(key) for key, _, _ in pairs if key not in several)])
    return tuple((key.strip(), value.strip()) for key, _, value in pairs)


@command(
    "import",
    "import rolls.csv --dry-run\nimport faces.txt --die d20\nimport messages.db\nimport party.toml",
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--die", metavar="DIE", callback=_die, help="The die, where the file does not name it."
)
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    callback=_pairs,
    help=f"The column that holds a field: {', '.join(HEADERS)}. Repeatable.",
)
@click.option(
    "--set",
    "answers",
    metavar="FIELD=N",
    multiple=True,
    callback=_pairs,
    help="For a Foundry actor: hp, stress, armor, evasion, major, severe or proficiency. "
    "Repeatable.",
)
@click.option("--tab", "tabs", metavar="NAME", multiple=True, help="A tab to read. Repeatable.")
@click.option(
    "--update/--new",
    default=None,
    help="It is a new version of an earlier file, or it holds other rolls.",
)
@click.option(
    "--secret/--public",
    default=None,
    help="Keep all of its rolls from the players or, in Foundry's text export, none.",
)
@click.option(
    "--yes", "-y", is_flag=True, help="Replace edited rows even if a rule has been fixed."
)
@ENCODING
@NOTE
@dry_run
@as_json
def bring_in(
    app: Context,
    file: Path,
    die: int | None,
    columns: tuple[tuple[str, str], ...],
    answers: tuple[tuple[str, str], ...],
    tabs: tuple[str, ...],
    update: bool | None,
    secret: bool | None,
    yes: bool,
    encoding: str | None,
    note: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Bring in rolls or characters from another tool.

    It reads a spreadsheet of rolls (CSV, TSV or xlsx), a Foundry chat log (JSON or text) or actor,
    Roll20 chat (the archive, or pasted), and a party in TOML. It is all or nothing, and one undo.
    A new version of a file adds its new rows, and replaces its edited ones.
    """
    given = tuple((field, NUMBER.convert(value, None, None)) for field, value in answers)
    options = Options(die, columns, given, encoding, app.by, note, tabs, update, secret, yes)
    while True:
        try:
            with app.progress("Importing") as progress:
                report = import_file(
                    app.campaign(),
                    file,
                    options,
                    dry_run=dry_run,
                    progress=progress,
                    source=app.readable(file),
                )
            app.did(f"{file} is imported", dry_run)
            break
        except Missing as missing:
            if not app.is_attended():
                raise
            app.screen.say(missing.cause)
            options = options._replace(
                answers=(
                    *options.answers,
                    (missing.field, click.prompt(missing.field, type=NUMBER)),
                )
            )
    if as_json:
        app.screen.json(to_builtins(report) | {"dry_run": dry_run})
    else:
        _show(app.screen, file.name, report, dry_run)


def _show(screen: Screen, file: str, report: Report, dry_run: bool) -> None:
    what = counted(
        report.imported, "character" if report.kind.endswith(("actor", "party")) else "roll"
    )
    entries = f", as {span(report.first, report.last)}" if report.first and report.last else ""
    start = "Dry run: nothing was written. It would import" if dry_run else "Imported"
    screen.say(f"{start} {what} from {file} ({report.kind}){entries}.", "bold")
    lines = (
        [*report.preview, "..."]
        if report.imported > len(report.preview) > 0
        else list(report.preview)
    )
    for line in lines if dry_run else ():
        screen.say(line, "dim", indent=4)
    counts = {"here already": report.already, "secret": report.secrets}
    facts = [f"{count:,} {label}." for label, count in counts.items() if count]
    if report.sessions:
        facts.append(
            f"Session {report.sessions[0]}."
            if len(report.sessions) == 1
            else (
                f"{len(report.sessions):,} sessions, {report.sessions[0]} to {report.sessions[-1]}."
            )
        )
    changes = []
    if report.edited:
        rows = counted(len(report.edited), "edited row")
        changes.append(f"Replaced, from {rows}: {numbered(report.edited)}.")
    if report.removed:
        changes.append(
            f"No longer in the file, but still counted: {numbered(report.removed)}. "
            "ledger strike N takes one out."
        )
    for line in (" ".join(facts), *changes, *report.notes):
        if line:
            screen.say(line, indent=4)
    for name, derived in report.characters.items():
        screen.say(name + (", derived:" if derived else ""), "bold", indent=4)
        for line in derived:
            screen.say(line, indent=6)
    _remarks(screen, "Kept without their faces", report.faces_lost, report.unit)
    _remarks(screen, "Skipped", report.skipped, report.unit)
    if report.first and not dry_run:
        look = (
            f"ledger replay --session {report.sessions[0]}, ledger stats"
            if report.sessions
            else "ledger log"
            if report.edited
            else "ledger status"
        )
        screen.say(f"Next: {look}. One ledger undo takes it all back.", "dim")


def _remarks(screen: Screen, title: str, remarks: Sequence[Remark], unit: str) -> None:
    if remarks:
        screen.say(f"{title}: {len(remarks):,}", "yellow", indent=4)
    by_reason: dict[str, list[int]] = {}
    for remark in remarks:
        by_reason.setdefault(remark.reason, []).append(remark.line)
    for reason, lines in list(by_reason.items())[:MOST_REASONS]:
        runs = (
            [line for _, line in run]
            for _, run in groupby(enumerate(sorted(set(lines))), key=lambda pair: pair[1] - pair[0])
        )
        spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
        more = f" and more, {len(lines):,} in all" * (len(spans) > MOST_SPANS)
        where = f"{unit}{'s' * bool(lines[1:])} {', '.join(spans[:MOST_SPANS])}{more}"
        screen.say(f"{reason}: {where}", indent=6)
    if (others := len(by_reason) - MOST_REASONS) > 0:
        screen.say(f"and {counted(others, 'more reason')}, which --json lists", "dim", indent=6)
