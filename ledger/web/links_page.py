"""Renders the Links page, where the GM invites players, and copies or renews each seat's link."""

from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from ledger.campaign import Campaign
from ledger.web import links, templating
from ledger.web.links import Seat
from ledger.web.listeners import ServerAddress


def render(campaign: Campaign, seat: Seat, address: ServerAddress) -> str:
    urls = {owner: links.url(address.url, token) for token, owner in links.seats(campaign).items()}
    return templating.render(
        "links.html",
        seat=seat,
        name=campaign.state().campaign,
        urls=urls,
        can_invite="add" in campaign.game.commands,
        qr_codes={owner: qr_code(url) for owner, url in urls.items()},
        has_home_page=address.has_home_page,
        is_loopback=urlsplit(address.url).netloc.startswith(("127.", "[::1]", "localhost")),
    )


def qr_code(url: str) -> Markup:
    return Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3))
