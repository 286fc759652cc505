"""Renders the Library page, where the GM looks things up and adds files."""

from collections import Counter

from ledger.campaign import Campaign
from ledger.reports import library as wording
from ledger.web import templating
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.library import listings

MAX_LISTINGS = 60


def render(view: Campaign, seat: Seat, find: str) -> str:
    game = view.game
    matches = listings(view, find=find) if game.shelves else []
    shown = [wording.in_words(game, listing) for listing in matches[:MAX_LISTINGS]]
    return templating.render(
        "library.html",
        seat=seat,
        name=view.history().table().campaign,
        game=game,
        find=find,
        counts=wording.counts(game, Counter(listing.kind for listing in matches)),
        listings=[(listing, draw(wording.body(listing), seat)) for listing in shown],
        not_shown_count=len(matches) - len(shown),
    )
