"""`disputes`."""

from ledger.cli.context import Context
from ledger.cli.options import command, reads
from ledger.cli.render.answers import INDENT
from ledger.reports import audit as wording
from projections.disputes import disputes


@command("disputes", "disputes")
@reads
def list_disputes(app: Context, as_json: bool, players: bool) -> None:
    """List the disputes, open ones first."""
    found, screen = disputes(app.campaign(players)), app.screen
    if as_json:
        return screen.json({"disputes": list(map(wording.objection_as_json, found))})
    for each in found:
        screen.say(each.about, lead=(f"#{each.entry} ", "cyan"))
        screen.say(wording.objection(each), "yellow" if each.open else "", indent=INDENT)
    if found and found[0].open:
        screen.say(f"See ledger audit {found[0].entry}. Then uphold, strike or correct it.", "dim")
    elif not found:
        screen.say("Nothing has been disputed.")
    return None
