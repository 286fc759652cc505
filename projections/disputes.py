"""Lists the disputes (objections to an entry), and works out how each was settled.

The GM settles a dispute by upholding the disputed entry (it stands), striking it (play goes on as
if it had never happened) or correcting it (its command is replaced). A strike or a correct is a
`Ruling`.

An undo or a rewind of the disputed entry settles the dispute too, but only for as long as the entry
stays undone. The dispute itself is `OnRecord`, which means that no undo takes it back.
"""

from collections.abc import Collection
from typing import Literal

from msgspec.structs import replace

from ledger.campaign import Campaign, History
from ledger.core.commands import Dispute, OnRecord, Redo, Ruling, Travel, Undo, Uphold
from ledger.core.entry import Entry
from ledger.core.vocabulary import Value
from projections.narration import tell

Settlement = Literal["upheld", "struck", "corrected", "undone"]


class DisputeRecord(Value, omit_defaults=False):
    """One dispute, and how it was settled if it has been."""

    entry: int  # the entry that is disputed
    raised: int  # the entry that raised the dispute
    by: str
    reason: str
    about: str  # the headline of the disputed entry
    open: bool = True
    how: Settlement | None = None
    settled_by: int | None = None  # the entry that settled the dispute
    answer: str = ""  # the GM's reason, which is the note on that entry


def disputes(campaign: Campaign, about: int | None = None) -> list[DisputeRecord]:
    """Return all disputes, or only those about one entry. Open disputes come first."""
    history = campaign.history()
    records: list[DisputeRecord] = []
    entries = history.record() if about is None else history.later(about)
    for entry in entries:
        match entry.command:
            case Dispute(number, reason, who):
                headline = tell(history, history.withdrawn.step(history.entry(number))).headline
                records.append(DisputeRecord(number, entry.n, who, reason, headline))
            case Uphold(number):
                _settle(records, (number,), "upheld", entry.n)
            # A ruling that has been undone settles nothing.
            case Ruling(number) if history.status_of(entry.n).step:
                _settle(records, entry.struck, "struck", entry.n)
                _settle(records, (number,), "corrected", entry.n)
    records = [_settle_if_undone(history, record) for record in records]
    records = [_with_answer(history, record) for record in records]
    return sorted(records, key=lambda record: not record.open)


def has_open_dispute(history: History, number: int, at: Entry | None = None) -> bool:
    """Return whether entry `number` had an open dispute after entry `at`, or by default now."""
    at = at or history.newest
    if number not in at.pointers.disputed:
        return False
    # `pointers.disputed` drops an entry once the GM decides on it, but not when it is undone. An
    # undo settles only the disputes raised before it, so look for a dispute raised after the undo.
    undo = _taken_back_by(history, number, at)
    return any(
        isinstance(later.command, Dispute) and undo < later.n <= at.n
        for later in history.later(number)
    )


def open_disputes(history: History, at: Entry) -> tuple[int, ...]:
    """Return the numbers of the entries that had an open dispute after entry `at`."""
    return tuple(number for number in at.pointers.disputed if has_open_dispute(history, number, at))


def _settle(
    records: list[DisputeRecord], about: Collection[int], how: Settlement, settled_by: int
) -> None:
    """Close, in place, each open dispute about an entry whose number is in `about`."""
    for index, record in enumerate(records):
        if record.open and record.entry in about:
            records[index] = replace(record, open=False, how=how, settled_by=settled_by)


def _with_answer(history: History, record: DisputeRecord) -> DisputeRecord:
    if record.settled_by is None:
        return record
    return replace(record, answer=history.shown(history.entry(record.settled_by)).full_note)


def _settle_if_undone(history: History, record: DisputeRecord) -> DisputeRecord:
    """Return `record`, settled as "undone" if its entry was taken back while it was open."""
    undo = _taken_back_by(history, record.entry, history.newest)
    was_open_then = record.raised < undo and (record.settled_by is None or undo < record.settled_by)
    if was_open_then:
        return replace(record, open=False, how="undone", settled_by=undo)
    return record


def _taken_back_by(history: History, number: int, at: Entry) -> int:
    """Return the number of the undo, redo or rewind that took back entry `number`, or else 0.

    Only the log up to entry `at` is considered.
    """
    command = history.entry(number).command
    if isinstance(command, OnRecord):
        return 0
    changed_by = history.status_of(number, at).by
    if not (changed_by and isinstance(changed_by.command, Travel)):
        return 0
    # A second undo goes on from the first, and does not take it back. The same is true of a redo.
    goes_on = isinstance(command, Undo | Redo) and type(changed_by.command) is type(command)
    return 0 if goes_on else changed_by.n
