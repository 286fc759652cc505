"""`ledger export` writes the log, the rolls or a recap to a file, using `ledger.exports`."""

from pathlib import Path

import click

from ledger.campaign import LIBRARY
from ledger.cli.context import Context
from ledger.cli.options import NUMBER, TypedPath, command, json_option, players_option
from ledger.core.text import numbered
from ledger.exports import export


@command("export", "export recap.md --session 3", "export recap.html", "export players.jsonl")
@click.argument("file", type=TypedPath(to_read=False, path_type=Path))
@click.option(
    "--session",
    type=NUMBER,
    help="Only this session. A .jsonl still starts at #1, and stops at the session's end.",
)
@click.option("--gm", is_flag=True, help="Include the GM's secrets.")
@click.option(
    "--full/--brief",
    default=None,
    help="A recap of every entry (the default for .html), or by scenes (the default for .md).",
)
@click.option(
    "--force",
    is_flag=True,
    help="Overwrite the file even if it was edited, or holds more than this export.",
)
@click.option(
    "--with-withdrawn",
    is_flag=True,
    help="Write a players' .jsonl even if it holds words that were taken back.",
)
@json_option
@players_option
def export_command(
    app: Context,
    file: Path,
    session: int | None,
    gm: bool,
    full: bool | None,
    force: bool,
    with_withdrawn: bool,
    as_json: bool,
    players: bool,
) -> None:
    """Write the log, the rolls or a recap to a file, without secrets.

    FILE ends in .jsonl (the verifiable log), .csv (rolls), or .md or .html (a recap).
    """
    if gm and players:
        raise click.UsageError("--gm and --players ask for opposite things.")
    with app.progress("Exporting") as progress:
        withdrawn_entries = export(
            app.campaign(players),
            file,
            session=session,
            gm=gm,
            full=full,
            force=force,
            with_withdrawn=with_withdrawn,
            progress=progress,
            drafts=app.deferred.files if app.deferred else None,
        )
    app.note_committed(f"{file} is written")
    if as_json:
        app.screen.json({"file": str(file), "secrets": gm, "withdrawn": withdrawn_entries})
        return
    if gm:
        app.screen.say(f"Wrote {file}, with the GM's secrets: keep it from the players.")
        if file.suffix.lower() == ".jsonl" and app.campaign().kept(LIBRARY):
            app.screen.say(
                "It leaves out the library. For a copy with that too, use ledger backup."
            )
    else:
        app.screen.say(f"Wrote {file}, without secrets.")
    if withdrawn_entries:
        app.screen.say(
            f"It still holds the words of {numbered(withdrawn_entries)}, which were public before "
            "they were taken back. A .md or .html recap leaves those out.",
            "yellow",
        )
