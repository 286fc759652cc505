"""What has become of an entry."""

from typing import Literal

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import OnRecord, Redo, Request, Rewind, Ruling, Travel, Undo
from ledger.core.entry import Entry, Step
from ledger.core.text import counted
from ledger.core.vocabulary import Value
from projections.disputes import has_open_dispute
from projections.narration import Told, tell
from projections.requests import fate_of_request

How = Literal["undone", "rewound past", "struck", "corrected", "rerolled", "decided again"]


class Fate(Value):
    how: How
    by: int


def fate(history: History, entry: Entry) -> Fate | None:
    """For one of a run of entries. It costs a walk back from the newest, which the run shares."""
    return fate_from(entry, history.undone_by(entry.n) or history.revised_by(entry.n))


def fate_from(entry: Entry, turn: Entry | None) -> Fate | None:
    """What a travel or a correction did to an entry. `History.standing` finds it with no walk."""
    if turn is None:
        return None
    how: How
    command = turn.command
    if isinstance(command, Travel):
        if isinstance(entry.command, OnRecord):
            return None
        how = "rewound past" if isinstance(command, Rewind) else "undone"
    elif entry.n in turn.struck:
        how = "struck"
    elif isinstance(command, Ruling) and command.entry == entry.n:
        how = "corrected"
    elif turn.dice and turn.revised[0].n == entry.n:
        how = "rerolled"
    else:
        how = "decided again"
    return Fate(how, turn.n)


def standing_told(history: History, entry: Entry, step: Step | None) -> Told:
    """The entry as it stands, flagged with what has become of it."""
    flags = []
    if not isinstance(entry.command, Undo | Redo) and (found := fate(history, entry)):
        flags.append(f"{found.how.replace('rewound past', 'undone')} by #{found.by}")
        count = len(history.rerolls(entry.n)) if entry.is_roll else 0
        if count > (found.how == "rerolled"):
            flags.append(f"{counted(count, 'reroll')} in all")
    if isinstance(entry.command, Request):
        flags.append(fate_of_request(history, entry))
    if has_open_dispute(history, entry.n):
        flags.append("disputed")
    told = tell(history, entry, step or history.withdrawn.step(entry))
    return replace(told, flags=(*flags, *told.flags)) if flags else told
