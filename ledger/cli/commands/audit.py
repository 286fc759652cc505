"""`audit` and `disputes`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.answers import INDENT
from ledger.cli.render.audit import objection, show_audit
from projections.audit import audit
from projections.disputes import disputes


@command("audit", "audit 41")
@click.argument("number", metavar="N", type=NUMBER)
@reads
def audit_entry(app: Context, number: int, as_json: bool, players: bool) -> None:
    """Show all about one entry: its dice, its rule, and what is proved."""
    found = audit(app.campaign(players), number)
    if as_json:
        app.screen.json(found.facts)
    else:
        show_audit(app.screen, found)


@command("disputes", "disputes")
@reads
def list_disputes(app: Context, as_json: bool, players: bool) -> None:
    """List the disputes, open ones first."""
    found, screen = disputes(app.campaign(players)), app.screen
    if as_json:
        return screen.json({"disputes": found})
    for each in found:
        screen.say(each.about, lead=(f"#{each.entry} ", "cyan"))
        screen.say(objection(each), "yellow" if each.open else "", indent=INDENT)
    if found and found[0].open:
        screen.say(f"See ledger audit {found[0].entry}. Then uphold, strike or correct it.", "dim")
    elif not found:
        screen.say("Nothing has been disputed.")
    return None
