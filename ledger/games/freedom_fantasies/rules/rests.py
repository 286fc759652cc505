"""Rests, whose benefits come only when they finish, and only to those who choose them."""

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.freedom_fantasies.events.rests import (
    Chose,
    RestBegun,
    RestFinished,
    RestInterrupted,
)
from ledger.games.freedom_fantasies.rules.guards import _open, present
from ledger.games.freedom_fantasies.rules.long_rest import BEDS, _finish_long
from ledger.games.freedom_fantasies.rules.short_rest import _benefits, undecided
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Events, Omit, Refusal, Suggest, Turn, decides

LONG_ONLY = ("inn", *BEDS, "momentum", "momentum_for")


@decides(BeginRest)
def begin(turn: Turn[Table], command: BeginRest) -> Events:
    if turn.table.rest:
        raise Refusal(f"a {turn.table.rest} rest is under way already.", Suggest(FinishRest))
    yield RestBegun(command.length)


@decides(commands.PassRest)
def pass_by(turn: Turn[Table], command: commands.PassRest) -> Events:
    yield Chose(present(turn.table, command.who).name, "pass", _open(turn.table))


@decides(FinishRest)
def finish(turn: Turn[Table], command: FinishRest) -> Events:
    table = turn.table
    if _open(table) == "long":
        yield from _finish_long(turn, command)
        return
    if given := [field for field in LONG_ONLY if getattr(command, field)]:
        raise Refusal(
            "an inn, a camp, going without and Momentum are for a long rest.", Omit(command, *given)
        )
    everyone = command.among in ("all", None) and not command.resting
    willing = (
        each.name
        for each in table.party
        if each.would_benefit and each.name not in command.resting
        if each.choice == "take" or (everyone and not each.choice)
    )
    yield RestFinished("short")
    yield from _benefits(table, (*command.resting, *willing))


@decides(InterruptRest)
def interrupt(turn: Turn[Table], command: InterruptRest) -> Events:
    length, everyone = _open(turn.table), command.among == "all"
    if length == "short" and (command.resting or everyone):
        raise Refusal("an interrupted short rest gives nothing.", Omit(command, "resting"))
    yield RestInterrupted(length, command.reason)
    yield from _benefits(turn.table, undecided(turn.table) if everyone else command.resting)
