"""What has become of an entry."""

from typing import Literal

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import Redo, Rewind, Ruling, Undo
from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Value
from projections.telling import Told, tell

How = Literal["undone", "rewound past", "struck", "corrected", "rerolled", "decided again"]


class Fate(Value):
    how: How
    by: int


def fate(history: History, entry: Entry) -> Fate | None:
    if travel := history.undone_by(entry.n):
        how: How = "rewound past" if isinstance(travel.command, Rewind) else "undone"
        return None if history.in_force(entry) else Fate(how, travel.n)
    if (correction := history.revised_by(entry.n)) is None:
        return None
    command = correction.command
    if entry.n in correction.struck:
        how = "struck"
    elif isinstance(command, Ruling) and command.entry == entry.n:
        how = "corrected"
    elif correction.dice and correction.revised[0].n == entry.n:
        how = "rerolled"
    else:
        how = "decided again"
    return Fate(how, correction.n)


def standing_told(history: History, entry: Entry, step: Step | None) -> Told:
    """The entry as it stands, flagged with what has become of it."""
    flags = []
    if not isinstance(entry.command, Undo | Redo) and (found := fate(history, entry)):
        flags.append(f"{found.how.replace('rewound past', 'undone')} by #{found.by}")
    if entry.n in history.newest.pointers.disputed:
        flags.append("disputed")
    told = tell(history, entry, step or history.withdrawn.step(entry))
    return replace(told, flags=(*flags, *told.flags)) if flags else told
