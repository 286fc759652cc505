"""Works out what has happened to an entry since it was made, and flags its line accordingly.

An entry may have been undone, struck, corrected, rerolled or disputed. A request may have been
approved or declined.

A struck entry is treated as if it had never happened. A `Ruling` is a strike or a correct, and a
`Travel` is an undo, a redo or a rewind. To tell an entry is to put it into words.
"""

from typing import Literal

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import OnRecord, Redo, Request, Rewind, Ruling, Travel, Undo
from ledger.core.entry import Entry, Step
from ledger.core.text import counted
from ledger.core.vocabulary import Value
from projections.disputes import has_open_dispute
from projections.narration import Told, tell
from projections.requests import request_status

# An entry is "decided again" when the correction of an earlier entry changes its result.
FateKind = Literal["undone", "rewound past", "struck", "corrected", "rerolled", "decided again"]


class Fate(Value):
    """How an entry was taken back or changed."""

    how: FateKind
    by: int  # the later entry that did it


def fate(history: History, entry: Entry) -> Fate | None:
    """Return how an entry was taken back or changed, or None if it stands as it was made.

    This walks back from the newest entry, and `history` caches the walk, so it suits a list of
    entries. For a single entry, it is quicker to pass `History.status_of(n).by` to `fate_from`.
    """
    return fate_from(entry, history.undone_by(entry.n) or history.revised_by(entry.n))


def fate_from(entry: Entry, changed_by: Entry | None) -> Fate | None:
    """Return what the undo, rewind or correction `changed_by` did to an entry."""
    if changed_by is None:
        return None
    how: FateKind
    command = changed_by.command
    if isinstance(command, Travel):
        # An undo or a rewind never takes back an `OnRecord` command, such as a dispute.
        if isinstance(entry.command, OnRecord):
            return None
        how = "rewound past" if isinstance(command, Rewind) else "undone"
    elif entry.n in changed_by.struck:
        how = "struck"
    elif isinstance(command, Ruling) and command.entry == entry.n:
        how = "corrected"
    elif changed_by.dice and changed_by.revised[0].n == entry.n:
        how = "rerolled"
    else:
        how = "decided again"
    return Fate(how, changed_by.n)


def tell_with_status(history: History, entry: Entry, step: Step | None) -> Told:
    """Tell an entry, with flags for what has happened to it, such as "undone by #12".

    `step` is the version of the entry to tell. With None, the entry is told as it was made.
    """
    flags = _fate_flags(history, entry)
    if isinstance(entry.command, Request):
        flags.append(request_status(history, entry))
    if has_open_dispute(history, entry.n):
        flags.append("disputed")
    told = tell(history, entry, step or history.withdrawn.step(entry))
    return replace(told, flags=(*flags, *told.flags)) if flags else told


def _fate_flags(history: History, entry: Entry) -> list[str]:
    # A later undo passes over an earlier undo or redo without cancelling it.
    if isinstance(entry.command, Undo | Redo):
        return []
    entry_fate = fate(history, entry)
    if entry_fate is None:
        return []
    how = "undone" if entry_fate.how == "rewound past" else entry_fate.how
    flags = [f"{how} by #{entry_fate.by}"]
    rerolls = len(history.rerolls(entry.n)) if entry.is_roll else 0
    rerolls_in_first_flag = 1 if how == "rerolled" else 0
    if rerolls > rerolls_in_first_flag:
        flags.append(f"{counted(rerolls, 'reroll')} in all")
    return flags
