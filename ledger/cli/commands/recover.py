"""`recover`."""

import click

from ledger.campaign import Campaign, locate
from ledger.cli.commands.campaigns import warn_of_several
from ledger.cli.context import Context
from ledger.cli.options import as_json, command
from ledger.core.text import counted


@command("recover", "-c damaged.ledger recover saved.ledger")
@click.argument("file", type=click.Path())
@as_json
def recover(app: Context, file: str, as_json: bool) -> None:
    """Save every entry before the first bad one into a new campaign."""
    count, fault = Campaign.recover(app.location(), file)
    app.did(f"{locate(file)} is written")
    if as_json:
        app.screen.json(
            {"file": str(locate(file)), "entries": count, "fault": fault and fault.cause}
        )
        return
    app.screen.say(
        f"Saved {counted(count, 'entry', 'entries')} to {locate(file)}. The original is untouched."
    )
    app.screen.say(f"It stops there because {fault.cause}" if fault else "No entry was lost.")
    warn_of_several(app, file)
