"""`ledger play` runs a file of commands, using `ledger.cli.script`."""

from pathlib import Path
from typing import Any

import click

from ledger.campaign import Campaign
from ledger.cli.commands.new import destination, first_submission, new
from ledger.cli.context import Context
from ledger.cli.dispatch import as_refusal
from ledger.cli.options import TypedPath, command, dry_run_option, encoding_option, json_option
from ledger.cli.render import draw
from ledger.cli.script import Script, deferred_output, play
from ledger.core.refusals import Refusal
from ledger.core.text import counted, span
from ledger.reports.answer import waiting_for
from projections.answer import NEEDS_NEW_CUT


@command("play", "play first-night.play")
@click.argument("file", type=TypedPath(to_read=True, path_type=Path, allow_dash=True))
@click.option("--verbose", "-v", is_flag=True, help="Print the answer to every line.")
@encoding_option
@dry_run_option
@json_option
def play_command(
    app: Context, file: Path, verbose: bool, encoding: str | None, dry_run: bool, as_json: bool
) -> None:
    """Run a file of commands, one a line: all of them, or none.

    A # starts a comment, and the file may start with `new`. Each line is its own entry and its
    own step to undo.
    """
    if verbose and as_json:
        raise click.UsageError("--json gives one answer for the whole file, so it takes no -v.")
    script = Script.read(file, encoding, silent=as_json)
    entries = play_script(app, script, verbose=verbose, dry_run=dry_run)
    if as_json:
        app.screen.json(
            {
                "entries": len(entries),
                "first": entries[0] if entries else None,
                "last": entries[-1] if entries else None,
                "dry_run": dry_run,
            }
        )
        return
    message = f"Played {file}: {counted(len(entries), 'entry', 'entries')}"
    if entries:
        message += f", {span(entries[0], entries[-1])}"
    if dry_run:
        app.screen.say(f"Dry run: nothing was written. {message}.")
        app.screen.say(
            "Any dice that it rolled were made up. A dry run never shows what is sealed.", "dim"
        )
    else:
        app.screen.say(f"{message}.")
        if _needs_a_new_cut(app, entries):
            draw(app.screen, waiting_for([NEEDS_NEW_CUT]))


def play_script(
    app: Context, script: Script, *, verbose: bool = False, dry_run: bool = False
) -> range:
    """Play a script, in a new campaign if it starts with `new`. Return the new entries' numbers."""
    line_number, words = script.first()
    with deferred_output(app, script, verbose=verbose, dry_run=dry_run):
        if words[0].lower() != "new":
            return play(app, script, dry_run=dry_run)
        script.skip(line_number)
        with script.reporting_line(line_number):
            options = _parse_new(app, words[1:])
        name = options["name"]
        with destination(app, name, dry_run) as location, script.reporting_line(line_number):
            app.close()
            submission = first_submission(
                app, name, options["game"], options["settings"], options["note"], options["id"]
            )
            # The campaign's file appears only when this block ends without an error.
            with Campaign.drafted(location, submission) as campaign:
                app.opened = campaign
                try:
                    later_entries = play(app, script)
                finally:
                    app.opened = None
            return range(1, later_entries.stop)


def _parse_new(app: Context, arguments: list[str]) -> dict[str, Any]:
    """Parse the words after a script's `new`, and return the values of that command's options."""
    try:
        options = new.make_context("new", arguments, obj=app).params
    except click.UsageError as error:
        raise as_refusal(error) from None
    if options["export"] or options["dry_run"] or options["as_json"]:
        raise Refusal(
            "a script's `new` takes no --from, --dry-run or --json.",
            "Run ledger new --from first, or give the option to ledger play.",
        )
    return options


def _needs_a_new_cut(app: Context, entries: range) -> bool:
    """Return whether a roll in `entries` had to reseal the dice, as happens in a copied file.

    A seal fixes the ledger's dice in advance. After a new seal, a player should cut: add a phrase
    that is mixed into later rolls, so that the GM cannot have picked a lucky seal.
    """
    is_new_campaign = 1 in entries
    if not entries or is_new_campaign:
        return False
    reseals = app.campaign().history().reseals()
    return any(entry.draw and entry.n in entries for entry in reseals)
