"""Declares the events of countdowns. Their commands and rules are in `countdowns.py`."""

from msgspec.structs import replace

from ledger.core.vocabulary import Event, Voice
from ledger.mechanics.table import Countdown, Table, without


class CountdownEvent(Event):
    """An event about one countdown. It is secret if the countdown is."""

    countdown: str

    def is_secret(self, table: Table) -> bool:
        return bool(table.countdowns[self.countdown].secret)


class CountdownAdded(CountdownEvent, tag="countdown-added"):
    clock: Countdown
    working: str = ""  # if the start was rolled, the arithmetic, such as "4 + 2"

    def apply(self, table: Table) -> Table:
        # A revealed countdown moves to the end, so that the GM's order matches the players'.
        others = without(table.countdowns, self.countdown)
        return replace(table, countdowns={**others, self.countdown: self.clock})

    def is_secret(self, table: Table) -> bool:
        return bool(self.clock.secret)

    def new_words(self) -> tuple[str, ...]:
        return (self.countdown,)

    def tell(self) -> str:
        clock = self.clock
        details = [clock.kind] if clock.kind else []
        if clock.loop:
            details.append("looping")
        if clock.paused:
            details.append("paused")
        if clock.needs:
            details.append(f"needs {clock.needs}")
        rolled = f", rolled as {self.working}" if self.working else ""
        return f"Countdown {self.countdown} starts at {clock.start}{rolled} ({', '.join(details)})."


class CountdownRevealed(CountdownAdded, tag="countdown-revealed"):
    """A secret countdown becomes public. In the players' state, this event adds the countdown."""

    def new_words(self) -> tuple[str, ...]:
        return ()

    def voice(self) -> Voice:
        return Voice.ASIDE

    def tell(self) -> str:
        value = f"{self.clock.value} of {self.clock.start}"
        return f"The countdown {self.countdown} is revealed, at {value}."


class CountdownTicked(CountdownEvent, tag="countdown-ticked"):
    says = "{countdown} ticks down by {amount}."
    amount: int

    def apply(self, table: Table) -> Table:
        value = table.countdowns[self.countdown].value - self.amount
        return table.with_countdown(self.countdown, value=value)

    def voice(self) -> Voice:
        return Voice.QUIET


class CountdownFired(CountdownEvent, tag="countdown-fired"):
    rule = "A countdown fires when it reaches 0. Ticks past 0 are lost."
    milestone = True
    restart: int | None = None  # for a countdown that loops, its new start

    def apply(self, table: Table) -> Table:
        fired = table.countdowns[self.countdown].fired + 1
        table = table.with_countdown(self.countdown, fired=fired)
        if self.restart is None:
            return table
        return table.with_countdown(self.countdown, value=self.restart, start=self.restart)

    def voice(self) -> Voice:
        return Voice.ASIDE

    def tell(self) -> str:
        again = f" It starts again at {self.restart}." if self.restart else ""
        return f"{self.countdown} reaches 0 and fires!{again}"


class CountdownSet(CountdownEvent, tag="countdown-set"):
    says = "{countdown} is set to {value}."
    value: int

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, value=self.value)


class CountdownPaused(CountdownEvent, tag="countdown-paused"):
    says = "{countdown} is paused."

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, paused=True)


class CountdownResumed(CountdownEvent, tag="countdown-resumed"):
    says = "{countdown} runs again."

    def apply(self, table: Table) -> Table:
        return table.with_countdown(self.countdown, paused=False)


class CountdownRemoved(CountdownEvent, tag="countdown-removed"):
    says = "The countdown {countdown} is removed."

    def apply(self, table: Table) -> Table:
        return replace(table, countdowns=without(table.countdowns, self.countdown))


class WorkBegun(CountdownEvent, tag="work-begun"):
    """A character earns ticks that are applied later, as when a rest finishes or a hand is won."""

    says = "{countdown} will tick by {ticks}."
    who: str
    ticks: int = 0

    def apply(self, table: Table) -> Table:
        work = table.countdowns[self.countdown].work
        ticks = work.get(self.who, 0) + self.ticks
        return table.with_countdown(self.countdown, work={**work, self.who: ticks})

    def voice(self) -> Voice:
        return Voice.ASIDE


class WorkEnded(CountdownEvent, tag="work-ended"):
    says = "{who} stops work on {countdown}."
    who: str

    def apply(self, table: Table) -> Table:
        work = without(table.countdowns[self.countdown].work, self.who)
        return table.with_countdown(self.countdown, work=work)

    def voice(self) -> Voice:
        return Voice.QUIET
