"""Objections on the record, and what became of them."""

from typing import Literal

from msgspec.structs import replace

from ledger.campaign import Campaign, History
from ledger.core.commands import Dispute, OnRecord, Redo, Ruling, Travel, Undo, Uphold
from ledger.core.entry import Entry
from ledger.core.vocabulary import Value
from projections.narration import tell

How = Literal["upheld", "struck", "corrected", "undone"]


class DisputeRecord(Value, omit_defaults=False):
    entry: int
    raised: int
    by: str
    reason: str
    about: str
    open: bool = True
    how: How | None = None
    settled_by: int | None = None


def disputes(campaign: Campaign, about: int | None = None) -> list[DisputeRecord]:
    """All disputes, or those about one entry. Open ones come first."""
    history = campaign.history()
    found: list[DisputeRecord] = []

    def settle(numbers: tuple[int, ...], how: How, by: int) -> None:
        for at, each in enumerate(found):
            if each.open and each.entry in numbers:
                found[at] = replace(each, open=False, how=how, settled_by=by)

    for entry in history.record() if about is None else history.later(about):
        match entry.command:
            case Dispute(number, reason, who):
                subject = tell(history, history.withdrawn.step(history.entry(number))).headline
                found.append(DisputeRecord(number, entry.n, who, reason, subject))
            case Uphold(number):
                settle((number,), "upheld", entry.n)
            case Ruling(number) if history.standing(entry.n).step:
                settle(entry.struck, "struck", entry.n)
                settle((number,), "corrected", entry.n)
    for at, each in enumerate(found):
        undo = _undoing(history, each.entry, history.newest)
        if each.raised < undo and (each.settled_by is None or undo < each.settled_by):
            found[at] = replace(each, open=False, how="undone", settled_by=undo)
    return sorted(found, key=lambda each: not each.open)


def has_open_dispute(history: History, number: int, at: Entry | None = None) -> bool:
    """Whether an entry has an open dispute, now or as it was after another.

    The stored list knows of rulings alone. An undo settles what was raised before it.
    """
    at = at or history.newest
    if number not in at.pointers.disputed:
        return False
    undo = _undoing(history, number, at)
    return any(isinstance(e.command, Dispute) and undo < e.n <= at.n for e in history.later(number))


def open_disputes(history: History, at: Entry) -> tuple[int, ...]:
    """The entries that had an open dispute after this one."""
    return tuple(number for number in at.pointers.disputed if has_open_dispute(history, number, at))


def _undoing(history: History, number: int, at: Entry) -> int:
    """The travel that has taken an entry back, or 0. One that passes over it does not count."""
    if isinstance(history.entry(number).command, OnRecord | Undo | Redo):
        return 0
    by = history.standing(number, at).by
    return by.n if by and isinstance(by.command, Travel) else 0
