"""`status` and `log`."""

from typing import Any

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, POSITIVE, characters, command, reads


@command("status", "status\nstatus mira --at 41")
@click.argument("name", required=False, shell_complete=characters)
@click.option("--at", type=NUMBER, help="As it stood after this entry.")
@reads
def status(app: Context, name: str | None, at: int | None, as_json: bool, players: bool) -> None:
    """Show the table in one glance, or one character's whole sheet."""
    from ledger.cli.render.status import show_status
    from projections import party

    now = party.status(app.campaign(players), at, name)
    if as_json:
        app.screen.json(now.facts)
    else:
        show_status(app.screen, now, whole=name is not None)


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
def log(app: Context, as_json: bool, players: bool, **sought: Any) -> None:
    """List the entries in force, a line each."""
    from ledger.cli.render.answers import show_line
    from projections.log import Sought, log

    lines = log(app.campaign(players), Sought(**sought))
    if as_json:
        return app.screen.json({"entries": list(lines)})
    told = None
    for told in lines:
        show_line(app.screen, told)
    if told is None:
        app.screen.say("No entry fits.")
    return None
