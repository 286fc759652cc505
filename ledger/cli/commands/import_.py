"""`ledger import` reads rolls or characters from another tool's file, using `ledger.importers`."""

from collections.abc import Sequence
from pathlib import Path

import click

from ledger.cli.context import Context
from ledger.cli.import_report import show_report
from ledger.cli.options import (
    NUMBER,
    TypedPath,
    command,
    dry_run_option,
    encoding_option,
    json_option,
    note_option,
)
from ledger.importers import Missing, Options, Report, import_file
from ledger.importers.sheets import cell_values
from ledger.importers.sheets.headers import HEADERS
from ledger.mechanics.names import fold, require_distinct

# Several columns may hold these fields, if the field is spelled the same each time.
REPEATABLE_FIELDS = ("face", "total", "secret", "skip")


def _parse_die(ctx: click.Context, param: click.Parameter, typed: str | None) -> int | None:
    """Parse a die such as d20, and return its number of sides."""
    if typed is None:
        return None
    formula = cell_values.parse_formula(typed.strip()) if typed else None
    if not (formula and formula.sides and formula.dice == 1 and not formula.modified):
        raise click.BadParameter(f"{typed!r} is not one die, such as d20.")
    return formula.sides


def _parse_pairs(
    ctx: click.Context, param: click.Parameter, typed: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    """Parse the KEY=VALUE words of a repeated option, and refuse a key that is given twice."""
    if not all("=" in pair for pair in typed):
        raise click.BadParameter(f"give it as {param.metavar}.")
    pairs = [pair.split("=", 1) for pair in typed]
    repeatable = {key for key, _ in pairs if key in REPEATABLE_FIELDS}
    other_keys = [fold(key) for key, _ in pairs if key not in repeatable]
    require_distinct([*repeatable, *other_keys])
    return tuple((key.strip(), value.strip()) for key, value in pairs)


@command(
    "import",
    "import rolls.csv --dry-run",
    "import faces.txt --die d20",
    "import messages.db",
    "import party.toml",
)
@click.argument("file", type=TypedPath(to_read=True, path_type=Path))
@click.option(
    "--die", metavar="DIE", callback=_parse_die, help="The die, where the file does not name it."
)
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    callback=_parse_pairs,
    help=f"The column that holds a field: {', '.join(HEADERS)}. Repeatable.",
)
@click.option(
    "--set",
    "answers",
    metavar="FIELD=N",
    multiple=True,
    callback=_parse_pairs,
    help="For a Foundry actor: hp, stress, armor, evasion, major, severe or proficiency. "
    "Repeatable.",
)
@click.option("--tab", "tabs", metavar="NAME", multiple=True, help="A tab to read. Repeatable.")
@click.option(
    "--update/--new",
    default=None,
    help="Treat the file as a new version of an earlier one, or as different rolls.",
)
@click.option(
    "--secret/--public",
    default=None,
    help="Make all the file's rolls secret or, for Foundry's text export, all public.",
)
@click.option(
    "--yes", "-y", is_flag=True, help="Replace edited rows even if a rule has been fixed."
)
@encoding_option
@note_option
@dry_run_option
@json_option
def import_command(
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
    Roll20 chat (the archive, or pasted), and a party in TOML. A file is imported whole or not at
    all, and one undo takes it back. Importing a new version of a file adds its new rows, and
    replaces its edited ones.
    """
    options = Options(
        die=die,
        columns=columns,
        answers=tuple((field, NUMBER.convert(value, None, None)) for field, value in answers),
        encoding=encoding,
        by=app.by,
        note=note,
        tabs=tabs,
        update=update,
        secret=secret,
        under_new_rules=yes,
    )
    report = _import_asking_for_numbers(app, file, options, dry_run)
    app.note_committed(f"{file} is imported", dry_run)
    if as_json:
        app.screen.json(report.as_json() | {"dry_run": dry_run})
    else:
        show_report(app.screen, file.name, report, dry_run)


def _import_asking_for_numbers(app: Context, file: Path, options: Options, dry_run: bool) -> Report:
    """Import a file. At a terminal, ask for any number that it lacks, and try again."""
    while True:
        try:
            with app.progress("Importing") as progress:
                return import_file(
                    app.campaign(),
                    file,
                    options,
                    dry_run=dry_run,
                    progress=progress,
                    source=app.path_to_read(file),
                )
        except Missing as missing:
            if not app.is_attended():
                raise
            app.screen.say(missing.cause)
            answer = (missing.field, click.prompt(missing.field, type=NUMBER))
            options = options._replace(answers=(*options.answers, answer))
