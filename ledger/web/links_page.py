"""Renders the Links page, where the GM invites players, and copies or renews each seat's link."""

from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from ledger.campaign import Campaign
from ledger.web import links, templating
from ledger.web.links import Seat


def render(campaign: Campaign, seat: Seat, base_url: str) -> str:
    urls = {owner: f"{base_url}/t/{token}/" for token, owner in links.seats(campaign).items()}
    return templating.render(
        "links.html",
        seat=seat,
        name=campaign.state().campaign,
        urls=urls,
        can_invite="add" in campaign.game.commands,
        qr_codes={owner: _qr_code(url) for owner, url in urls.items()},
        is_loopback=urlsplit(base_url).netloc.startswith(("127.", "[::1]", "localhost")),
    )


def _qr_code(url: str) -> Markup:
    return Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3))
