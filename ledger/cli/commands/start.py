"""`new`, `demo`, `play` and `settings`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from ledger import games
from ledger.campaign import Campaign, Order
from ledger.cli import script
from ledger.cli.app import App
from ledger.cli.commands.copies import warn_of_several
from ledger.cli.options import ENCODING, as_json, command, dry_run, writes
from ledger.cli.verbs import assignments
from ledger.core.commands import FORMAT, Create
from ledger.core.refusals import Refusal
from ledger.core.words import counted, quoted
from ledger.mechanics.names import match
from ledger.mechanics.settings import ChangeSettings
from ledger.store import locate
from projections.party import house_rules
from projections.telling import tell

GAME = click.option(
    "--game", "-g", default=games.DEFAULT, metavar="GAME", help=f"One of {', '.join(games.GAMES)}."
)


@contextmanager
def _destination(app: App, name: str, dry_run: bool) -> Iterator[str]:
    """Where a new campaign goes. A dry run makes it too, somewhere that is then thrown away."""
    if app.script_files is not None:
        raise Refusal("`new` can only be a script's first command.", "Move it up, or take it out.")
    location = app.location_for(name)
    if not dry_run or locate(location).exists():
        yield location
        return
    with tempfile.TemporaryDirectory() as folder:
        yield str(Path(folder, "trial.ledger"))


def _creation(
    app: App,
    name: str,
    game: str,
    settings: tuple[str, ...],
    note: str | None,
    id: str | None,
    **_: Any,
) -> Order:
    return Order(
        Create(name, game, FORMAT, assignments(settings)), note=note or "", by=app.by, id=id or ""
    )


@writes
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
def new(
    app: App, name: str, export: str | None, as_json: bool, dry_run: bool, **given: Any
) -> None:
    """Start a campaign, in a file named after it."""
    if export and (given["settings"] or given["note"]):
        raise click.UsageError(
            "--from keeps the entries as they are, so it takes no --set or --note."
        )
    with _destination(app, name, dry_run) as location:
        if export:
            with (
                app.progress("Verifying") as progress,
                Campaign.restore(location, export, progress) as campaign,
            ):
                count = campaign.entry().n
            said = f"Rebuilt {counted(count, 'entry', 'entries')} from {export}, all verified."
        else:
            with Campaign.drafted(location, _creation(app, name, **given)) as campaign:
                count, said = 1, f"#1 {tell(campaign.book, campaign.entry()).headline}"
    kept = app.location_for(name)
    if as_json:
        app.screen.json(
            {
                "entry": count,
                "file": str(locate(kept)),
                "game": campaign.game.name,
                "dry_run": dry_run,
            }
        )
        return
    app.screen.say("Dry run: nothing was written. " * dry_run + said)
    after = "ledger status" if export else "ledger add --help"
    app.screen.say(
        f"It {'would be' if dry_run else 'is'} kept in {locate(kept)}. Next: {after}", indent=4
    )
    warn_of_several(app, kept)


def _play(app: App, lines: script.Script, *, verbose: bool = False, dry_run: bool = False) -> range:
    """Play a script, into a new campaign if it starts with `new`."""
    if [word.lower() for word in lines.first()[1][:1]] == ["new"] and app.script_files is None:
        number, words = lines.first()
        lines.skip(number)
        with lines.blamed(number):
            given = new.make_context("new", words[1:], obj=app).params
            if given["export"]:
                raise Refusal(
                    "a script cannot start from an export.",
                    "Run ledger new --from first, then play the rest.",
                )
        with _destination(app, given["name"], dry_run) as location:
            app.close()
            try:
                with (
                    lines.blamed(number),
                    Campaign.drafted(location, _creation(app, **given)) as app.opened,
                ):
                    made = script.play(app, lines, verbose=verbose, keep_files=not dry_run)
            finally:
                app.opened = None
        return range(1, made.stop)
    return script.play(app, lines, verbose=verbose, dry_run=dry_run, keep_files=not dry_run)


@command("play", "play first-night.play")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--verbose", "-v", is_flag=True, help="Print the answer to every line.")
@ENCODING
@dry_run
@as_json
def play(
    app: App, file: Path, verbose: bool, encoding: str | None, dry_run: bool, as_json: bool
) -> None:
    """Run a file of commands, one a line: all of them, or none.

    A # starts a comment, and the file may start with `new`. Each line is its own entry and its
    own step to undo.
    """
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
    span = f", #{made[0]} to #{made[-1]}" if made else ""
    app.screen.say(
        "Dry run: nothing was written. " * dry_run
        + f"Played {file}: {counted(len(made), 'entry', 'entries')}{span}."
    )


@command("demo", "demo\ndemo --game jackrealms")
@GAME
@as_json
def demo(app: App, game: str, as_json: bool) -> None:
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
            f"ledger -c {quoted(str(locate(location)))} replay tells it again; -c NEW.ledger demo makes another.",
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


@writes
@command("settings", "settings\nsettings massive-damage=true")
@click.argument("changes", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--players", is_flag=True, hidden=True)
def settings(
    app: App, changes: tuple[str, ...], note: str | None, id: str | None, players: bool, **how: bool
) -> None:
    """Show the house rules, or change them from here on."""
    if changes:
        return app.write(
            Order(ChangeSettings(assignments(changes)), note=note or "", id=id or ""), **how
        )
    rules = house_rules(app.campaign(players))
    if how["as_json"]:
        return app.screen.json({"settings": app.campaign().state().settings, "rules": rules})
    for rule in rules:
        app.screen.say(f"{rule.name}={rule.value}", "bold")
        ours = (
            f" House value: {rule.default} is our default, not the author's." if rule.house else ""
        )
        app.screen.say(rule.help + ours, indent=4)
    return None
