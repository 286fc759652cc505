"""`export`."""

from pathlib import Path

import click

from ledger.campaign import LIBRARY
from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.core.text import numbered
from ledger.exports import export


@command("export", "export recap.md --session 3\nexport recap.html\nexport players.jsonl")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--session", type=NUMBER, help="Only this session. A .jsonl runs from #1 to its end.")
@click.option("--gm", is_flag=True, help="Include the GM's secrets.")
@click.option(
    "--full/--brief",
    default=None,
    help="A recap with every entry, as a .html has, or by scenes alone, as a .md is.",
)
@click.option("--force", is_flag=True, help="Replace a file that was edited, or that holds more.")
@click.option(
    "--with-withdrawn",
    is_flag=True,
    help="Write a players' .jsonl even if it holds words that were taken back.",
)
@reads
def write_out(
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
        withdrawn = export(
            app.campaign(players),
            file,
            session=session,
            gm=gm,
            full=full,
            force=force,
            with_withdrawn=with_withdrawn,
            progress=progress,
            drafts=app.pending.files if app.pending else None,
        )
    app.did(f"{file} is written")
    if as_json:
        return app.screen.json({"file": str(file), "secrets": gm, "withdrawn": withdrawn})
    secrets = "with the GM's secrets: keep it from the players" if gm else "without secrets"
    app.screen.say(f"Wrote {file}, {secrets}.")
    if gm and file.suffix.lower() == ".jsonl" and app.campaign().kept(LIBRARY):
        app.screen.say("It leaves out the library. A copy from ledger backup has that too.")
    if withdrawn:
        app.screen.say(
            f"It still holds the words of {numbered(withdrawn)}, which were public before they "
            "were taken back. A .md or .html recap leaves those out.",
            "yellow",
        )
    return None
