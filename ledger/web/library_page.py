"""The library's page, where the GM looks things up and adds files."""

from collections import Counter

from ledger.campaign import Campaign
from ledger.reports import library as wording
from ledger.web import templating
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.library import listings

MOST_SHOWN = 60


def library(view: Campaign, seat: Seat, find: str) -> str:
    game = view.game
    matches = listings(view, find=find) if game.shelves else []
    texts = [wording.in_words(game, listing) for listing in matches[:MOST_SHOWN]]
    return templating.render(
        "library.html",
        seat=seat,
        name=view.history().table().campaign,
        game=game,
        find=find,
        counted=wording.counts(game, Counter(listing.kind for listing in matches)),
        listings=[(text, draw(wording.body(text), seat)) for text in texts],
        more=len(matches[MOST_SHOWN:]),
    )
