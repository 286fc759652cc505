"""Keeps track of who is with the party. A character can be away for a while, or retire for good.

A game that lists this module in its `modules` gets `away`, `back` and `retire`. A game that needs
more checks declares its own rule for `away`, and calls `leave` from there.
"""

from collections.abc import Iterator
from typing import Protocol, TypeVar

from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Section
from ledger.core.vocabulary import Command, Event
from ledger.mechanics import sync
from ledger.mechanics.names import Who
from ledger.mechanics.panel import Offer, Reading
from ledger.mechanics.table import Member, Table
from ledger.mechanics.targets import Also
from ledger.mechanics.turn import Events, Turn, decides

PARTY = Section("the party")


class Presence(Protocol):
    """The attributes of a character that these rules use."""

    @property
    def name(self) -> str: ...

    @property
    def away(self) -> bool: ...

    @property
    def state(self) -> str: ...


C = TypeVar("C", bound=Presence)


class PartyMember(Member):
    """A character who can be away or retired. A game may add states, such as "dead"."""

    away: bool = False
    retired: bool = False

    @property
    def state(self) -> str:
        return "retired" if self.retired else "active"

    @property
    def living(self) -> bool:
        """Whether the character is still in the story, even if they are away."""
        return self.state not in ("retired", "dead")

    @property
    def present(self) -> bool:
        return self.living and not self.away

    @property
    def alerts(self) -> tuple[str, ...]:
        """The labels for the character's card, such as "retired" or "away"."""
        labels = []
        if self.state != "active":
            labels.append(self.state)
        if self.away and self.living:
            labels.append("away")
        return tuple(labels)


class Away(Command, tag="away"):
    """Leave an absent player's character out of the party."""

    usage = PARTY("away NAME", "away bram", by=PLAYERS)
    who: Who
    also: Also = ()


class Back(Command, tag="back"):
    """Return an absent character to the party."""

    usage = PARTY("back NAME", "back bram", by=PLAYERS)
    who: Who
    also: Also = ()


class Retire(Command, tag="retire"):
    """End a character's story."""

    usage = PARTY("retire NAME", "retire bram", by=PLAYERS)
    who: Who


class WentAway(Event, tag="went-away"):
    says = "{who} is away, and out of the party meanwhile."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, away=True)


class CameBack(Event, tag="came-back"):
    says = "{who} is back with the party."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, away=False)


class Retired(Event, tag="retired"):
    says = "{who} retires."
    landmark = "retirement"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, retired=True)


def suggest_return(who: str) -> Suggest:
    """Suggest the `sync` that makes a retired or dead character active again."""
    return Suggest(sync.Sync, "To bring them back", who=who, values={"state": "active"})


def require_not_retired(character: C) -> C:
    """Return the character, or refuse if they have retired."""
    if character.state == "retired":
        raise Refusal(f"{character.name} has retired.", suggest_return(character.name))
    return character


def require_present(character: C) -> C:
    """Return the character, or refuse if they are away or have retired."""
    if require_not_retired(character).away:
        raise Refusal(f"{character.name} is away.", Suggest(Back, who=character.name))
    return character


def leave(character: Presence) -> WentAway:
    """Return the event for a character who goes away, or refuse if they are not here."""
    return WentAway(require_present(character).name)


def reading(character: Presence) -> Reading:
    """Return the "State" line of a character's sheet."""
    state = f"{character.state}, away" if character.away else character.state
    return Reading("State", state, glance=False)


def offers(character: PartyMember) -> Iterator[Offer]:
    """Yield the buttons for a character who is not with the party."""
    if character.living:
        yield Offer("The party", "Come back", Suggest(Back, who=character.name))


@decides(Away)
def away(turn: Turn[Table], command: Away) -> Events:
    yield leave(turn.table.characters[command.who])


@decides(Back)
def back(turn: Turn[Table], command: Back) -> Events:
    if not turn.table.characters[command.who].away:
        raise Refusal(f"{command.who} is not away.", Suggest(Away, who=command.who))
    yield CameBack(command.who)


@decides(Retire)
def retire(turn: Turn[Table], command: Retire) -> Events:
    yield Retired(require_not_retired(turn.table.characters[command.who]).name)
