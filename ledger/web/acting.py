"""A form's request, as a command. The campaign decides whether its seat may give it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ledger.campaign import Campaign, NextDraw, Submission
from ledger.core import limits
from ledger.core.advice import Suggest
from ledger.core.commands import Cut, Undo
from ledger.core.envelope import digest, encode
from ledger.core.refusals import Refusal
from ledger.core.text import visible
from ledger.kit.game import Game
from ledger.kit.lines import Parsed, build
from ledger.mechanics.panel import Offer
from ledger.web import forms
from ledger.web.links import Seat
from ledger.wording.table import in_words
from projections.answer import answer

RetryId = Annotated[str, Meta(min_length=8, max_length=64)]


class Request(Struct, forbid_unknown_fields=True):
    id: RetryId
    action: str
    values: dict[str, list[str]] = {}
    salt: Annotated[str, Meta(max_length=limits.NAME)] = ""
    draw: NextDraw | None = None


def offered(game: Game[Any], table: Any, who: str) -> dict[str, Offer]:
    """By a key that stays the same for as long as it is on offer."""
    offers = (
        *game.offers(table, who),
        Offer("Fair play", "Take back my last step", Suggest(Undo)),
        Offer("Fair play", "Cut the dice", Suggest(Cut, phrase=...)),
    )
    return {digest(encode((each.label, each.suggest.given)))[:12]: each for each in offers}


def act(campaign: Campaign, seat: Seat, request: Request) -> dict[str, Any]:
    # One seat's id can never stand for another's.
    retry_id = f"{seat.key}:{request.id}"
    if entry := campaign.entry_with_id(retry_id):
        done = campaign.recall(entry.n)._replace(repeated=True)
    else:
        submission = Submission.of(_parsed(campaign, seat, request))
        done = campaign.submit(
            submission._replace(id=retry_id, salt=request.salt, draw=request.draw)
        )
    said = answer(campaign, done)
    return {
        "entry": done.entry.n,
        "text": visible(said.told.text),
        "changes": in_words(said.changes),
        # The entry's exact bytes, for the browser to check its draw and salt against.
        "public": campaign.history().public_bytes(done.entry.n).decode(),
        "hash": done.entry.hash,
    }


def _parsed(campaign: Campaign, seat: Seat, request: Request) -> Parsed:
    game, who = campaign.game, seat.character
    offer = offered(game, campaign.history().table(), who).get(request.action) if who else None
    if verb := game.catalogue.verbs.get(request.action):
        offer = forms.whole_form(verb, who)
    if offer is None:
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    verb = forms.verb_of(game, offer.suggest)
    given = forms.words(verb, offer.suggest, request.values)
    return build(game.catalogue, verb, given, campaign, **offer.suggest.given)
