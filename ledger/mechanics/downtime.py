"""Rounds of downtime, in which each character has a number of activities."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from msgspec.structs import replace

from ledger.core.hints import Advice, Suggest
from ledger.core.refusals import Refusal
from ledger.core.text import counted
from ledger.core.usage import Section
from ledger.core.vocabulary import Command, Event, Quiet, Value
from ledger.mechanics.panel import Owed
from ledger.mechanics.party import Facts, Resting, Rests
from ledger.mechanics.table import Table, rekeyed

DOWNTIME = Section("downtime")


class StartDowntime(Command, tag="downtime-start"):
    """Start a round of downtime, with one activity each."""

    usage = DOWNTIME("downtime start")


class EndDowntime(Command, tag="downtime-end"):
    """End the downtime."""

    usage = DOWNTIME("downtime end")


class Downtime(Value):
    each: int
    taken: dict[str, tuple[str, ...]] = {}

    def left(self, who: str) -> int:
        return self.each - len(self.taken.get(who, ()))


class DowntimeTable(Table):
    downtime: Downtime | None = None

    def renamed(self, old: str, new: str) -> Self:
        round_ = self.downtime and replace(
            self.downtime, taken=rekeyed(self.downtime.taken, old, new)
        )
        return replace(super().renamed(old, new), downtime=round_)


class DowntimeBegun(Event, tag="downtime-begun"):
    landmark = "rest"
    milestone = True
    each: int

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        return replace(table, downtime=Downtime(self.each))

    def tell(self) -> str:
        return f"Downtime begins, with {counted(self.each, 'activity', 'activities')} each."


class ActivityTaken(Quiet, tag="activity-taken"):
    says = "{who} takes the activity {kind}."
    milestone = True
    who: str
    kind: str

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        old: Any = table.downtime
        taken = {**old.taken, self.who: (*old.taken.get(self.who, ()), self.kind)}
        return replace(table, downtime=replace(old, taken=taken))


class DowntimeEnded(Event, tag="downtime-ended"):
    says = "Downtime ends."
    milestone = True

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        return replace(table, downtime=None)


def begin(table: DowntimeTable, each: int) -> DowntimeBegun:
    if table.downtime:
        raise Refusal("a downtime is under way already.", Suggest(EndDowntime))
    return DowntimeBegun(each)


def require_open(table: DowntimeTable) -> Downtime:
    if table.downtime is None:
        raise Refusal("no downtime is under way.", Suggest(StartDowntime))
    return table.downtime


def take(table: DowntimeTable, who: str, kind: str, *advice: Advice) -> ActivityTaken:
    if not require_open(table).left(who):
        raise Refusal(
            f"{who} has no activity left in this downtime.", *advice, Suggest(EndDowntime)
        )
    return ActivityTaken(who, kind)


class DowntimeFacts(Facts):
    activities_left: dict[str, int]


def facts(table: DowntimeTable, names: Iterable[str]) -> DowntimeFacts | None:
    """Return how many activities these characters have left, or None outside a downtime."""
    if table.downtime is None:
        return None
    return DowntimeFacts({who: table.downtime.left(who) for who in names})


def rests(table: DowntimeTable, downtime: DowntimeFacts | None) -> Rests:
    """Return a downtime in the form that all games use for a rest."""
    if table.downtime is None or downtime is None:
        return Rests()
    unit = ("activity", "activities")
    return Rests(Resting("downtime", table.downtime.taken, downtime.activities_left, unit))


def owed(table: DowntimeTable, names: Iterable[str], activity: type[Command]) -> Iterator[Owed]:
    if table.downtime and any(map(table.downtime.left, names)):
        yield Owed("There are activities to take", (Suggest(activity),))
    elif table.downtime:
        yield Owed("All activities are taken", (Suggest(EndDowntime),))
