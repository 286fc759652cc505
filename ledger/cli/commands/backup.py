"""`ledger backup` copies a whole campaign to a new file or database."""

from pathlib import Path

import click

from ledger.campaign import is_url, locate
from ledger.cli.commands.campaigns import warn_if_default_is_unclear
from ledger.cli.context import Context, DeferredFiles
from ledger.cli.options import TypedPath, command, json_option
from ledger.core.text import counted


@command("backup", "backup witherwild-2.bak", "backup postgresql://gm@localhost/club/witherwild")
@click.argument("file", type=TypedPath(to_read=False))
@json_option
def backup(app: Context, file: str, as_json: bool) -> None:
    """Copy the whole campaign, secrets and seed too, to a new file or a database."""
    campaign = app.campaign()
    destination = _draft_for(app.deferred, file) if app.deferred else file
    with app.progress("Copying") as progress:
        entry_count = campaign.backup(destination, progress)
    app.note_committed(f"{locate(file)} is written")
    if as_json:
        app.screen.json({"file": str(locate(file)), "entries": entry_count})
    else:
        app.screen.say(
            f"Copied {counted(entry_count, 'entry', 'entries')} to {locate(file)}. "
            "It holds the GM's secrets and seed."
        )
        warn_if_default_is_unclear(app, file)


def _draft_for(deferred: DeferredFiles, location: str) -> Path:
    """Return the temporary file that holds a script's backup until the script has succeeded."""
    locate(location).require_free()
    # A backup to a database waits in a local file too, and is uploaded at the end.
    path = Path(f".{len(deferred.uploads)}.upload" if is_url(location) else location)
    # An earlier line of the script may have written a file of this name.
    locate(deferred.files.current(path)).require_free()
    if is_url(location):
        deferred.uploads.append((path, location))
    return deferred.files.name(path, replace=False)
