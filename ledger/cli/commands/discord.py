"""`discord`."""

import os
from contextlib import closing

import click

from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import counted

VARIABLE = "LEDGER_DISCORD_TOKEN"


@command("discord", "discord\ndiscord --all postgresql://gm@localhost/club")
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@click.option("--all", "whole", is_flag=True, help="Every campaign in a folder or a database.")
@click.option(
    "--owner",
    "owners",
    multiple=True,
    type=click.IntRange(1),
    metavar="ID",
    help="A further Discord user who may bind channels. Repeatable.",
)
def discord(app: Context, place: str | None, whole: bool, owners: tuple[int, ...]) -> None:
    """Play in a Discord channel, through a bot.

    Its token goes in the variable LEDGER_DISCORD_TOKEN.
    """
    from ledger.hosting import CampaignPool

    if place and not whole:
        raise BadUsage("a folder or a database goes with --all.", "For one campaign, use -c.")
    token = os.environ.get(VARIABLE, "").strip().strip("\"'").removeprefix("Bot ")
    if not (token and token.isascii() and token.isprintable()):
        raise Refusal(
            f"{VARIABLE} does not hold a bot's token.",
            "Make an application at https://discord.com/developers/applications, "
            "and copy the token from its Bot page.",
        )
    try:
        from ledger.bot import client
    except ImportError:
        raise Refusal(
            "Discord support is not installed.",
            'Install with the discord extra: pip install ".[discord]" in a clone.',
        ) from None
    if not whole:
        app.campaign()
    location = (place or app.chosen or ".") if whole else app.location()
    with closing(CampaignPool(location, whole=whole)) as club:
        offered = counted(len(club.names()), "campaign")

        def ready(invitation: str) -> None:
            app.screen.say("To add the bot to a server, open this:")
            app.screen.say(invitation, wrap=False)
            app.screen.say(f"It offers {offered}. Type /bind in a channel. Ctrl-C stops.", "dim")
            app.screen.stream.flush()

        client.run(client.Bot(club, owners, ready), token)
