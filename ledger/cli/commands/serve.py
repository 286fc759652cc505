"""`serve`."""

from contextlib import ExitStack, closing, suppress
from functools import partial

import click

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.cli.screen import OutputError, padded
from ledger.core.commands import Reseal
from ledger.core.refusals import BadUsage
from ledger.core.text import counted

PORT = 8420
EXAMPLES = """serve
serve --open
serve --host 0.0.0.0
serve --renew mira
serve --all --public-url https://table.example"""


@command("serve", EXAMPLES)
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@click.option("--all", "whole", is_flag=True, help="Every campaign in a folder or a database.")
@click.option("--public-url", metavar="URL", help="The address that players use, behind a proxy.")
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
@click.option("--open", "opens", is_flag=True, help="Open the GM's page in your browser.")
def serve(
    app: Context,
    place: str | None,
    whole: bool,
    public_url: str | None,
    host: str,
    port: int,
    names: tuple[str, ...],
    renew: tuple[str, ...],
    opens: bool,
) -> None:
    """Show the live table in a browser, with a link for each player.

    In a folder with no campaign, its first page makes one.
    """
    from ledger.hosting import CampaignPool
    from ledger.web import links, server
    from ledger.web.link_index import Directory
    from ledger.web.proxy import PublicUrl

    if place and not whole:
        raise BadUsage("a folder or a database goes with --all.", "For one campaign, use -c.")
    if renew and whole:
        raise BadUsage(
            "--renew is for one campaign, so it does not go with --all.",
            "Its GM can renew a link on the Links page.",
        )
    if opens and whole:
        raise BadUsage("--open is for one campaign, so it does not go with --all.", "Leave it out.")
    public = None if public_url is None else PublicUrl.read(public_url)
    is_new = not (whole or renew or app.chosen or Campaign.list_beside("."))
    if not (whole or is_new):
        app.campaign()
    screen, listener = app.screen, server.listen(host, port)
    address = str(public or listener.address)

    def open_tables() -> server.Tables:
        location = (place or app.chosen or ".") if whole else app.location()
        club = stack.enter_context(closing(CampaignPool(location, whole=whole)))
        if not whole:
            _set_table(app, renew, address, is_shared=listener.is_open or bool(public))
        width = min(30, max(map(len, club.names()), default=0))
        directory = Directory(club, partial(arrived, width))
        directory.survey()
        return server.Tables(directory, partial(ready, directory))

    def arrived(width: int, name: str, token: str) -> None:
        # A terminal that has gone is no reason to stop serving.
        with suppress(OutputError, OSError):
            label = padded(name, width) if whole else "GM"
            screen.say(f"{label}  {address}/t/{token}/", wrap=False)
            screen.stream.flush()

    def first_page(token: str) -> None:
        screen.say(f"GM  {address}/t/{token}/", wrap=False)
        screen.say(
            "There is no campaign here yet. Open that link to make one. Ctrl-C stops.", "dim"
        )
        screen.stream.flush()
        if opens:
            _open(f"{address}/t/{token}/")

    def ready(directory: Directory) -> None:
        if opens and not is_new:
            _open(f"{address}/t/{next(iter(links.seats(app.campaign())))}/")
        if public:
            screen.say(f"The proxy has to pass its requests on to {listener.address}", "dim")
        elif not listener.is_open:
            screen.say(
                "Only this machine can open these. For phones in the room: --host 0.0.0.0", "dim"
            )
        if whole:
            screen.say(f"Serving {counted(len(directory), 'campaign')}, and any new one.", "dim")
        care = "Give each GM only their own link" if whole else "Keep the GM's link to yourself"
        screen.say(f"{care}. Ctrl-C stops.", "dim")
        screen.stream.flush()

    first = server.FirstPage(partial(_create, app), first_page) if is_new else None
    with ExitStack() as stack:
        stack.enter_context(listener.socket)
        server.run(listener, names, public, open_tables, first)


def _create(app: Context, name: str, game: str) -> str:
    from ledger.web import links

    location = app.location_for(name)
    with Campaign.create(location, name, game=game) as campaign:
        app.chosen = location
        return next(iter(links.seats(campaign)))


def _open(url: str) -> None:
    import threading
    import webbrowser

    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _set_table(app: Context, renew: tuple[str, ...], address: str, *, is_shared: bool) -> None:
    """Ready one campaign, and print all of its links."""
    import segno

    from ledger.web import links

    campaign, screen = app.campaign(), app.screen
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
        screen.say(f"{padded(seat.name, width)}  {address}/t/{token}/", wrap=False)
    if is_shared:
        watch = next(token for token, seat in seats.items() if seat.key == links.WATCH)
        screen.say("To watch, scan this. The GM's page has a code for each character.")
        segno.make(f"{address}/t/{watch}/").terminal(screen.stream, compact=True, border=2)
