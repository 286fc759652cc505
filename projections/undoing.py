"""Says what an undo or a redo would take, so that its button can name it."""

from ledger.campaign import History
from ledger.core.commands import Redo, Undo
from ledger.core.refusals import Refusal
from projections.narration import with_gists


def describe_target(history: History, command: Undo | Redo) -> str:
    """Describe the entries that an undo or a redo would affect, or return "" if there are none."""
    try:
        entry = history.next_travel(command)
    except Refusal:
        return ""
    return with_gists(history, entry, entry.moved)
