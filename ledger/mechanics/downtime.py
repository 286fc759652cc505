"""Runs rounds of downtime, in which each character may take a number of activities.

A game declares its own activities. Its rules call `begin`, `take` and `require_open`.
"""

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
    """A round of downtime that is under way."""

    each: int  # how many activities each character may take
    taken: dict[str, tuple[str, ...]] = {}  # character -> the activities that they have taken

    def left(self, who: str) -> int:
        """Return how many activities a character has left."""
        return self.each - len(self.taken.get(who, ()))


class DowntimeTable(Table):
    """The base of the state of a game that has downtime."""

    downtime: Downtime | None = None

    def renamed(self, old: str, new: str) -> Self:
        table = super().renamed(old, new)
        if self.downtime is None:
            return table
        taken = rekeyed(self.downtime.taken, old, new)
        return replace(table, downtime=replace(self.downtime, taken=taken))


class DowntimeBegun(Event, tag="downtime-begun"):
    landmark = "rest"
    milestone = True
    each: int  # how many activities each character may take

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        return replace(table, downtime=Downtime(self.each))

    def tell(self) -> str:
        return f"Downtime begins, with {counted(self.each, 'activity', 'activities')} each."


class ActivityTaken(Quiet, tag="activity-taken"):
    says = "{who} takes an activity: {kind}."
    milestone = True
    who: str
    kind: str

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        downtime: Any = table.downtime
        activities = (*downtime.taken.get(self.who, ()), self.kind)
        taken = {**downtime.taken, self.who: activities}
        return replace(table, downtime=replace(downtime, taken=taken))


class DowntimeEnded(Event, tag="downtime-ended"):
    says = "Downtime ends."
    milestone = True

    def apply(self, table: DowntimeTable) -> DowntimeTable:
        return replace(table, downtime=None)


def begin(table: DowntimeTable, activities_each: int) -> DowntimeBegun:
    """Return the event that starts a downtime, or refuse if one is under way."""
    if table.downtime:
        raise Refusal("a downtime is under way already.", Suggest(EndDowntime))
    return DowntimeBegun(activities_each)


def require_open(table: DowntimeTable) -> Downtime:
    """Return the downtime that is under way, or refuse."""
    if table.downtime is None:
        raise Refusal("no downtime is under way.", Suggest(StartDowntime))
    return table.downtime


def take(table: DowntimeTable, who: str, kind: str, *advice: Advice) -> ActivityTaken:
    """Return the event that uses one of a character's activities, or refuse with `advice`."""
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
    """Return a downtime as `Rests`, the struct in which every game reports a rest."""
    if table.downtime is None or downtime is None:
        return Rests()
    unit = ("activity", "activities")
    return Rests(Resting("downtime", table.downtime.taken, downtime.activities_left, unit))


def owed(table: DowntimeTable, names: Iterable[str], activity: type[Command]) -> Iterator[Owed]:
    """Yield what a downtime is waiting for: more of the game's `activity` command, or its end."""
    if table.downtime is None:
        return
    if any(table.downtime.left(who) for who in names):
        yield Owed("There are activities to take", (Suggest(activity),))
    else:
        yield Owed("All activities are taken", (Suggest(EndDowntime),))
