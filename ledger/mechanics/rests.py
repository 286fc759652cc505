"""Rests that are begun, and then finished or interrupted, with no choices to make in between.

A game that lists this module in its `modules` extends `RestingTable`, has the kinds of rest in its
`names` under "rest", and says what a rest gives in a reaction to `RestFinished`.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import Ask, Named, Section
from ledger.core.vocabulary import Command, Event, Text, Word
from ledger.mechanics.panel import Offer
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Events, Turn, decides

RESTS = Section("rests")


class RestingTable(Table):
    rest: str = ""  # the kind of rest that is under way


class StartRest(Command, tag="rest-start"):
    """Begin a rest. Nothing is restored until it finishes."""

    usage = RESTS("rest [start] REST...", "rest long")
    rest: Annotated[Word, Named("rest"), Ask("The kind of rest.")]


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest, for those who are present."""

    usage = RESTS("rest finish")


class InterruptRest(Command, tag="rest-interrupt"):
    """End the rest early, with nothing restored."""

    usage = RESTS("rest interrupt [REASON...]", "rest interrupt wolves")
    reason: Annotated[Text, Ask("What happened.")] = ""


class RestBegan(Event, tag="rest-began"):
    says = "A rest begins: {rest}."
    rest: str

    def apply(self, table: RestingTable) -> RestingTable:
        return replace(table, rest=self.rest)


class RestEnded(Event):
    milestone = True
    rest: str

    def apply(self, table: RestingTable) -> RestingTable:
        return replace(table, rest="")


class RestFinished(RestEnded, tag="rest-finished"):
    says = "The rest is finished: {rest}."
    landmark = "rest"


class RestInterrupted(RestEnded, tag="rest-interrupted"):
    reason: str = ""

    def tell(self) -> str:
        reason = f": {self.reason.rstrip('.')}" if self.reason else ""
        return f"The rest is interrupted, and restores nothing{reason}."


def offers(table: RestingTable, kinds: Sequence[str]) -> Iterator[Offer]:
    """Yield the GM's buttons, given the kinds of rest."""
    if table.rest:
        yield Offer("The rest", "Finish the rest", Suggest(FinishRest), "due")
        yield Offer("The rest", "Interrupt the rest", Suggest(InterruptRest, reason=...), "due")
    elif kinds:
        yield Offer("The scene", "Rest", Suggest(StartRest, rest=list(kinds)), "roll")


def _require_rest(table: RestingTable) -> str:
    if not table.rest:
        raise Refusal("no rest is under way.", Suggest(StartRest))
    return table.rest


@decides(StartRest)
def start(turn: Turn[RestingTable], command: StartRest) -> Events:
    if turn.table.rest:
        raise Refusal("a rest is under way.", Suggest(FinishRest), Suggest(InterruptRest))
    yield RestBegan(command.rest)


@decides(FinishRest)
def finish(turn: Turn[RestingTable], command: FinishRest) -> Events:
    yield RestFinished(_require_rest(turn.table))


@decides(InterruptRest)
def interrupt(turn: Turn[RestingTable], command: InterruptRest) -> Events:
    yield RestInterrupted(_require_rest(turn.table), command.reason)
