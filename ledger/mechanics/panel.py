"""Defines the panel: the view of a game's state that `status`, `diff`, `why` and the page draw.

A panel has a *card* for each character or adversary, and a *reading* for each labelled value. An
*offer* is a button, and what is *owed* is something that play is waiting for, such as a death move.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, Self

from msgspec.structs import replace

from ledger.core.hints import Suggest, either
from ledger.core.text import counted
from ledger.core.vocabulary import CardRow, Command, Event, Value
from ledger.mechanics.party import Resting, Rests
from ledger.mechanics.table import Slots

# A longer track with buttons is shown as a number, since its boxes would be too small to tap.
MOST_BOXES_TO_TAP = 12


class Reading(Value):
    """One labelled value on the display. A number with a `limit` is drawn as boxes."""

    label: str
    value: int | str
    limit: int | None = None
    marked: bool = False  # the value counts marked slots, and not something that is held
    harmful: bool = False  # a higher value is worse, in a game that does not say "marked"
    crossed: int = 0  # the number of further boxes that are crossed out
    group: str = ""  # if given, the reading is listed on a line with this heading, and not drawn
    glance: bool = True  # shown in the whole party's status, and not only on the one sheet
    chart: bool = False  # plotted on the recap's chart
    alias: str = ""  # another name that `why` accepts for it
    brief: str = ""  # a shorter value, for a crowded screen
    fills: bool = False  # drawn as a progress bar, and `value` is the part that remains


class Card(Value):
    """A character or an adversary on the display."""

    key: str  # identifies the card, even after a renaming
    name: str
    caption: str = ""
    alerts: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    gone: bool = False  # dead, retired or away, so one line is enough
    # The kind and name of each thing from the library, and then any of its features that are held,
    # if not all are.
    listings: tuple[tuple[str, ...], ...] = ()
    # Gives each number's label, and how it adds up. It is a function because only a sheet needs it.
    workings: Callable[[], Sequence[tuple[str, str]]] = tuple
    brief: str = ""  # a shorter caption, for a crowded screen
    group: str = ""  # a page draws the cards that share this name as one, as it does Minions
    highlight: str = ""  # why a page makes it stand out, such as "spotlight"


class Owed(Value):
    """Something that play is waiting for, with the commands that can provide it."""

    text: str
    options: tuple[Suggest, ...]
    holder: str = ""  # given for an offer, which a page shows only to its holder, as a button
    folded: bool = False  # it repeats what a page shows elsewhere, so the page folds it away

    @property
    def command(self) -> str:
        """Return the commands as a terminal shows them."""
        return either(self.options)


# Where a page puts an offer:
# - "list": in a list under its heading
# - "due": among the things that play is waiting for
# - "roll": with the rolls on a sheet, or with the GM's tools
# - "card": on a card
# - "staged": in sight on the GM's table, as something that is ready for later
# - "up" and "down": on the empty boxes and on the filled boxes of a reading
OfferPlace = Literal["list", "due", "roll", "card", "staged", "up", "down"]


class Offer(Value):
    """A command that a page shows as a button."""

    group: str  # the heading that it goes under
    label: str
    suggest: Suggest
    place: OfferPlace = "list"
    card: str = ""  # the name of the card to put it on, if not the offered character's own
    reading: str = ""  # the label of the reading that it moves up or down
    detail: str = ""  # its bonus, its cost, or what it does
    shown: dict[str, str] = {}  # choice -> its label in the form. The key "" is for no choice
    labels: dict[str, str] = {}  # field -> its label in the form, if not the usual one
    current: dict[str, Any] = {}  # field -> its value now. The form sends it only if it changes
    filled: dict[str, Any] = {}  # field -> the value that the form opens with, and always sends
    required: tuple[str, ...] = ()  # fields that this use of the command cannot do without
    more: tuple[str, ...] = ()  # fields that the form keeps under "More options"
    about: tuple[str, ...] = ()  # as one of `Card.listings`: the library's text for the form
    # The tab of a player's page that lists it, if not "More". For the GM's own offers, the button
    # among the tools that opens a list of them.
    tab: str = ""
    symbol: str = ""  # stands for the label on a card, where there is little room
    lacking: str = ""  # why it cannot be used just now. A page keeps its place, and greys it
    asks: bool = False  # it opens its form, with a preview, even if there is nothing to fill in
    rolls: bool = True  # False if it is known to roll no dice, though its command can
    chosen: bool | None = None  # for a button that is one side of a switch: whether it is on
    # For an offer that responds to an event. `cue` is called with each of the character's latest
    # events. It returns True for an event to respond to, False for an event which shows that the
    # response has been made, and None for any other event.
    cue: Callable[[Event], bool | None] | None = None

    def at(self, place: OfferPlace, **changes: Any) -> Self:
        """Return this offer in another place, and with any other changes."""
        return replace(self, place=place, **changes)


class Underway(Value):
    """Something that is in progress, such as a hand of cards."""

    title: str
    lines: tuple[str, ...] = ()
    rows: tuple[CardRow, ...] = ()  # playing cards, which a page draws in place of the lines


class Panel(Value):
    """Everything that a game shows of its state."""

    readings: tuple[Reading, ...] = ()  # those that belong to no one character
    party: tuple[Card, ...] = ()
    foes: tuple[Card, ...] = ()
    underway: tuple[Underway, ...] = ()
    owed: tuple[Owed, ...] = ()
    rests: Rests = Rests()  # the game passes on its party's `rests`
    # Yields the GM's offers for a state. It is a function because most panels never need them.
    for_gm: Callable[[Any], Iterable[Offer]] | None = None

    @property
    def in_progress(self) -> tuple[Underway, ...]:
        """Return all that is under way, starting with any rest."""
        if self.rests.open is None:
            return self.underway
        return (_describe_rest(self.rests.open), *self.underway)


def _describe_rest(rest: Resting) -> Underway:
    lines = [rest.remark] if rest.remark else []
    for who, left in rest.left.items():
        moves = [*rest.taken.get(who, ()), f"{counted(left, *rest.unit)} left"]
        lines.append(f"{who}: {'; '.join(moves)}")
    return Underway(f"A {rest.kind}", tuple(lines))


def slots(label: str, track: Slots, *, chart: bool = False) -> Reading:
    """Return a reading for a track. `status` leaves it out if the track has no slots."""
    return Reading(label, track.marked, track.max, marked=True, chart=chart, glance=track.max > 0)


def words(label: str, names: Sequence[str], *, glance: bool = True) -> Reading:
    """Return one reading for a list of names. `status` leaves it out while the list is empty."""
    return Reading(label, ", ".join(names), glance=glance and bool(names))


def stepping(reading: str, up: Offer, down: Offer, card: str = "") -> Iterator[Offer]:
    """Place two offers on a reading's boxes, so that a tap moves the reading up or down."""
    yield up.at("up", reading=reading, card=card)
    yield down.at("down", reading=reading, card=card)


def due(offers: Iterable[Offer]) -> Iterator[Offer]:
    """Place offers among the things that play is waiting for."""
    return (offer.at("due") for offer in offers)


def offering(character: str) -> Callable[..., Offer]:
    """Return a function that builds offers whose `who` is this character."""

    def offer(group: str, label: str, command: type[Command], **fields: object) -> Offer:
        return Offer(group, label, Suggest(command, **{"who": character} | fields))

    return offer
