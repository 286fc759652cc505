"""`ledger serve` starts the web server, which is in `ledger.web`, and prints the links to it.

`ledger --help` imports this module, so the web libraries are imported only inside functions.

A link is a secret URL that grants one seat: the GM's, one character's, or the watchers'.
"""

from contextlib import ExitStack, closing, suppress
from functools import partial

import click

from ledger.campaign import Campaign
from ledger.cli.beginnings import begin_for_a_page
from ledger.cli.browser import open_in_browser
from ledger.cli.context import Context
from ledger.cli.options import command
from ledger.cli.screen import OutputError, Screen, padded
from ledger.cli.typed_paths import with_home
from ledger.core.refusals import BadUsage
from ledger.core.text import counted

DEFAULT_PORT = 8420
WIDEST_NAME_COLUMN = 30


@command(
    "serve",
    "serve",
    "serve --open",
    "serve --host 0.0.0.0",
    "serve --renew mira",
    "serve --all --public-url https://table.example",
)
@click.argument("place", metavar="[URL|FOLDER]", required=False)
@click.option(
    "--all", "all_campaigns", is_flag=True, help="Every campaign in a folder or a database."
)
@click.option("--public-url", metavar="URL", help="The address that players use, behind a proxy.")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="0.0.0.0 lets other devices on the network connect. By default, only this machine can.",
)
@click.option(
    "--port",
    default=DEFAULT_PORT,
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"{DEFAULT_PORT} by default; 0 picks a free one.",
)
@click.option(
    "--name",
    "host_names",
    multiple=True,
    metavar="HOST",
    help="Another host name that browsers use for it. Repeatable.",
)
@click.option(
    "--renew",
    multiple=True,
    metavar="WHO",
    help="Replace a link. WHO is a character, gm, watch or all. Repeatable.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the GM's page in your browser.")
def serve(
    app: Context,
    place: str | None,
    all_campaigns: bool,
    public_url: str | None,
    host: str,
    port: int,
    host_names: tuple[str, ...],
    renew: tuple[str, ...],
    open_browser: bool,
) -> None:
    """Show the live table in a browser, with a link for each player.

    In a folder with no campaign, it shows a page that creates one.
    """
    from ledger.hosting import CampaignPool
    from ledger.web import listeners, server
    from ledger.web.link_index import LinkIndex
    from ledger.web.proxy import PublicUrl

    _require_compatible_options(place, all_campaigns, renew, open_browser)
    proxy_url = None if public_url is None else PublicUrl.read(public_url)
    has_no_campaign = not (all_campaigns or renew or app.chosen or Campaign.list_beside("."))
    if not (all_campaigns or has_no_campaign):
        # If the campaign cannot be opened, say so before taking the port.
        app.campaign()
    screen = app.screen
    listener = listeners.listen(host, port)
    address = str(proxy_url or listener.address)

    # The server calls the four functions below, as it reaches each stage.

    def on_first_page_ready(token: str) -> None:
        _print_link(screen, "GM", address, token)
        screen.say(
            "There is no campaign here yet. Open that link to make one. Ctrl-C stops.", "dim"
        )
        screen.stream.flush()
        if open_browser:
            open_in_browser(_link(address, token))

    def open_tables() -> server.Tables:
        location = (
            (with_home(place or "") or app.chosen or ".") if all_campaigns else app.location()
        )
        pool = stack.enter_context(closing(CampaignPool(location, whole=all_campaigns)))
        if not all_campaigns:
            _prepare_campaign(app, renew)
            _print_all_links(app, address, with_qr_code=listener.is_open or bool(proxy_url))
        longest_name = max(map(len, pool.names()), default=0)
        name_width = min(longest_name, WIDEST_NAME_COLUMN)
        directory = LinkIndex(pool, partial(on_campaign_found, name_width))
        directory.survey()
        return server.Tables(directory, partial(on_tables_ready, directory))

    def on_campaign_found(name_width: int, name: str, gm_token: str) -> None:
        label = padded(name, name_width) if all_campaigns else "GM"
        # The server keeps running even if its terminal has been closed.
        with suppress(OutputError, OSError):
            _print_link(screen, label, address, gm_token)
            screen.stream.flush()

    def on_tables_ready(directory: LinkIndex) -> None:
        if open_browser and not has_no_campaign:
            open_in_browser(_link(address, _gm_token(app.campaign())))
        app.release_file()
        if proxy_url:
            screen.say(f"The proxy has to pass its requests on to {listener.address}", "dim")
        elif not listener.is_open:
            screen.say(
                "Only this machine can open these. For phones in the room: --host 0.0.0.0", "dim"
            )
        if all_campaigns:
            screen.say(f"Serving {counted(len(directory), 'campaign')}, and any new one.", "dim")
            screen.say("Give each GM only their own link. Ctrl-C stops.", "dim")
        else:
            screen.say("Keep the GM's link to yourself. Ctrl-C stops.", "dim")
        screen.stream.flush()

    first_page = None
    if has_no_campaign:
        first_page = server.FirstPage(partial(_create_campaign, app), on_first_page_ready)
    with ExitStack() as stack:
        stack.enter_context(listener.socket)
        server.run(listener, host_names, proxy_url, open_tables, first_page)


def _require_compatible_options(
    place: str | None, all_campaigns: bool, renew: tuple[str, ...], open_browser: bool
) -> None:
    if place and not all_campaigns:
        raise BadUsage("a folder or a database goes with --all.", "For one campaign, use -c.")
    if renew and all_campaigns:
        raise BadUsage(
            "--renew is for one campaign, so it does not go with --all.",
            "Its GM can renew a link on the Links page.",
        )
    if open_browser and all_campaigns:
        raise BadUsage("--open is for one campaign, so it does not go with --all.", "Leave it out.")


def _create_campaign(app: Context, name: str, game: str, setup: str) -> str:
    """Create the campaign that the first page asks for, and return the token of its GM's link."""
    location = app.location_for(name)
    begin_for_a_page(location, name, game, setup)
    app.chosen = location
    with Campaign.open(location) as campaign:
        return _gm_token(campaign)


def _prepare_campaign(app: Context, links_to_renew: tuple[str, ...]) -> None:
    """Replace the links that `--renew` names, and make sure that the dice are sealed."""
    from ledger.hosting.sealing import seal_if_unsealed
    from ledger.web import links

    campaign = app.campaign()
    for who in links_to_renew:
        links.renew(campaign, who)
    if entry := seal_if_unsealed(campaign, app.by):
        app.screen.say(
            f"#{entry} This copy had no seal of its own, so it was sealed afresh. "
            "Ask a player for a new cut, from their own page."
        )


def _print_all_links(app: Context, address: str, *, with_qr_code: bool) -> None:
    """Print the link of every seat at the campaign, and perhaps a QR code for watching."""
    import segno

    from ledger.web import links

    screen = app.screen
    seats = links.seats(app.campaign())
    name_width = max(len(seat.name) for seat in seats.values())
    for token, seat in seats.items():
        _print_link(screen, padded(seat.name, name_width), address, token)
    if with_qr_code:
        watch_token = links.token_for(links.WATCH, seats)
        screen.say("To watch, scan this. The GM's page has a code for each character.")
        segno.make(_link(address, watch_token)).terminal(screen.stream, compact=True, border=2)


def _gm_token(campaign: Campaign) -> str:
    from ledger.web import links

    return links.token_for(links.GM, links.seats(campaign))


def _link(address: str, token: str) -> str:
    from ledger.web import links

    return links.url(address, token)


def _print_link(screen: Screen, label: str, address: str, token: str) -> None:
    screen.say(f"{label}  {_link(address, token)}", wrap=False)
