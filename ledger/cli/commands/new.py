"""`ledger new` starts a campaign, or rebuilds one from a .jsonl export."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from ledger import games
from ledger.campaign import Campaign, Submission, Verified, locate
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
from ledger.core.text import counted
from ledger.mechanics.typed_values import assignments
from projections.narration import tell


@command(
    "new", "new Witherwild", "new Ruins --game fallen-empire", "new Copy --from witherwild.jsonl"
)
@click.argument("name")
@game_option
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
    settings: tuple[str, ...],
    export: str | None,
    note: str,
    id: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Start a campaign, in a file named after it."""
    game_source = click.get_current_context().get_parameter_source("game")
    is_game_given = game_source is ParameterSource.COMMANDLINE
    if export and (is_game_given or settings or note or id):
        raise click.UsageError(
            "--from keeps the entries as they are, so it takes no --game, --set, --note or --id."
        )
    with destination(app, name, dry_run) as location:
        if export:
            with app.progress("Verifying") as progress:
                verified = Campaign.rebuild(location, export, progress)
            last_entry = verified.entries
            message = _describe_rebuild(verified, export)
        else:
            submission = first_submission(app, name, game, settings, note, id)
            with Campaign.drafted(location, submission) as campaign:
                last_entry = 1
                message = f"#1 {tell(campaign.history(), campaign.entry()).headline}"
        with Campaign.open(location) as campaign:
            game = campaign.game.name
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


def first_submission(
    app: Context, name: str, game: str, settings: tuple[str, ...], note: str, id: str
) -> Submission:
    """Return the submission that makes entry #1 of a new campaign."""
    create = Create(name, game, FORMAT, assignments(settings))
    return Submission(create, note=note, by=app.by, id=id)


def _describe_rebuild(verified: Verified, export: str) -> str:
    opening = f"Rebuilt {counted(verified.entries, 'entry', 'entries')} from {export}"
    if not verified.lacking:
        return f"{opening}, all verified."
    return (
        f"{opening}, which is the players' copy. The GM's secrets are missing from "
        f"{verified.lacking:,} of them, so {verified.withheld:,} could not be checked against the "
        "rules. For a whole copy, the GM runs ledger export FILE --gm."
    )
