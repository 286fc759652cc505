"""`ledger new` starts a campaign, or rebuilds one from a .jsonl export."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from ledger import games
from ledger.campaign import Campaign, Submission, Verified, locate
from ledger.cli.beginnings import Beginning, begin_quietly, find_setup
from ledger.cli.commands.campaigns import warn_if_default_is_unclear
from ledger.cli.context import Context
from ledger.cli.options import (
    TypedPath,
    command,
    dry_run_option,
    game_option,
    id_option,
    json_option,
    note_option,
)
from ledger.cli.screen import with_own_name
from ledger.core.commands import FORMAT, Create
from ledger.core.text import counted, span
from ledger.mechanics.typed_values import assignments
from projections.narration import tell


@command(
    "new",
    "new Witherwild",
    "new Ruins --game fallen-empire",
    "new Saltmarsh --setup d20",
    "new Copy --from witherwild.jsonl",
)
@click.argument("name")
@game_option
@click.option(
    "--setup",
    metavar="NAME|FILE",
    help="For any other game, a set-up to start from: d20, 2d6, dice-pool or a script.",
)
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="A house rule. Repeatable."
)
@click.option(
    "--from",
    "export",
    type=TypedPath(to_read=True),
    metavar="FILE",
    help="Rebuild the campaign from a .jsonl export.",
)
@note_option
@id_option
@dry_run_option
@json_option
def new(
    app: Context,
    name: str,
    game: str,
    setup: str | None,
    settings: tuple[str, ...],
    export: str | None,
    note: str,
    id: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Start a campaign, in a file named after it."""
    context = click.get_current_context()
    if export and (_is_game_given(context) or setup or settings or note or id):
        raise click.UsageError(
            "--from keeps the entries as they are, so it takes no --game, --setup, --set, --note "
            "or --id."
        )
    with destination(app, name, dry_run) as location:
        if export:
            with app.progress("Verifying") as progress:
                verified = Campaign.rebuild(location, export, progress)
            last_entry = verified.entries
        else:
            beginning = beginning_of(app, context)
            last_entry = begin_quietly(app, location, beginning)
        with Campaign.open(location) as campaign:
            game = campaign.game.name
            if export:
                message = _describe_rebuild(verified, export)
            else:
                message = _describe_beginning(campaign, setup, last_entry)
    # In a dry run, `location` was only a temporary file.
    real_location = app.location_for(name)
    file = str(locate(real_location))
    app.note_committed(f"{file} is made", dry_run)
    if as_json:
        app.screen.json({"entry": last_entry, "file": file, "game": game, "dry_run": dry_run})
        return
    next_command = with_own_name("ledger status" if export else "ledger add --help")
    if dry_run:
        app.screen.say(f"Dry run: nothing was written. {message}")
        app.screen.say(f"It would be kept in {file}. Next: {next_command}", indent=4)
    else:
        app.screen.say(message)
        app.screen.say(f"It is kept in {file}. Next: {next_command}", indent=4)
    if export and games.load(game).shelves:
        app.screen.say("An export has no library: add its files with ledger library add.", indent=4)
    warn_if_default_is_unclear(app, real_location)


@contextmanager
def destination(app: Context, name: str, dry_run: bool) -> Iterator[str]:
    """Yield where to create a campaign. For a dry run, that is a temporary file.

    If the real location is taken, yield it even for a dry run, which then fails as a real run
    would.
    """
    location = app.location_for(name)
    if dry_run and not locate(location).exists():
        with tempfile.TemporaryDirectory() as folder:
            yield str(Path(folder, "trial.ledger"))
    else:
        yield location


def beginning_of(app: Context, new_line: click.Context) -> Beginning:
    """Return what the options of a `new` ask for."""
    options = new_line.params
    game, setup = options["game"], options["setup"]
    if setup and not _is_game_given(new_line):
        game = games.DEFAULT_FOR_A_SETUP
    create = Create(options["name"], game, FORMAT, assignments(options["settings"]))
    creation = Submission(create, note=options["note"], by=app.by, id=options["id"])
    return Beginning(creation, [find_setup(game, setup)] if setup else [])


def _is_game_given(new_line: click.Context) -> bool:
    return new_line.get_parameter_source("game") is ParameterSource.COMMANDLINE


def _describe_beginning(campaign: Campaign, setup: str | None, last_entry: int) -> str:
    opening = f"#1 {tell(campaign.history(), campaign.entry(1)).text}"
    if last_entry == 1:
        return opening
    return f"{opening} The set-up {setup} is {span(2, last_entry)}."


def _describe_rebuild(verified: Verified, export: str) -> str:
    opening = f"Rebuilt {counted(verified.entries, 'entry', 'entries')} from {export}"
    if not verified.lacking:
        return f"{opening}, all verified."
    return (
        f"{opening}, which is the players' copy. The GM's secrets are missing from "
        f"{verified.lacking:,} of them, so {verified.withheld:,} could not be checked against the "
        "rules. For a whole copy, the GM runs ledger export FILE --gm."
    )
