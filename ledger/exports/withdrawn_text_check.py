"""Refuses to export the players' .jsonl log if it contains withdrawn text.

Text is withdrawn when it was public, but an undo or a correction has since removed it from the
players' screens. The log has to keep that text, or the entries' hashes would not match, so an
export would show it to the players again.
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
    """Raise a `Refusal` unless `texts_by_entry` (entry number -> withdrawn texts) is empty.

    The refusal quotes the texts only if `history` is the GM's view.
    """
    if not texts_by_entry:
        return
    cause = (
        f"this log would hold the words of {numbered(texts_by_entry)}, "
        "which were public before they were taken back."
    )
    if not history.players:
        for number in list(texts_by_entry)[:MOST_ENTRIES_QUOTED]:
            # The list is empty for an imported roll that was later made secret. The whole roll is
            # withdrawn, so quote its headline.
            texts = texts_by_entry[number] or [tell(history, history.entry(number)).headline]
            quotes = ", ".join(f'"{shortened(text, LONGEST_QUOTE)}"' for text in texts)
            cause += f" #{number}: {quotes}."
        if len(texts_by_entry) > MOST_ENTRIES_QUOTED:
            cause += " The rest are in ledger log --all."
    raise Refusal(
        cause,
        "If the players may read them, add --with-withdrawn. A .md or .html recap leaves them out.",
    )
