"""`log`."""

from typing import Any

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, POSITIVE, characters, command, reads
from ledger.cli.render.answers import show_line
from projections.log import Sought, log


@command("log", "log --last 10\nlog --who mira --kind roll --session 2")
@click.option("--session", type=NUMBER, help="Only this session.")
@click.option(
    "--who", metavar="NAME", shell_complete=characters, help="Only entries about this person."
)
@click.option("--kind", metavar="KIND", help="Only this command, such as roll, rest or note.")
@click.option("--find", metavar="TEXT", help="Only entries that hold this text.")
@click.option("--last", type=POSITIVE, help="Only the latest N.")
@click.option("--all", "everything", is_flag=True, help="Add the undos and what they undid.")
@reads
def list_entries(app: Context, as_json: bool, players: bool, **sought: Any) -> None:
    """List the entries in force, a line each."""
    lines = log(app.campaign(players), Sought(**sought))
    if as_json:
        return app.screen.json({"entries": list(lines)})
    told = None
    for told in lines:
        show_line(app.screen, told)
    if told is None:
        app.screen.say("No entry fits.")
    return None
