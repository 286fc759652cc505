"""How a game describes its table. `status`, `diff`, `why` and the page are drawn from this."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, Self

from msgspec.structs import replace

from ledger.core.hints import Suggest, either
from ledger.core.text import counted
from ledger.core.vocabulary import Command, Event, Value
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
    fills: bool = False  # the value is what is left to do of a bar that fills


class Card(Value):
    """A character or an adversary. `key` stays the same when the name changes."""

    key: str
    name: str
    caption: str = ""
    alerts: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    gone: bool = False  # dead, retired or away, so one line is enough
    listings: tuple[tuple[str, str], ...] = ()  # the kind and name of what it has from the library


class Owed(Value):
    """Something that play is waiting for, and the commands that can give it."""

    text: str
    options: tuple[Suggest, ...]

    @property
    def command(self) -> str:
        """The commands as a terminal shows them."""
        return either(self.options)


# Where a page puts an offer: in a list under its heading, among what play is waiting for, with the
# rolls on a sheet or the GM's tools, on a card, or on the empty and the filled boxes of a reading.
OfferPlace = Literal["list", "due", "roll", "card", "up", "down"]


class Offer(Value):
    """A command that a page puts within one tap, under a heading."""

    group: str
    label: str
    suggest: Suggest
    place: OfferPlace = "list"
    card: str = ""  # whose card it belongs to, if not that of the character it is offered to
    reading: str = ""  # the label of the reading that it moves up or down
    detail: str = ""  # its bonus, its cost, or what it does
    shown: dict[str, str] = {}  # how its form words a choice. "" is the choice of none
    # For an offer that answers one event. It is asked about the character's latest events, and
    # says True of that one, False of one that has answered it already, and else None.
    cue: Callable[[Event], bool | None] | None = None

    def at(self, place: OfferPlace, **more: Any) -> Self:
        return replace(self, place=place, **more)


class Underway(Value):
    """Something that is in progress, such as a hand of cards."""

    title: str
    lines: tuple[str, ...] = ()


class Resting(Value):
    """A rest or a downtime that is under way, with what each character has done and has left."""

    kind: str  # as in "short rest"
    taken: dict[str, tuple[str, ...]] = {}
    left: dict[str, int] = {}
    unit: tuple[str, str] = ("move", "moves")
    remark: str = ""

    @property
    def underway(self) -> Underway:
        lines = (
            f"{who}: {'; '.join([*self.taken.get(who, ()), f'{counted(left, *self.unit)} left'])}"
            for who, left in self.left.items()
        )
        return Underway(f"A {self.kind}", (*filter(None, [self.remark]), *lines))


class Rests(Value):
    open: Resting | None = None
    short_left: int | None = None  # before the next must be long, in a game that counts them


class Panel(Value):
    readings: tuple[Reading, ...] = ()
    party: tuple[Card, ...] = ()
    foes: tuple[Card, ...] = ()
    underway: tuple[Underway, ...] = ()
    owed: tuple[Owed, ...] = ()
    rests: Rests = Rests()
    # The GM's offers, from the state. A function, since a replay reads many panels and taps none.
    for_gm: Callable[[Any], Iterable[Offer]] | None = None

    @property
    def in_progress(self) -> tuple[Underway, ...]:
        return (*([self.rests.open.underway] if self.rests.open else ()), *self.underway)


def slots(label: str, track: Slots, *, chart: bool = False) -> Reading:
    return Reading(label, track.marked, track.max, marked=True, chart=chart, glance=track.max > 0)


def words(label: str, names: list[str] | tuple[str, ...], *, glance: bool = True) -> Reading:
    """A list of names as one reading, which is left out of `status` while it is empty."""
    return Reading(label, ", ".join(names), glance=glance and bool(names))


def stepping(reading: str, up: Offer, down: Offer, card: str = "") -> Iterator[Offer]:
    """Two offers that make a reading's boxes tappable."""
    yield up.at("up", reading=reading, card=card)
    yield down.at("down", reading=reading, card=card)


def due(offers: Iterable[Offer]) -> Iterator[Offer]:
    return (each.at("due") for each in offers)


def offering(character: str) -> Callable[..., Offer]:
    """Makes offers to one character, from a group, a label, a command and its fields."""

    def offer(group: str, label: str, command: type[Command], **fields: object) -> Offer:
        return Offer(group, label, Suggest(command, **{"who": character} | fields))

    return offer
