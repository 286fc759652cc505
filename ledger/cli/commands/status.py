"""`status`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, characters, command, reads
from ledger.cli.render.status import show_status
from projections import party


@command("status", "status\nstatus mira --at 41")
@click.argument("name", required=False, shell_complete=characters)
@click.option("--at", type=NUMBER, help="As it stood after this entry.")
@reads
def status(app: Context, name: str | None, at: int | None, as_json: bool, players: bool) -> None:
    """Show the table in one glance, or one character's whole sheet."""
    now = party.status(app.campaign(players), at, name)
    if as_json:
        app.screen.json(now.facts)
    else:
        show_status(app.screen, now, whole=name is not None)
