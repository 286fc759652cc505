"""Has the commands, events and rules that start and end sessions of play."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.commands import AT_THE_TABLE
from ledger.core.hints import Omit, Suggest
from ledger.core.hooks import HappensOnce
from ledger.core.refusals import Refusal
from ledger.core.text import sentence
from ledger.core.usage import Ask
from ledger.core.vocabulary import Command, Count, Event, Voice
from ledger.mechanics.names import fold
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Events, Turn, decides
from ledger.mechanics.typed_values import unsigned

Title = Annotated[str, Meta(max_length=4 * limits.NAME)]


class StartSession(HappensOnce, tag="session-start"):
    """Start a session. This ends the one before."""

    usage = AT_THE_TABLE("session start [TITLE...]", 'session start "The ford"')
    title: Annotated[Title, Ask("What it is called.")] = ""
    number: Annotated[
        Count | None, Ask("Its number, if not the next: 0 for a session zero, say.", read=unsigned)
    ] = None

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        return [("", f"session {fold(self.title)}")] if self.title else []


class EndSession(Command, tag="session-end"):
    """End the session, and show a summary of it."""

    usage = AT_THE_TABLE("session end")


class SessionStarted(Event, tag="session-started"):
    milestone = True
    number: int
    title: str = ""

    def apply(self, table: Table) -> Table:
        return replace(
            table, session=self.number, last_session=self.number, session_title=self.title
        )

    def tell(self) -> str:
        return sentence(f"Session {self.number} begins", self.title)


class SessionEnded(Event, tag="session-ended"):
    says = "Session {number} ends."
    milestone = True
    number: int
    by_the_next: bool = False  # it was ended by the start of the next session

    def apply(self, table: Table) -> Table:
        return replace(table, session=None, session_title="")

    def voice(self) -> Voice:
        return Voice.ASIDE if self.by_the_next else Voice.PLAIN


def next_session_number(table: Table) -> int:
    return (table.last_session or 0) + 1


@decides(StartSession)
def start(turn: Turn[Table], command: StartSession) -> Events:
    table = turn.table
    number = next_session_number(table) if command.number is None else command.number
    if table.last_session is not None and number <= table.last_session:
        raise Refusal(
            f"the campaign has reached session {table.last_session}, "
            f"so the next cannot be {number}.",
            Omit(command, "number", why="to use the next number"),
        )
    if table.session is not None:
        yield SessionEnded(table.session, by_the_next=True)
    yield SessionStarted(number, command.title)


@decides(EndSession)
def end(turn: Turn[Table], command: EndSession) -> Events:
    if turn.table.session is None:
        raise Refusal("no session is open.", Suggest(StartSession))
    yield SessionEnded(turn.table.session)
