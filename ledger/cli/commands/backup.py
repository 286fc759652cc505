"""`backup`."""

from pathlib import Path

import click

from ledger.campaign import is_url, locate
from ledger.cli.commands.campaigns import warn_of_several
from ledger.cli.context import Context, DeferredFiles
from ledger.cli.options import as_json, command
from ledger.core.text import counted


@command("backup", "backup witherwild-2.bak\nbackup postgresql://gm@localhost/club/witherwild")
@click.argument("file", type=click.Path())
@as_json
def backup(app: Context, file: str, as_json: bool) -> None:
    """Copy the whole campaign, secrets and seed too, to a new file or a database."""
    with app.progress("Copying") as progress:
        count = app.campaign().backup(
            _held_back(app.pending, file) if app.pending else file, progress
        )
    app.did(f"{locate(file)} is written")
    if as_json:
        app.screen.json({"file": str(locate(file)), "entries": count})
    else:
        app.screen.say(
            f"Copied {counted(count, 'entry', 'entries')} to {locate(file)}. "
            "It holds the GM's secrets and seed."
        )
        warn_of_several(app, file)


def _held_back(pending: DeferredFiles, location: str) -> Path:
    """Where a script's backup waits until the script's entries are kept."""
    locate(location).require_free()
    path = Path(f".{len(pending.uploads)}.upload" if is_url(location) else location)
    locate(pending.files.current(path)).require_free()
    if is_url(location):
        pending.uploads.append((path, location))
    return pending.files.name(path, replace=False)
