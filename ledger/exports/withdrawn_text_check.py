"""Refuses to export a players' log that would reveal text which the GM has taken back.

Text that was once public has to stay in the log, or the hashes would not match. An undo or a
correction only removes it from the players' screens.
"""

from collections.abc import Mapping, Sequence

from ledger.campaign import History
from ledger.core.refusals import Refusal
from ledger.core.text import numbered, shortened
from projections.narration import tell

MOST_ENTRIES_QUOTED = 20
LONGEST_QUOTE = 200


def require_no_withdrawn_text(
    history: History, texts_by_entry: Mapping[int, Sequence[str]]
) -> None:
    """Refuse if there is any withdrawn text. The refusal quotes it only in the GM's `history`."""
    if not texts_by_entry:
        return
    cause = (
        f"this log would hold the words of {numbered(texts_by_entry)}, "
        "which were public before they were taken back."
    )
    if not history.players:
        for number in list(texts_by_entry)[:MOST_ENTRIES_QUOTED]:
            # An imported roll that was made secret has no single text: the whole roll is withdrawn.
            texts = texts_by_entry[number] or [tell(history, history.entry(number)).headline]
            quotes = ", ".join(f'"{shortened(text, LONGEST_QUOTE)}"' for text in texts)
            cause += f" #{number}: {quotes}."
        if len(texts_by_entry) > MOST_ENTRIES_QUOTED:
            cause += " The rest are in ledger log --all."
    raise Refusal(
        cause,
        "If the players may read them, add --with-withdrawn. A .md or .html recap leaves them out.",
    )
