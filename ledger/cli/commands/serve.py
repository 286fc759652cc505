"""`serve`."""

import io
from contextlib import redirect_stdout
from functools import partial

import click

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.main import invoke
from ledger.cli.options import command
from ledger.cli.screen import Screen, padded
from ledger.cli.tools import PAGE
from ledger.core.commands import Reseal
from ledger.kit.split import split

PORT = 8420


def run_for_gm(campaign: Campaign, line: str, retry_id: str) -> str:
    """Run a line from the GM's page as the shell would, and return what it prints."""
    words, output, app = split(line), io.StringIO(), Context()
    app.opened, app.screen, app.retry_id, app.within = campaign, Screen(output), retry_id, PAGE
    with redirect_stdout(output):
        invoke(app, words)
    return output.getvalue()


@command("serve", "serve\nserve --host 0.0.0.0\nserve --renew mira")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="0.0.0.0 opens it to the room; by default, this machine only.",
)
@click.option(
    "--port",
    default=PORT,
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"{PORT} by default; 0 picks a free one.",
)
@click.option(
    "--name",
    "names",
    multiple=True,
    metavar="HOST",
    help="Another host name that it is reached by. Repeatable.",
)
@click.option(
    "--renew",
    multiple=True,
    metavar="WHO",
    help="Replace a link: a character's, gm, watch or all. Repeatable.",
)
def serve(
    app: Context, host: str, port: int, names: tuple[str, ...], renew: tuple[str, ...]
) -> None:
    """Show the live table in a browser, with a link for each player."""
    import segno

    from ledger.web import links, server

    campaign, screen = app.campaign(), app.screen
    listener = server.listen(host, port)
    for who in renew:
        links.renew(campaign, who)
    if campaign.next_draw() is None:
        # A player's phone can only name a draw that was sealed beforehand.
        screen.say(
            f"#{campaign.do(Reseal(), by=app.by).entry.n} This copy had no seal of its own, "
            "so it was sealed afresh. Ask a player for a new cut, from their own page."
        )
    seats = links.seats(campaign)
    width = max(len(seat.name) for seat in seats.values())
    for token, seat in seats.items():
        screen.say(f"{padded(seat.name, width)}  {listener.address}/t/{token}/", wrap=False)
    if listener.is_open:
        watch = next(token for token, seat in seats.items() if seat.key == links.WATCH)
        screen.say("To watch, scan this. The GM's page has a code for each character.")
        segno.make(f"{listener.address}/t/{watch}/").terminal(screen.stream, compact=True, border=2)
    else:
        screen.say(
            "Only this machine can open these. For phones in the room: --host 0.0.0.0", "dim"
        )

    def ready() -> None:
        screen.say("Keep the GM's link to yourself. Ctrl-C stops.", "dim")
        screen.stream.flush()

    server.run(listener, partial(Campaign.open, app.location()), run_for_gm, names, ready)
