"""Reports the countdowns, for programs, for `status --json` and for every display."""

from ledger.campaign import Campaign
from ledger.core.vocabulary import Value
from ledger.mechanics.table import Table


class Clock(Value, omit_defaults=False):
    """A countdown. Its `value` falls from `start` to 0, where it fires."""

    name: str
    value: int
    start: int
    kind: str
    fired: int  # how many times it has reached 0
    loop: bool
    grow: int  # added to `start` each time it loops
    paused: bool
    secret: bool
    needs: str  # an asset that must be at hand before work on it starts
    fills: bool = False  # it is drawn as a bar that fills, and not as one that empties

    @property
    def shown(self) -> int:
        """Return how many of its boxes are drawn solid."""
        return max(0, self.start - self.value) if self.fills else self.value


def countdowns(campaign: Campaign, at: int | None = None) -> tuple[Clock, ...]:
    """Return the countdowns after entry `at`, or by default now."""
    return clocks(campaign.history().table(at))


def clocks(table: Table) -> tuple[Clock, ...]:
    """Return the countdowns in a state."""
    return tuple(
        Clock(
            name=name,
            value=countdown.value,
            start=countdown.start,
            kind=countdown.kind,
            fired=countdown.fired,
            loop=countdown.loop,
            grow=countdown.grow,
            paused=countdown.paused,
            secret=bool(countdown.secret),
            needs=countdown.needs,
            fills=table.fills(name),
        )
        for name, countdown in table.countdowns.items()
    )
