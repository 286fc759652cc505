"""`ledger discord` starts the Discord bot, which is in `ledger.bot`."""

import os
import sys
from contextlib import closing

import click

from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.cli.typed_paths import with_home
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import counted

TOKEN_VARIABLE = "LEDGER_DISCORD_TOKEN"


@command("discord", "discord", "discord --all postgresql://gm@localhost/club")
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@click.option(
    "--all", "all_campaigns", is_flag=True, help="Every campaign in a folder or a database."
)
@click.option(
    "--owner",
    "owners",
    multiple=True,
    type=click.IntRange(1),
    metavar="ID",
    help="Another Discord user who may bind channels. Repeatable.",
)
def discord(app: Context, place: str | None, all_campaigns: bool, owners: tuple[int, ...]) -> None:
    """Play in a Discord channel, through a bot.

    It asks for the bot's token, unless that is in the environment variable LEDGER_DISCORD_TOKEN.
    """
    from ledger.hosting import CampaignPool

    if place and not all_campaigns:
        raise BadUsage("a folder or a database goes with --all.", "For one campaign, use -c.")
    token = _read_token()
    try:
        from ledger.bot import client
    except ImportError:
        raise Refusal(
            "Discord support is not installed.",
            'Install with the discord extra: pip install ".[discord]" in a clone.',
        ) from None
    if all_campaigns:
        location = with_home(place or "") or app.chosen or "."
    else:
        # If the campaign cannot be opened, say so before connecting to Discord.
        app.campaign()
        app.release_file()
        location = app.location()
    with closing(CampaignPool(location, whole=all_campaigns)) as pool:
        campaigns = counted(len(pool.names()), "campaign")

        def print_invitation(url: str) -> None:
            app.screen.say("To add the bot to a server, open this:")
            app.screen.say(url, wrap=False)
            app.screen.say(f"It offers {campaigns}. Type /bind in a channel. Ctrl-C stops.", "dim")
            app.screen.stream.flush()

        client.run(client.Bot(pool, owners, print_invitation), token)


def _read_token() -> str:
    """Return the bot's token, without any quotes or "Bot " prefix that were pasted with it."""
    token = os.environ.get(TOKEN_VARIABLE, "")
    asks = not token and sys.stdin is not None and sys.stdin.isatty()
    if asks:
        # A hidden prompt works in every shell, and keeps the token out of its history.
        token = click.prompt("Paste the bot's token (it is not shown)", hide_input=True, err=True)
    token = token.strip().strip("\"'").removeprefix("Bot ")
    if not (token and token.isascii() and token.isprintable()):
        raise Refusal(
            "that is not a bot's token."
            if asks
            else f"{TOKEN_VARIABLE} does not hold a bot's token.",
            "Make an application at https://discord.com/developers/applications, "
            "and copy the token from its Bot page.",
        )
    return token
