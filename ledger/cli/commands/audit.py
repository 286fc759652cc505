"""`audit`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.audit import show_audit
from ledger.wording import audit as wording
from projections.audit import audit


@command("audit", "audit 41")
@click.argument("number", metavar="N", type=NUMBER)
@reads
def audit_entry(app: Context, number: int, as_json: bool, players: bool) -> None:
    """Show all about one entry: its dice, its rule, and what is proved."""
    found = audit(app.campaign(players), number)
    if as_json:
        app.screen.json(wording.as_json(found))
    else:
        show_audit(app.screen, found)
