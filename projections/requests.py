"""What players have asked the GM for, and what became of it."""

from ledger.campaign import History
from ledger.core.commands import Approve, Decline, Request
from ledger.core.entry import Entry
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Owed


class OpenRequest(Value, omit_defaults=False):
    entry: int
    who: str
    command: str  # as it is typed

    @property
    def owed(self) -> Owed:
        """The request as something that waits for the GM."""
        answers = (Suggest(Approve, entry=self.entry), Suggest(Decline, entry=self.entry))
        asker = self.who or "A player"
        return Owed(f'{asker} asks for "{self.command}" (#{self.entry})', answers)


def open_requests(history: History, at: Entry | None = None) -> tuple[OpenRequest, ...]:
    """The requests that have no answer, now or after an earlier entry."""
    asked = (history.entry(number) for number in (at or history.newest).pointers.requests)
    return tuple(
        OpenRequest(entry.n, entry.command.who, entry.command.line)
        for entry in asked
        if isinstance(entry.command, Request)
    )


def fate_of_request(history: History, entry: Entry) -> str:
    """A flag for a request's line."""
    for later in history.later(entry.n):
        if later.approves == entry.n:
            return f"approved in #{later.n}"
        if isinstance(later.command, Decline):
            return f"{'withdrawn' if later.seat else 'declined'} in #{later.n}"
    return "waiting for the GM"
