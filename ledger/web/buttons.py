"""Makes the page's buttons.

A button holds its whole command, as a `Tap`, so the server keeps nothing about it. When the browser
sends the command back, it is checked against the sender's seat (their role). An `Offer` is a
command that the game proposes as a button.
"""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from ledger.core.commands import Approve, Decline, Reveal, Rewind, Ruling, Uphold
from ledger.core.hints import Suggest
from ledger.core.usage import PLAYERS
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import verb_of
from ledger.kit.command_line import given_fields
from ledger.kit.fields import is_notation
from ledger.kit.forms import draft_of_offer, to_form
from ledger.mechanics.panel import Offer
from ledger.web import forms
from ledger.web.forms import Tap
from projections.offers import offers_for

# These commands are rulings or publish a secret, so their forms show a dry run first.
PREVIEWED = (Ruling, Rewind, Reveal, Uphold, Approve, Decline)


class Button(NamedTuple):
    label: str
    detail: str
    tap: str  # A `Tap`, as JSON.
    asks: bool  # The button opens a form, and does not act at once.
    has_options: bool  # It acts at once, so real dice or options need a second button.
    chosen: bool | None = None  # As in `Offer`.
    symbol: str = ""
    is_disabled: bool = False


def button(offer: Offer) -> Button:
    verb = verb_of(offer.suggest.command)
    offered = tap(offer)
    is_grave = forms.is_grave(verb) or issubclass(verb.command, PREVIEWED)
    is_incomplete = any(
        field.must_be_given and field.name not in offered.values for field in verb.required
    )
    asks = bool(offer.asks or offered.ask or offered.about or is_incomplete or is_grave)
    # A grave command is too serious for a player to undo. Its detail is a warning that is too long
    # for a button, so its form shows the warning instead.
    detail = "" if is_grave else offer.lacking or offer.detail
    has_options = bool((verb.usage.rolls and offer.rolls) or offer.more) and not asks
    return Button(
        offer.label,
        detail,
        _as_json(offered),
        asks,
        has_options,
        offer.chosen,
        offer.symbol,
        bool(offer.lacking),
    )


def tap(offer: Offer) -> Tap:
    """Return the data that an offer's button holds."""
    title = offer.label
    # On a sheet, a trait's name is enough of a label. Its form has to say that it is a roll.
    verb = verb_of(offer.suggest.command)
    is_one_of_a_kind = verb.name == offer.group.lower() and verb.name not in offer.label.lower()
    if offer.place == "roll" and offer.card and is_one_of_a_kind:
        title = f"{offer.group}: {offer.label}"
    amount = verb.fields.get("amount")
    takes_an_amount = amount is not None and (amount.kind == "number" or is_notation(amount))
    is_on_boxes = offer.place in ("up", "down") and bool(offer.reading)
    return Tap(
        verb.tag,
        about=offer.about,
        counts=is_on_boxes and takes_an_amount and offer.suggest.fields.get("amount") in (None, 1),
        title=title,
        detail=offer.detail,
        **msgspec.structs.asdict(draft_of_offer(offer)),
    )


def opening_form(label: str, form: Tap) -> Button:
    """Return a button that opens a form."""
    return Button(label, "", _as_json(form), asks=True, has_options=False)


def correcting(entry: int, command: Command) -> Button:
    """Return a button that opens the form of an entry's command, filled in as it was given."""
    verb = verb_of(type(command))
    filled = to_form(verb, given_fields(command))
    form = Tap(verb.tag, filled=filled, title=f"Correct #{entry}", corrects=entry)
    return opening_form("Correct", form)


def suggested(suggests: Iterable[Suggest], *, gm: bool) -> list[Button]:
    """Return buttons for the suggested commands that the GM, or else a player, may give."""
    return [
        button(offer)
        for offer in offers_for(suggests)
        if gm or offer.suggest.command.usage.by == PLAYERS
    ]


def _as_json(form: Tap) -> str:
    return msgspec.json.encode(form).decode()
