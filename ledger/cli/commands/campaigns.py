"""`campaigns`."""

from pathlib import Path

import click

from ledger.campaign import Campaign
from ledger.cli import default_campaign
from ledger.cli.context import Context
from ledger.cli.options import as_json, command
from ledger.core.text import quoted


@command("campaigns", "-c postgresql://gm@localhost/club campaigns")
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@as_json
def campaigns(app: Context, place: str | None, as_json: bool) -> None:
    """List the campaigns in a database, or in a folder."""
    names = Campaign.list_beside(place or app.chosen or ".")
    if as_json:
        app.screen.json({"campaigns": names})
        return
    for name in names or ["There are none."]:
        app.screen.say(name)


def warn_of_several(app: Context, location: str) -> None:
    if (
        not app.chosen
        and Path(location).suffix == ".ledger"
        and len(default_campaign.candidates()) > 1
    ):
        app.screen.say(
            "This folder now has several campaigns, so choose one with -c, "
            f"as in -c {quoted(location)}",
            "yellow",
        )
