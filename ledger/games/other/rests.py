"""Rests, which put the tracks that name them back to their start."""

from typing import Annotated

from msgspec.structs import replace

from ledger import kit
from ledger.games.other.state import Table
from ledger.games.other.tracks import TrackSet
from ledger.kit import Ask, Events, Refusal, Suggest, Turn, decides

RESTS = kit.Section("rests")


class StartRest(kit.Command, tag="rest-start"):
    """Begin a rest. Nothing is restored until it finishes."""

    usage = RESTS("rest [start] REST...", "rest long")
    rest: Annotated[kit.Word, kit.Named("rest"), Ask("The kind of rest.")]


class FinishRest(kit.Command, tag="rest-finish"):
    """Finish the rest. It restores its tracks, for the table and for those who are present."""

    usage = RESTS("rest finish")


class InterruptRest(kit.Command, tag="rest-interrupt"):
    """End the rest early, with nothing restored."""

    usage = RESTS("rest interrupt [REASON...]", "rest interrupt wolves")
    reason: Annotated[kit.Text, Ask("What happened.")] = ""


class RestBegan(kit.Event, tag="rest-began"):
    says = "A rest begins: {rest}."
    rest: str

    def apply(self, table: Table) -> Table:
        return replace(table, rest=self.rest)


class RestFinished(RestBegan, tag="rest-finished"):
    says = "The rest is finished: {rest}."
    landmark = "rest"
    milestone = True

    def apply(self, table: Table) -> Table:
        return replace(table, rest="")


class RestInterrupted(RestFinished, tag="rest-interrupted"):
    says = "The rest is interrupted, and restores nothing: {reason}."
    landmark = ""
    reason: str


@decides(StartRest)
def start_rest(turn: Turn[Table], command: StartRest) -> Events:
    if turn.table.rest:
        raise Refusal("a rest is under way.", Suggest(FinishRest), Suggest(InterruptRest))
    yield RestBegan(command.rest)


@decides(FinishRest)
@decides(InterruptRest)
def end_rest(turn: Turn[Table], command: FinishRest | InterruptRest) -> Events:
    if not (rest := turn.table.rest):
        raise Refusal("no rest is under way.", Suggest(StartRest))
    if isinstance(command, InterruptRest):
        yield RestInterrupted(rest, command.reason.rstrip(".") or rest)
        return
    yield RestFinished(rest)
    for who in (*turn.table.groups()["party"], ""):
        for name, gauge in turn.table.gauges(who).items():
            if rest in gauge.track.rests and gauge.value != gauge.start:
                yield TrackSet(who, name, gauge.start)
