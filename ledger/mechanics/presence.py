"""Who is with the party: a character can be away for a while, or retire for good.

A game that lists this module has the three commands. One with more to check decides them itself,
and hands the character to `leave`.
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
    """What these rules read of a character."""

    @property
    def name(self) -> str: ...

    @property
    def away(self) -> bool: ...

    @property
    def state(self) -> str: ...


C = TypeVar("C", bound=Presence)


class PartyMember(Member):
    """A character who can be away or retired. A game adds its own states to these."""

    away: bool = False
    retired: bool = False

    @property
    def state(self) -> str:
        return "retired" if self.retired else "active"

    @property
    def living(self) -> bool:
        """Whether their story goes on."""
        return not self.retired

    @property
    def present(self) -> bool:
        return self.living and not self.away

    @property
    def alerts(self) -> tuple[str, ...]:
        """Their standing, where it is not the usual one."""
        return (*[self.state] * (self.state != "active"), *["away"] * (self.away and self.living))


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
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, retired=True)


def returning(who: str) -> Suggest:
    return Suggest(sync.Sync, "To return them", who=who, values={"state": "active"})


def not_retired(character: C) -> C:
    if character.state == "retired":
        raise Refusal(f"{character.name} has retired.", returning(character.name))
    return character


def here(character: C) -> C:
    """Only a character who is with the party acts, or is acted on by it."""
    if not_retired(character).away:
        raise Refusal(f"{character.name} is away.", Suggest(Back, who=character.name))
    return character


def leave(character: Presence) -> WentAway:
    return WentAway(here(character).name)


def reading(character: Presence) -> Reading:
    state = f"{character.state}, away" if character.away else character.state
    return Reading("State", state, glance=False)


def offers(character: PartyMember) -> Iterator[Offer]:
    """All that a character who is not with the party can do."""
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
    yield Retired(not_retired(turn.table.characters[command.who]).name)
