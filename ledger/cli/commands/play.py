"""`play`."""

from pathlib import Path

import click

from ledger.campaign import Campaign
from ledger.cli import script
from ledger.cli.commands.new import creation, destination, new
from ledger.cli.context import Context
from ledger.cli.dispatch import as_refusal
from ledger.cli.options import ENCODING, as_json, command, dry_run
from ledger.cli.render import draw
from ledger.core.refusals import Refusal
from ledger.core.text import counted, span
from ledger.reports.answer import waiting_for
from projections.answer import RECUT


def play_script(
    app: Context, lines: script.Script, *, verbose: bool = False, dry_run: bool = False
) -> range:
    """Play a script, into a new campaign if it starts with `new`."""
    number, words = lines.first()
    with script.holding_back(app, lines, verbose=verbose, dry_run=dry_run):
        if words[0].lower() != "new":
            return script.play(app, lines, dry_run=dry_run)
        lines.skip(number)
        with lines.blamed(number):
            try:
                given = new.make_context("new", words[1:], obj=app).params
            except click.UsageError as error:
                raise as_refusal(error) from None
            if given["export"] or given["dry_run"] or given["as_json"]:
                raise Refusal(
                    "a script's `new` takes no --from, --dry-run or --json.",
                    "Run ledger new --from first, or give the option to ledger play.",
                )
        with destination(app, given["name"], dry_run) as location:
            app.close()
            try:
                with (
                    lines.blamed(number),
                    Campaign.drafted(location, creation(app, **given)) as app.opened,
                ):
                    return range(1, script.play(app, lines).stop)
            finally:
                app.opened = None


@command("play", "play first-night.play")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--verbose", "-v", is_flag=True, help="Print the answer to every line.")
@ENCODING
@dry_run
@as_json
def play(
    app: Context, file: Path, verbose: bool, encoding: str | None, dry_run: bool, as_json: bool
) -> None:
    """Run a file of commands, one a line: all of them, or none.

    A # starts a comment, and the file may start with `new`. Each line is its own entry and its
    own step to undo.
    """
    if verbose and as_json:
        raise click.UsageError("--json gives one answer for the whole file, so it takes no -v.")
    made = play_script(
        app, script.Script.read(file, encoding, silent=as_json), verbose=verbose, dry_run=dry_run
    )
    if as_json:
        app.screen.json(
            {
                "entries": len(made),
                "first": made[0] if made else None,
                "last": made[-1] if made else None,
                "dry_run": dry_run,
            }
        )
        return
    numbers = f", {span(made[0], made[-1])}" if made else ""
    app.screen.say(
        ("Dry run: nothing was written. " if dry_run else "")
        + f"Played {file}: {counted(len(made), 'entry', 'entries')}{numbers}."
    )
    if dry_run:
        app.screen.say(
            "Any dice that it rolled were made up. A dry run never shows what is sealed.", "dim"
        )
    elif (
        made
        and made[0] > 1
        and any(entry.draw for entry in app.campaign().history().reseals() if entry.n in made)
    ):
        draw(app.screen, waiting_for([RECUT]))
