"""Lists the commands that players have asked the GM to give, and says how each was answered."""

from ledger.campaign import History
from ledger.core.commands import Approve, Decline, Request
from ledger.core.entry import Entry
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Owed


class OpenRequest(Value, omit_defaults=False):
    """A player's request that the GM has not answered yet."""

    entry: int
    who: str
    command: str  # the command that is asked for, as it would be typed

    @property
    def owed(self) -> Owed:
        """Return the request as something that play is waiting for, with its two answers."""
        answers = (Suggest(Approve, entry=self.entry), Suggest(Decline, entry=self.entry))
        asker = self.who or "A player"
        return Owed(f'{asker} asks for "{self.command}" (#{self.entry})', answers)


def open_requests(history: History, at: Entry | None = None) -> tuple[OpenRequest, ...]:
    """Return the requests that had no answer after entry `at`, or by default now."""
    at = at or history.newest
    return tuple(
        OpenRequest(entry.n, entry.command.who, entry.command.line)
        for entry in map(history.entry, at.pointers.requests)
        if isinstance(entry.command, Request)
    )


def request_status(history: History, request: Entry) -> str:
    """Return the flag for a request's line in the log, such as "approved in #12"."""
    for later in history.later(request.n):
        if later.approves == request.n:
            return f"approved in #{later.n}"
        if isinstance(later.command, Decline):
            # `decline` from a player's seat withdraws that player's own request.
            how = "withdrawn" if later.seat else "declined"
            return f"{how} in #{later.n}"
    return "waiting for the GM"
