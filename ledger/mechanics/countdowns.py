"""Countdowns: they fall to 0 and fire. A game says what kinds there are, and what ticks them."""

from typing import Annotated

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Amount, Command, Count, Modifier, Named, NewName, Word
from ledger.dice.notation import Notation, parse
from ledger.mechanics import countdown_events as events
from ledger.mechanics.names import CountdownName, require_new
from ledger.mechanics.table import Countdown, Table
from ledger.mechanics.turn import Events, Turn, decides


class AddCountdown(Command, tag="countdown-add"):
    """Start a countdown from a number, or from a roll of dice."""

    name: NewName
    start: Notation
    kind: Annotated[Word, Named("kind of countdown")] | None = None
    loop: bool = False
    grow: Modifier = 0
    paused: bool = False
    secret: bool = False

    def shown(self, table: Table) -> Command | None:
        return None if self.secret else self


class TickCountdown(Command, tag="countdown-tick"):
    """Tick a countdown toward 0, where it fires."""

    countdown: CountdownName
    amount: Amount = 1


class SetCountdown(Command, tag="countdown-set"):
    """Put a countdown at a value, as when the party wins ground back."""

    countdown: CountdownName
    value: Count


class PauseCountdown(Command, tag="countdown-pause"):
    """Hold a countdown, so that nothing ticks it."""

    countdown: CountdownName


class ResumeCountdown(Command, tag="countdown-resume"):
    """Let a paused countdown run."""

    countdown: CountdownName


class RemoveCountdown(Command, tag="countdown-remove"):
    """Take a countdown off the table."""

    countdown: CountdownName


def begin(turn: Turn[Table], command: AddCountdown, kind: str, needs: str = "") -> Events:
    """The rule for `countdown add`, given the game's default kind."""
    require_new(command.name, turn.table.countdowns, "countdown")
    expression = parse(command.start)
    if expression.least < 1:
        raise Refusal(
            f"a countdown starts at 1 or more, and this one could start at {expression.least}.",
            f"ledger countdown add {quoted(command.name)} 4",
        )
    if command.grow and not command.loop:
        raise Refusal("only a countdown that loops can grow.", "Add --loop, or leave out --grow.")
    start, working = expression.roll(turn.dice)
    countdown = Countdown(
        start, start, command.kind or kind, loop=command.loop, grow=command.grow, needs=needs
    )
    secret = turn.number if command.secret else 0
    yield events.CountdownAdded(
        command.name, replace(countdown, paused=command.paused, secret=secret), working
    )


def running(table: Table) -> tuple[str, ...]:
    return tuple(name for name, each in table.countdowns.items() if is_running(each))


def is_running(countdown: Countdown) -> bool:
    return countdown.value > 0 and not countdown.paused


def require_running(table: Table, name: str) -> Countdown:
    countdown = table.countdowns[name]
    if countdown.paused:
        raise Refusal(f"{name} is paused.", f"ledger countdown resume {quoted(name)}")
    if not countdown.value:
        raise Refusal(
            f"{name} is at 0 already.",
            f"ledger countdown set {quoted(name)} {countdown.start or 1} starts it again.",
        )
    return countdown


def tick(turn: Turn[Table], name: str, amount: int) -> Events:
    """Ticks past 0 are lost. A looping countdown then returns to its start."""
    countdown = turn.table.countdowns[name]
    if not amount or not is_running(countdown):
        return
    yield events.CountdownTicked(name, min(amount, countdown.value))
    if amount >= countdown.value:
        restart = max(0, countdown.start + countdown.grow) if countdown.loop else None
        yield events.CountdownFired(name, restart)


def pending_work(table: Table, who: str | None = None) -> list[tuple[str, str, int]]:
    """The work that has not landed yet, as (countdown, who, ticks): one character's, or all."""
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
        yield from tick(
            turn, command.countdown, require_running(turn.table, command.countdown).value
        )


@decides(PauseCountdown)
def pause(turn: Turn[Table], command: PauseCountdown) -> Events:
    require_running(turn.table, command.countdown)
    yield events.CountdownPaused(command.countdown)


@decides(ResumeCountdown)
def resume(turn: Turn[Table], command: ResumeCountdown) -> Events:
    name = command.countdown
    if not turn.table.countdowns[name].paused:
        raise Refusal(f"{name} is not paused.", f"ledger countdown tick {quoted(name)}")
    yield events.CountdownResumed(name)


@decides(RemoveCountdown)
def remove(turn: Turn[Table], command: RemoveCountdown) -> Events:
    yield events.CountdownRemoved(command.countdown)
