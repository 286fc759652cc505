"""Has the commands and rules for countdowns, which tick down to 0 and then fire.

Each game says what kinds of countdown it has, and what ticks each kind.
"""

from __future__ import annotations

from typing import Annotated

from ledger.core.commands import AT_THE_TABLE
from ledger.core.hints import Give, Suggest
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import shortened
from ledger.core.usage import Ask, Named
from ledger.core.vocabulary import Amount, Command, Count, Modifier, NewName, Word
from ledger.dice.notation import Notation, parse
from ledger.mechanics import countdown_events as events
from ledger.mechanics.names import CountdownName, require_new
from ledger.mechanics.notes import Hidden
from ledger.mechanics.table import Countdown, Table
from ledger.mechanics.turn import Events, Turn, decides
from ledger.mechanics.typed_values import is_signed, unsigned, whole


class AddCountdown(Command, tag="countdown-add"):
    """Start a countdown from a number, or from a roll of dice."""

    usage = AT_THE_TABLE("countdown add NAME START", "countdown add Flood 4", rolls=True)
    name: Annotated[NewName, Ask("What it is called.")]
    start: Annotated[Notation, Ask("Where it starts: a number, or dice.")]
    kind: Annotated[Word | None, Named("kind of countdown"), Ask("What ticks it.", "-k")] = None
    loop: Annotated[bool, Ask("Return to the start each time it fires.")] = False
    grow: Annotated[
        Modifier,
        Ask("Change the start by N at each loop.", title="Change the start at each loop by"),
    ] = 0
    paused: Annotated[bool, Ask("Start it paused.")] = False
    secret: Hidden = False

    def public_part(self, table: Table) -> Command | None:
        return None if self.secret else self


def _parse_ticks(word: str) -> int:
    if is_signed(word):
        raise BadUsage(
            f"a tick only moves a countdown toward 0, so {shortened(word)} could mean either way.",
            "To tick it down, leave out the sign.",
            Suggest(SetCountdown, "To put it back up"),
        )
    return whole(word)


class TickCountdown(Command, tag="countdown-tick"):
    """Tick a countdown toward 0, where it fires."""

    usage = AT_THE_TABLE("countdown tick COUNTDOWN [N]", "countdown tick flood 2")
    countdown: CountdownName
    amount: Annotated[Amount, Ask("How many ticks.", read=_parse_ticks)] = 1


class SetCountdown(Command, tag="countdown-set"):
    """Set a countdown to a value, as when the party wins ground back."""

    usage = AT_THE_TABLE("countdown set COUNTDOWN N", "countdown set flood 3")
    countdown: CountdownName
    value: Annotated[Count, Ask("Its new value.", read=unsigned)]


class PauseCountdown(Command, tag="countdown-pause"):
    """Pause a countdown, so that nothing ticks it."""

    usage = AT_THE_TABLE("countdown pause COUNTDOWN", "countdown pause flood")
    countdown: CountdownName


class ResumeCountdown(Command, tag="countdown-resume"):
    """Let a paused countdown run."""

    usage = AT_THE_TABLE("countdown resume COUNTDOWN", "countdown resume flood")
    countdown: CountdownName


class RemoveCountdown(Command, tag="countdown-remove"):
    """Take a countdown off the table."""

    usage = AT_THE_TABLE("countdown remove COUNTDOWN", "countdown remove flood")
    countdown: CountdownName


class ClearCountdowns(Command, tag="countdown-clear"):
    """Take off the table every countdown that has fired and stands at 0."""

    usage = AT_THE_TABLE("countdown clear")

    def public_part(self, table: Table) -> Command | None:
        return None if all(table.countdowns[name].secret for name in finished(table)) else self


def begin(turn: Turn[Table], command: AddCountdown, kind: str, needs: str = "") -> Events:
    """Decide `countdown add`. `kind` is the game's default, for a command that gives none."""
    require_new(command.name, turn.table.countdowns, "countdown")
    expression = parse(command.start)
    if expression.minimum < 1:
        raise Refusal(
            f"a countdown starts at 1 or more, and this one could start at {expression.minimum}.",
            Suggest(AddCountdown, name=command.name, start="4"),
        )
    if command.grow and not command.loop:
        raise Refusal("only a countdown that loops can grow.", Give(command, "loop"))
    start, working = expression.roll(turn.dice)
    countdown = Countdown(
        value=start,
        start=start,
        kind=command.kind or kind,
        loop=command.loop,
        grow=command.grow,
        paused=command.paused,
        secret=turn.number if command.secret else 0,
        needs=needs,
    )
    yield events.CountdownAdded(command.name, countdown, working)


def running(table: Table) -> tuple[str, ...]:
    """Return the names of the countdowns that can tick: those that are above 0 and not paused."""
    return tuple(name for name, countdown in table.countdowns.items() if is_running(countdown))


def finished(table: Table) -> tuple[str, ...]:
    """Return the names of the countdowns that have fired and not started again."""
    return tuple(name for name, countdown in table.countdowns.items() if not countdown.value)


def is_running(countdown: Countdown) -> bool:
    return countdown.value > 0 and not countdown.paused


def require_running(table: Table, name: str) -> Countdown:
    """Return a countdown, or refuse if it is paused or at 0."""
    countdown = table.countdowns[name]
    if countdown.paused:
        raise Refusal(f"{name} is paused.", Suggest(ResumeCountdown, countdown=name))
    if not countdown.value:
        raise Refusal(
            f"{name} is at 0 already.",
            Suggest(SetCountdown, "To start it again", countdown=name, value=countdown.start or 1),
        )
    return countdown


def tick(turn: Turn[Table], name: str, amount: int) -> Events:
    """Tick a countdown if it is running, and fire it if it reaches 0.

    Ticks past 0 are lost. A countdown that loops returns to its start when it fires.
    """
    countdown = turn.table.countdowns[name]
    if not amount or not is_running(countdown):
        return
    yield events.CountdownTicked(name, min(amount, countdown.value))
    if amount >= countdown.value:
        restart = max(0, countdown.start + countdown.grow) if countdown.loop else None
        yield events.CountdownFired(name, restart)


def pending_work(table: Table, who: str | None = None) -> list[tuple[str, str, int]]:
    """Return one character's unapplied ticks, or everyone's, as (countdown, character, ticks)."""
    return [
        (name, worker, ticks)
        for name, countdown in table.countdowns.items()
        for worker, ticks in countdown.work.items()
        if who in (None, worker)
    ]


@decides(AddCountdown)
def add(turn: Turn[Table], command: AddCountdown) -> Events:
    return begin(turn, command, "manual")


@decides(TickCountdown)
def tick_by_hand(turn: Turn[Table], command: TickCountdown) -> Events:
    require_running(turn.table, command.countdown)
    yield from tick(turn, command.countdown, command.amount)


@decides(SetCountdown)
def set_value(turn: Turn[Table], command: SetCountdown) -> Events:
    if command.value:
        yield events.CountdownSet(command.countdown, command.value)
    else:
        # Reach 0 by ticking, so that the countdown fires.
        countdown = require_running(turn.table, command.countdown)
        yield from tick(turn, command.countdown, countdown.value)


@decides(PauseCountdown)
def pause(turn: Turn[Table], command: PauseCountdown) -> Events:
    require_running(turn.table, command.countdown)
    yield events.CountdownPaused(command.countdown)


@decides(ResumeCountdown)
def resume(turn: Turn[Table], command: ResumeCountdown) -> Events:
    name = command.countdown
    if not turn.table.countdowns[name].paused:
        raise Refusal(f"{name} is not paused.", Suggest(TickCountdown, countdown=name))
    yield events.CountdownResumed(name)


@decides(RemoveCountdown)
def remove(turn: Turn[Table], command: RemoveCountdown) -> Events:
    yield events.CountdownRemoved(command.countdown)


@decides(ClearCountdowns)
def clear(turn: Turn[Table], command: ClearCountdowns) -> Events:
    names = finished(turn.table)
    if not names:
        raise Refusal(
            "no countdown stands at 0.", Suggest(RemoveCountdown, "For one that is still running")
        )
    for name in names:
        yield events.CountdownRemoved(name)
