"""`play` and `demo`."""

from importlib.resources import files
from pathlib import Path

import click

from ledger import games
from ledger.campaign import Campaign
from ledger.cli import script
from ledger.cli.commands.copies import warn_of_several
from ledger.cli.commands.start import GAME, creation, destination, new
from ledger.cli.context import Context
from ledger.cli.options import ENCODING, as_json, command, dry_run
from ledger.cli.render.answers import show_owed
from ledger.core.refusals import Refusal
from ledger.core.text import counted, quoted, span
from ledger.engine.index import RESEALS
from ledger.mechanics.names import match
from ledger.store import locate
from projections.answer import RECUT


def _play(
    app: Context, lines: script.Script, *, verbose: bool = False, dry_run: bool = False
) -> range:
    """Play a script, into a new campaign if it starts with `new`."""
    number, words = lines.first()
    with script.holding_back(app, lines, verbose=verbose, dry_run=dry_run):
        if words[0].lower() != "new":
            return script.play(app, lines, dry_run=dry_run)
        lines.skip(number)
        with lines.blamed(number):
            given = new.make_context("new", words[1:], obj=app).params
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
    made = _play(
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
        and any(entry.draw for entry in app.campaign().reader.listed(RESEALS) if entry.n in made)
    ):
        show_owed(app.screen, RECUT)


@command("demo", "demo\ndemo --game jackrealms")
@GAME
@as_json
def demo(app: Context, game: str, as_json: bool) -> None:
    """Make a small made-up campaign, and replay its last session."""
    from ledger.cli.commands.story import show_story
    from projections.replay import replay

    source = (
        files("ledger_demos")
        .joinpath(f"{match(game, games.GAMES, 'game')}.play")
        .read_text("utf-8")
    )
    lines = script.Script("the demo", source, silent=True)
    location = app.location_for(lines.first()[1][1])
    if locate(location).exists():
        raise Refusal(
            f"{locate(location)} exists already, and a campaign is never written over a file.",
            f"ledger -c {quoted(str(locate(location)))} replay tells it again; "
            "-c NEW.ledger demo makes another.",
        )
    made = _play(app, lines)
    if as_json:
        return app.screen.json({"file": str(locate(location)), "entries": len(made)})
    with Campaign.open(location) as campaign:
        show_story(app.screen, campaign, replay(campaign))
    app.screen.say()
    app.screen.say(f"This made-up campaign is now in {locate(location)}. Try:", "bold")
    for line in source.splitlines():
        if line.startswith("# Try: "):
            app.screen.say(f"ledger {line.removeprefix('# Try: ')}", indent=2)
    return warn_of_several(app, location)
