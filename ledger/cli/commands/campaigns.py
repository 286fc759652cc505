"""`ledger campaigns` lists the campaigns in a folder or a database."""

from pathlib import Path

import click

from ledger.campaign import Campaign
from ledger.cli import default_campaign
from ledger.cli.context import Context
from ledger.cli.options import command, json_option
from ledger.core.text import quoted


@command("campaigns", "-c postgresql://gm@localhost/club campaigns")
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@json_option
def campaigns(app: Context, place: str | None, as_json: bool) -> None:
    """List the campaigns in a database, or in a folder."""
    names = Campaign.list_beside(place or app.chosen or ".")
    if as_json:
        app.screen.json({"campaigns": names})
    elif names:
        for name in names:
            app.screen.say(name)
    else:
        app.screen.say("There are none.")


def warn_if_default_is_unclear(app: Context, new_location: str) -> None:
    """Warn the user if a new file means that later commands in this folder will need `-c`."""
    if app.chosen or Path(new_location).suffix != ".ledger":
        return
    if len(default_campaign.candidates()) > 1:
        app.screen.say(
            "This folder now has several campaigns, so choose one with -c, "
            f"as in -c {quoted(new_location)}",
            "yellow",
        )
