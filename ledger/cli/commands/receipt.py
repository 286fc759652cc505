"""`receipt`."""

from ledger.cli.context import Context
from ledger.cli.options import command, reads


@command("receipt", "receipt")
@reads
def receipt(app: Context, as_json: bool, players: bool) -> None:
    """Print one short line for the group chat, which pins the history so far.

    `verify --receipt`, or the checker page in a browser, holds an export against it.
    """
    line = app.campaign(players).receipt()
    if as_json:
        app.screen.json({"receipt": line})
    else:
        app.screen.say(line)
