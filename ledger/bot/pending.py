"""Turns what play is waiting for into the channel's buttons.

Nothing is stored about a button. Its id identifies its command, which is looked up again among the
current buttons when someone presses it.
"""

from collections import Counter
from typing import NamedTuple

from ledger.bot.binding import MemberSeat
from ledger.campaign import Campaign, History
from ledger.core.envelope import digest
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import tag_of
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import draft_of
from ledger.kit.inputs import Input, inputs
from ledger.mechanics.panel import Offer
from projections.offers import Offers
from projections.pending import Pending, pending

# Discord allows 100 characters for a button's id, so the hashes in it are shortened.
IDENTITY_DIGITS = 16
COMMAND_DIGITS = 12


class PendingButton(NamedTuple):
    """One button in the channel."""

    key: str  # This identifies the button's owner and its command.
    owner: str | None  # The character whose player may press it, or None for the GM.
    label: str
    suggest: Suggest
    questions: tuple[Input, ...] = ()  # What to ask in a form first. Only `pressed` fills this in.


def pending_buttons(history: History) -> list[PendingButton]:
    """Return the buttons. Pass the players' history, because the whole channel sees them."""
    table = history.table()
    offers = [(item, offer) for item in pending(Offers(history, table)) for offer in item.offers]
    label_counts = Counter(_label(item, offer) for item, offer in offers)
    buttons: dict[str, PendingButton] = {}
    for item, offer in offers:
        label = _label(item, offer)
        # Discord has no headings over buttons, so those that look alike each say what they are for.
        if label_counts[label] > 1:
            label += f" ({item.text})"
        identity = "gm"
        if item.owner:
            # A button can outlast its campaign file, and in another copy the same name or entry
            # number may belong to another character. So the key uses the `identity` of the entry
            # that added the character, which cannot belong to anyone else.
            joined = table.characters[item.owner].joined
            identity = history.entry(joined).identity[:IDENTITY_DIGITS]
        key = f"{identity}:{_fingerprint(offer.suggest)}"
        buttons[key] = PendingButton(key, item.owner, label, offer.suggest)
    return list(buttons.values())


def pressed(campaign: Campaign, seat: MemberSeat, key: str) -> PendingButton:
    """Return the button that a member pressed, if it is theirs to press, with its questions."""
    history = campaign.for_players().history()
    due = next((due for due in pending_buttons(history) if due.key == key), None)
    if due is None:
        raise Refusal("play is no longer waiting for that.")
    table = history.table()
    player = seat.binding.player_of(table.characters[due.owner].joined) if due.owner else None
    # The GM presses for a character that nobody plays.
    if seat.member != (player or seat.binding.gm):
        raise Refusal("that button is someone else's.")
    draft = draft_of(due.suggest)
    form = inputs(history.game, table, verb_of(due.suggest.command), draft, due.owner)
    questions = [question for question in form if question.required or question.name in draft.ask]
    return due._replace(questions=tuple(questions))


def _label(item: Pending, offer: Offer) -> str:
    label = f"{item.owner or 'GM'}: {offer.label}"
    return f"{label} #{item.request.entry}" if item.request else label


def _fingerprint(suggest: Suggest) -> str:
    """Return a hash of a command, its values, and the names of the fields that it asks for."""
    given = suggest.given
    asked = sorted(suggest.fields.keys() - given.keys())
    description = f"{tag_of(suggest.command)} {sorted(given.items())} {asked}"
    return digest(description.encode())[:COMMAND_DIGITS]
