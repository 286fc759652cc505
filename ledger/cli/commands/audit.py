"""`audit`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.audit import show_audit
from ledger.core.refusals import Damaged
from ledger.reports import audit as wording
from projections.audit import Altered, judge


@command("audit", "audit 41")
@click.argument("number", metavar="N", type=NUMBER)
@reads
def audit_entry(app: Context, number: int, as_json: bool, players: bool) -> None:
    """Give the verdict on one entry, then its dice, its rule and its proof."""
    found = judge(app.campaign(players), number)
    if as_json:
        app.screen.json(wording.as_json(found))
    else:
        show_audit(app.screen, found)
    if isinstance(found, Altered):
        # A script that checks only the exit code must not pass over this.
        raise Damaged(found.at, found.fault)
