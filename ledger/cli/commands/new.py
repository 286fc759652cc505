"""`new`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ledger import games
from ledger.campaign import Campaign, Submission, Verified, locate
from ledger.cli.commands.campaigns import warn_of_several
from ledger.cli.context import Context
from ledger.cli.options import GAME, ID, NOTE, as_json, command, dry_run
from ledger.core.commands import FORMAT, Create
from ledger.core.text import counted
from ledger.mechanics.values import assignments
from projections.narration import tell


@contextmanager
def destination(app: Context, name: str, dry_run: bool) -> Iterator[str]:
    """Where a new campaign goes. A dry run makes it too, somewhere that is then thrown away."""
    location = app.location_for(name)
    if not dry_run or locate(location).exists():
        yield location
        return
    with tempfile.TemporaryDirectory() as folder:
        yield str(Path(folder, "trial.ledger"))


def creation(
    app: Context,
    name: str,
    game: str,
    settings: tuple[str, ...],
    note: str,
    id: str,
    **_: Any,
) -> Submission:
    return Submission(
        Create(name, game, FORMAT, assignments(settings)), note=note, by=app.by, id=id
    )


@command("new", "new Witherwild\nnew Ruins --game fallen-empire\nnew Copy --from witherwild.jsonl")
@click.argument("name")
@GAME
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="A house rule. Repeatable."
)
@click.option(
    "--from",
    "export",
    type=click.Path(),
    metavar="FILE",
    help="Rebuild it from a whole .jsonl export.",
)
@NOTE
@ID
@dry_run
@as_json
def new(
    app: Context, name: str, export: str | None, as_json: bool, dry_run: bool, **given: Any
) -> None:
    """Start a campaign, in a file named after it."""
    game_source = click.get_current_context().get_parameter_source("game")
    if export and (
        given["settings"]
        or given["note"]
        or given["id"]
        or game_source is ParameterSource.COMMANDLINE
    ):
        raise click.UsageError(
            "--from keeps the entries as they are, so it takes no --game, --set, --note or --id."
        )
    with destination(app, name, dry_run) as location:
        if export:
            with app.progress("Verifying") as progress:
                found = Campaign.rebuild(location, export, progress)
            count, said = found.entries, _rebuilt(found, export)
        else:
            with Campaign.drafted(location, creation(app, name, **given)) as campaign:
                count, said = 1, f"#1 {tell(campaign.history(), campaign.entry()).headline}"
        with Campaign.open(location) as campaign:
            game = campaign.game.name
    kept = app.location_for(name)
    app.did(f"{locate(kept)} is made", dry_run)
    if as_json:
        app.screen.json(
            {
                "entry": count,
                "file": str(locate(kept)),
                "game": game,
                "dry_run": dry_run,
            }
        )
        return
    app.screen.say(("Dry run: nothing was written. " if dry_run else "") + said)
    after = "ledger status" if export else "ledger add --help"
    app.screen.say(
        f"It {'would be' if dry_run else 'is'} kept in {locate(kept)}. Next: {after}", indent=4
    )
    if export and games.load(game).shelves:
        app.screen.say("An export has no library: add its files with ledger library add.", indent=4)
    warn_of_several(app, kept)


def _rebuilt(found: Verified, export: str) -> str:
    said = f"Rebuilt {counted(found.entries, 'entry', 'entries')} from {export}"
    if not found.lacking:
        return f"{said}, all verified."
    return (
        f"{said}, which is the players' copy. The GM's secrets are missing from "
        f"{found.lacking:,} of them, and {found.withheld:,} could not be decided again. "
        "A whole copy comes from ledger export FILE --gm."
    )
