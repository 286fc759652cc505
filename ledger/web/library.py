"""The library's page, where the GM looks things up and adds files."""

from collections import Counter

from ledger.campaign import Campaign
from ledger.web import templating
from ledger.web.links import Seat
from ledger.wording import library as wording
from projections.library import listings

MOST_SHOWN = 60


def library(view: Campaign, seat: Seat, find: str) -> str:
    has_one = bool(view.game.shelves)
    found = listings(view, find=find) if has_one else []
    return templating.render(
        "library.html",
        seat=seat,
        name=view.history().table().campaign,
        game=view.game,
        find=find,
        counted=wording.counts(Counter(each.kind for each in found)),
        found=found[:MOST_SHOWN],
        more=len(found[MOST_SHOWN:]),
        say=wording,
    )
