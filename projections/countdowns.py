"""The countdowns, as they stand."""

from ledger.campaign import Campaign
from ledger.core.vocabulary import Value
from ledger.mechanics.table import Table


class Clock(Value, omit_defaults=False):
    """`value` falls from `start` to 0, where it fires."""

    name: str
    value: int
    start: int
    kind: str
    fired: int
    loop: bool
    grow: int
    paused: bool
    secret: bool
    needs: str
    fills: bool = False

    @property
    def shown(self) -> int:
        """The boxes that are drawn solid: those that are done of a bar that fills."""
        return max(0, self.start - self.value) if self.fills else self.value


def countdowns(campaign: Campaign, at: int | None = None) -> tuple[Clock, ...]:
    return clocks(campaign.history().table(at))


def clocks(table: Table) -> tuple[Clock, ...]:
    return tuple(
        Clock(
            name,
            c.value,
            c.start,
            c.kind,
            c.fired,
            c.loop,
            c.grow,
            c.paused,
            bool(c.secret),
            c.needs,
            table.fills(name),
        )
        for name, c in table.countdowns.items()
    )
