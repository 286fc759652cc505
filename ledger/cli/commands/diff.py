"""`diff`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.answers import show_changes
from projections import changes


@command("diff", "diff 12 41")
@click.argument("first", metavar="A", type=NUMBER)
@click.argument("second", metavar="B", type=NUMBER)
@click.option("--corrected", is_flag=True, help="As they now stand, after undos and corrections.")
@reads
def diff(
    app: Context, first: int, second: int, corrected: bool, as_json: bool, players: bool
) -> None:
    """Show what differs between the states after two entries."""
    history = app.campaign(players).history()
    table = history.corrected_table if corrected else history.table
    found = changes.changes(history.game, table(first), table(second))
    if as_json:
        app.screen.json({"from": first, "to": second, "changes": found})
    else:
        app.screen.say(
            f"From #{first} to #{second}" + (":" if found else ", nothing on the table differs.")
        )
        show_changes(app.screen, found)
