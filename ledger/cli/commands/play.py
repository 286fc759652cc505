"""`ledger play` runs a file of commands, using `ledger.cli.script`."""

from pathlib import Path

import click

from ledger.cli.beginnings import Beginning, begin
from ledger.cli.commands.new import beginning_of, destination, new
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
            new_line = _parse_new(app, words[1:])
            creation, setups = beginning_of(app, new_line)
        name = new_line.params["name"]
        with destination(app, name, dry_run) as location, script.reporting_line(line_number):
            return range(1, begin(app, location, Beginning(creation, [*setups, script])) + 1)


def _parse_new(app: Context, arguments: list[str]) -> click.Context:
    """Parse the words after a script's `new`."""
    try:
        new_line = new.make_context("new", arguments, obj=app)
    except click.UsageError as error:
        raise as_refusal(error) from None
    options = new_line.params
    if options["export"] or options["dry_run"] or options["as_json"]:
        raise Refusal(
            "a script's `new` takes no --from, --dry-run or --json.",
            "Run ledger new --from first, or give the option to ledger play.",
        )
    return new_line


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
