"""Stops a players' log that would hand out words which the GM has taken back."""

from collections.abc import Mapping, Sequence

from ledger.campaign import History
from ledger.core.refusals import Refusal
from ledger.core.text import numbered, shortened
from projections.narration import tell

MOST_ENTRIES_SHOWN = 20
LONGEST_SHOWN = 200


def refusal(history: History, words: Mapping[int, Sequence[str]]) -> Refusal:
    """It quotes the words only if `history` is the GM's. `words` has them by entry."""
    cause = (
        f"this log would hold the words of {numbered(words)}, "
        "which were public before they were taken back."
    )
    if not history.players:
        for number in list(words)[:MOST_ENTRIES_SHOWN]:
            # An imported roll that was made secret is withdrawn whole.
            texts = words[number] or [tell(history, history.entry(number)).headline]
            quotes = ", ".join(f'"{shortened(text, LONGEST_SHOWN)}"' for text in texts)
            cause += f" #{number}: {quotes}."
        if len(words) > MOST_ENTRIES_SHOWN:
            cause += " The rest are in ledger log --all."
    return Refusal(
        cause,
        "If the players may read them, add --with-withdrawn. A .md or .html recap leaves them out.",
    )
