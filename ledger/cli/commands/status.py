"""`status`."""

import click

from ledger.cli.context import Context
from ledger.cli.draw_table import show_status
from ledger.cli.options import NUMBER, characters, command, reads
from ledger.cli.render.answers import show_changes
from ledger.cli.screen import Screen
from ledger.core.text import numbered
from projections import party


@command("status", "status\nstatus mira --at 41\nstatus --at 41 --corrected")
@click.argument("name", required=False, shell_complete=characters)
@click.option("--at", type=NUMBER, help="As it stood after this entry.")
@click.option(
    "--corrected", is_flag=True, help="With --at: as it now stands, after undos and corrections."
)
@reads
def status(
    app: Context, name: str | None, at: int | None, corrected: bool, as_json: bool, players: bool
) -> None:
    """Show the table in one glance, or one character's whole sheet."""
    now = party.status(app.campaign(players), at, name, corrected=corrected)
    if as_json:
        app.screen.json(now.facts)
    else:
        show_status(app.screen, now, whole=name is not None)
        if now.parting:
            _show_parting(app.screen, now, now.parting)


def _show_parting(screen: Screen, now: party.Status, parting: party.Parting) -> None:
    which, other = (
        ("as it now stands", "Leave out --corrected for the table as it was played.")
        if now.corrected
        else ("as it was played", "Add --corrected for the table as it now stands.")
    )
    screen.say()
    screen.say(f"This is #{now.entry} {which}. Later, {numbered(parting.by)} changed it:", "yellow")
    show_changes(screen, parting.changes)
    screen.say(other, "dim")
