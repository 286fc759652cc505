"""`export`, `backup`, `recover` and `campaigns`."""

from pathlib import Path

import click

from ledger.campaign import Campaign
from ledger.cli.context import Context, Pending
from ledger.cli.options import NUMBER, as_json, command, reads
from ledger.core.text import counted, numbered, quoted
from ledger.store import is_url, locate


@command("export", "export recap.html --session 3\nexport players.jsonl")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--session", type=NUMBER, help="Only this session. A .jsonl runs from #1 to its end.")
@click.option("--gm", is_flag=True, help="Include the GM's secrets.")
@click.option("--force", is_flag=True, help="Replace a file that was edited, or that holds more.")
@reads
def export(
    app: Context,
    file: Path,
    session: int | None,
    gm: bool,
    force: bool,
    as_json: bool,
    players: bool,
) -> None:
    """Write the log, the rolls or a recap to a file, without secrets.

    FILE ends in .jsonl (the verifiable log), .csv (rolls), or .md or .html (a recap).
    """
    from ledger.exports import export

    if gm and players:
        raise click.UsageError("--gm and --players ask for opposite things.")
    with app.progress("Exporting") as progress:
        withdrawn = export(
            app.campaign(),
            file,
            session=session,
            gm=gm,
            force=force,
            progress=progress,
            drafts=app.pending.files if app.pending else None,
        )
    app.did(f"{file} is written")
    if as_json:
        return app.screen.json({"file": str(file), "secrets": gm, "withdrawn": withdrawn})
    secrets = "with the GM's secrets: keep it from the players" if gm else "without secrets"
    app.screen.say(f"Wrote {file}, {secrets}.")
    if withdrawn:
        app.screen.say(
            f"It still holds the words of {numbered(withdrawn)}, which were public before they "
            "were taken back. A .md or .html recap leaves those out.",
            "yellow",
        )
    return None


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


def _held_back(pending: Pending, location: str) -> Path:
    """Where a script's backup waits until the script's entries are kept."""
    locate(location).require_free()
    path = Path(f".{len(pending.uploads)}.upload" if is_url(location) else location)
    locate(pending.files.current(path)).require_free()
    if is_url(location):
        pending.uploads.append((path, location))
    return pending.files.name(path, replace=False)


@command("recover", "-c damaged.ledger recover saved.ledger")
@click.argument("file", type=click.Path())
@as_json
def recover(app: Context, file: str, as_json: bool) -> None:
    """Save every entry before the first bad one into a new campaign."""
    count, fault = Campaign.recover(app.location(), file)
    app.did(f"{locate(file)} is written")
    if as_json:
        app.screen.json(
            {"file": str(locate(file)), "entries": count, "fault": fault and fault.cause}
        )
        return
    app.screen.say(
        f"Saved {counted(count, 'entry', 'entries')} to {locate(file)}. The original is untouched."
    )
    app.screen.say(f"It stops there because {fault.cause}" if fault else "No entry was lost.")
    warn_of_several(app, file)


@command("campaigns", "-c postgresql://gm@localhost/club campaigns")
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@as_json
def campaigns(app: Context, place: str | None, as_json: bool) -> None:
    """List the campaigns in a database, or in a folder."""
    names = Campaign.list_beside(place or app.chosen or ".")
    if as_json:
        app.screen.json({"campaigns": names})
        return
    for name in names or ["There are none."]:
        app.screen.say(name)


def warn_of_several(app: Context, location: str) -> None:
    if not app.chosen and len(Campaign.list_beside(".")) > 1 and Path(location).suffix == ".ledger":
        app.screen.say(
            "This folder now has several campaigns, so choose one with -c, "
            f"as in -c {quoted(location)}",
            "yellow",
        )
