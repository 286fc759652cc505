"""Makes the buttons of an entry's audit. Each ruling says what it does, and whose side it takes."""

from collections.abc import Iterator

import msgspec

from ledger.campaign import Campaign, History
from ledger.core.commands import (
    Bookkeeping,
    Dispute,
    OnRecord,
    Redo,
    Reveal,
    Rewind,
    Strike,
    Travel,
    Undo,
    Uphold,
)
from ledger.core.hints import Suggest
from ledger.core.text import listed
from ledger.core.vocabulary import Command
from ledger.mechanics.countdown_events import CountdownEvent
from ledger.mechanics.panel import Offer
from ledger.web import buttons
from ledger.web.buttons import Button
from ledger.web.forms import Tap
from ledger.web.links import Seat
from projections.audit import Audit
from projections.disputes import open_disputes

MOST_RELATED = 5


def audit_buttons(view: Campaign, seat: Seat, audit: Audit) -> Iterator[Button]:
    """Yield a button for each thing that this seat can do about the entry."""
    history = view.history()
    number = audit.entry
    if seat.is_player and not isinstance(history.entry(number).command, Dispute):
        for each in _to_dispute(history, number):
            yield _button(f"Dispute #{each}", "", Suggest(Dispute, entry=each, reason=...))
    if seat.is_gm:
        yield from _rulings(history, audit)
        yield from _reveals(history, audit)
        yield from _rewind(history, number)


def related_entries(history: History, number: int) -> tuple[int, ...]:
    """Return the entries that this one is about, such as the one that it disputes or undoes."""
    entry = history.entry(number)
    about = getattr(entry.command, "entry", None)
    return (about,) if about else entry.moved[:MOST_RELATED]


def _to_dispute(history: History, number: int) -> tuple[int, ...]:
    """Return the entry or, for a redo, what it brought back, since only that can be corrected."""
    is_redo = isinstance(history.entry(number).command, Redo)
    return related_entries(history, number) if is_redo else (number,)


def _rulings(history: History, audit: Audit) -> Iterator[Button]:
    number = audit.entry
    names = (dispute.by or "the objector" for dispute in audit.disputes if dispute.open)
    objectors = listed(dict.fromkeys(names))
    side = f"Sides with {objectors}. " if objectors else ""
    if objectors:
        detail = f"Sides with the GM, against {objectors}. #{number} stands, and this is final."
        yield _button("Uphold the entry", detail, Suggest(Uphold, entry=number))
        if isinstance(history.entry(number).command, Undo | Redo):
            detail = f"{side}#{number} and all later play are taken back."
            yield _button("Reverse the entry", detail, Suggest(Rewind, to=number - 1))
    step = history.status_of(number).step
    if step and number > 1 and not isinstance(history.entry(number).command, Bookkeeping):
        # Only a command that can be typed has a form to correct it in.
        if step.full_command.usage:
            detail = f"{side}#{number} is changed, and later play is kept."
            yield _correcting(number, step.full_command, detail)
        detail = f"{side}#{number} never happened, and later play is kept."
        yield _button("Strike the entry", detail, Suggest(Strike, entry=number))


def _reveals(history: History, audit: Audit) -> Iterator[Button]:
    number = audit.entry
    detail = "The players can read it, for good."
    events = (history.status_of(number).step or history.entry(number)).full_events
    changed_countdowns = {event.countdown for event in events if isinstance(event, CountdownEvent)}
    for name, countdown in history.table().countdowns.items():
        # `secret` is the entry that started a secret countdown, and 0 for a public countdown.
        if name in changed_countdowns and countdown.secret not in (0, number):
            yield _button(f"Reveal {name}", detail, Suggest(Reveal, entry=countdown.secret))
    if audit.secret:
        yield _button("Reveal this entry", detail, Suggest(Reveal, entry=number))


def _rewind(history: History, number: int) -> Iterator[Button]:
    if number == history.newest.n or isinstance(history.entry(number).command, OnRecord | Travel):
        return
    detail = f"#{number} stands, and all later play is taken back."
    if any(disputed > number for disputed in open_disputes(history, history.newest)):
        detail += " That sides with whoever disputes a later entry."
    yield _button("Rewind to here", detail, Suggest(Rewind, to=number))


def _button(label: str, detail: str, suggest: Suggest) -> Button:
    offer = Offer("", label, suggest, detail=detail)
    return buttons.button(offer)._replace(detail=detail)


def _correcting(number: int, command: Command, detail: str) -> Button:
    form = msgspec.json.decode(buttons.correcting(number, command).tap, type=Tap)
    opening = buttons.opening_form(
        "Correct the entry", msgspec.structs.replace(form, detail=detail)
    )
    return opening._replace(detail=detail)
