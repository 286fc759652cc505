"""How a game describes its table. `status`, `diff`, `why` and the page are drawn from this."""

from typing import Literal

from ledger.core.vocabulary import Command, Value
from ledger.mechanics.table import Slots


class Reading(Value):
    """One value that can be read off the table. With a `limit`, it is drawn as boxes."""

    label: str
    value: int | str
    limit: int | None = None
    marked: bool = False  # slots that get marked, rather than a pool that is held
    harmful: bool = False  # counts up toward trouble, in a game that does not say "marked"
    crossed: int = 0  # further boxes that are crossed out
    group: str = ""  # listed on a line of that name, rather than drawn
    glance: bool = True  # shown in the party's status, not only on the one sheet
    chart: bool = False
    alias: str = ""  # another name that `why` knows it by


class Card(Value):
    """A character or an adversary. `key` stays the same when the name changes."""

    key: str
    name: str
    caption: str = ""
    alerts: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    gone: bool = False  # dead, retired or away, so one line is enough


class Owed(Value):
    """Something that play is waiting for, and the command that gives it."""

    text: str
    command: str


class Underway(Value):
    """A rest, a downtime or a hand that is in progress."""

    title: str
    lines: tuple[str, ...] = ()


class Panel(Value):
    readings: tuple[Reading, ...] = ()
    party: tuple[Card, ...] = ()
    foes: tuple[Card, ...] = ()
    underway: tuple[Underway, ...] = ()
    owed: tuple[Owed, ...] = ()


class Field(Value):
    """A field of a command that the player fills in."""

    name: str
    label: str
    kind: Literal["choice", "choices", "number", "flag", "text", "texts"]
    options: tuple[str, ...] = ()
    required: bool = False


class Action(Value):
    """Something that a player may do from their own page: a command, and fields to complete it."""

    group: str
    label: str
    command: Command
    fields: tuple[Field, ...] = ()
    rolls: bool = False


def slots(label: str, track: Slots, *, chart: bool = False) -> Reading:
    return Reading(label, track.marked, track.max, marked=True, chart=chart, glance=track.max > 0)


def words(label: str, names: list[str] | tuple[str, ...], *, glance: bool = True) -> Reading:
    """A list of names as one reading, which is left out of `status` while it is empty."""
    return Reading(label, ", ".join(names), glance=glance and bool(names))
