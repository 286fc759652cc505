"""Adds a file that the GM sent to the library, and answers in the page's terms."""

from pathlib import Path

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.importers.library.collector import SKIP_BAD_HINT
from ledger.library_changes import AddToLibrary
from ledger.web import questions, templating
from ledger.web.library_page import Address
from ledger.web.links import Seat
from ledger.web.render import draw
from projections.library import listings

SKIP_BAD_ON_THE_PAGE = 'Fix it, or tick "Leave out what cannot be read" to add the rest.'


def add(campaign: Campaign, seat: Seat, upload: Path, skip_bad: bool) -> str:
    """Add the upload, which is the only file that the page can read, and return the report."""
    caller = questions.PAGE_CALLER._replace(find_file=lambda _: upload)
    try:
        reply = AddToLibrary((upload.name,), skip_bad=skip_bad).run(campaign, caller)
    except Refusal as refusal:
        # The temporary folder would mean nothing to the GM.
        refusal.cause = refusal.cause.replace(str(upload), upload.name)
        refusal.advice = tuple(
            SKIP_BAD_ON_THE_PAGE if piece == SKIP_BAD_HINT else piece for piece in refusal.advice
        )
        raise
    # A listing that was in the library already keeps the source that it first came from.
    has_listings = bool(listings(campaign, source=upload.name))
    return templating.render(
        "library_upload.html",
        report=draw(list(reply.blocks), seat),
        link=Address().link(source=upload.name) if has_listings else "",
    )
