"""The shape of an entry. docs/format.md describes each field."""

from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta

from ledger.core import limits
from ledger.core.commands import OnRecord, Ruling, Secret
from ledger.core.vocabulary import Command, Event, Value

Origin = Literal["typed", "sealed", "imported", "carried"]
Sides = Annotated[int, Meta(ge=1, le=limits.SIDES)]


# Names of things on the table. A secret countdown goes by the number of the entry that made it.
Unseen = tuple[str | int, ...]

_is_roll = attrgetter("is_roll")


class Die(Value, array_like=True):
    role: str
    sides: Sides
    face: Sides
    origin: Origin


class Part(Value):
    """The hidden part of one step.

    Its `note` and `id` are each stored as a further part, whose hash is in `apart`. So the step
    can be revealed without them.
    """

    n: int
    salt: str = ""
    command: Command | None = None
    dice: tuple[Die, ...] = ()
    events: tuple[Event, ...] = ()
    note: str = ""
    draw: str = ""
    id: str = ""
    apart: tuple[str, ...] = ()


class Step(Value):
    """One command with its dice and events, under the number that people know it by.

    The plain fields are public. The `full_` properties add the hidden part, where it is at hand.
    """

    n: int
    command: Command
    dice: tuple[Die, ...] = ()
    events: tuple[Event, ...] = ()
    note: str = ""
    forgiven: bool = False
    part: str = ""
    hidden: Part | None = None  # travels beside the public bytes, never in them
    unseen: Unseen = ()  # in a step that a merge carried, what it is decided without

    @property
    def full_command(self) -> Command:
        return self.hidden.command if self.hidden and self.hidden.command else self.command

    @property
    def full_dice(self) -> tuple[Die, ...]:
        return self.dice + self.hidden.dice if self.hidden else self.dice

    @property
    def full_events(self) -> tuple[Event, ...]:
        return self.events + self.hidden.events if self.hidden else self.events

    @property
    def full_note(self) -> str:
        return self.hidden.note or self.note if self.hidden else self.note

    @property
    def withheld(self) -> bool:
        """Whether there is a hidden part that this copy lacks."""
        return bool(self.part) and self.hidden is None

    @property
    def is_discreet(self) -> bool:
        """Whether some of what was typed is secret, as against only some of its results."""
        return bool(self.hidden and (self.hidden.command or self.hidden.note))

    @property
    def is_roll(self) -> bool:
        """Whether players can tell that this step was a roll."""
        if type(self.command) is Secret:
            return self.command.rolled
        return bool(self.dice) or any(map(_is_roll, self.events))


class Waiting(Value, array_like=True):
    """A roll that was taken back. The next of its kind in its session is a second try."""

    kind: str
    session: int
    entry: int


class Pointers(Value):
    """What would otherwise take a walk through the whole history to find."""

    undo: int = 0
    redo: int = 0
    record: int = 0
    turn: int = 0
    disputed: tuple[int, ...] = ()
    taken_back: tuple[tuple[str, int], ...] = ()  # what engine 1 had in place of `waiting`
    waiting: tuple[Waiting, ...] = ()
    requests: tuple[int, ...] = ()  # those that the GM has yet to answer


class Position(Value):
    """Where the sealed dice stand after an entry."""

    seal: int = 0
    draw: int = 0
    link: str = ""
    spare: int = 0
    cuts: str = ""


class Draw(Value):
    """The sealed draw that an entry used: its value or, for a secret roll, only its digest."""

    value: str = ""
    digest: str = ""
    salt: str = ""


class Carried(Value):
    """Where a merge brought an entry from. It is the word of whoever merged."""

    merge: int
    entry: int  # its number in the other copy
    hash: str  # its identity: the hash that it had where it was first made
    time: str = ""
    version: str = ""  # the identity of the correction that made it what it is
    again: bool = False  # it was a second try
    harmless: bool = False  # of the kind that only an audit names


class Entry(Step):
    """One accepted command."""

    base: int = 0
    time: str = ""
    by: str = ""
    id: str = ""
    seat: int = 0  # the entry that added the character whose seat made this, or -1 for any player
    rules: int = 0
    engine: int = 1
    prev: str = ""
    pointers: Pointers = Pointers()
    position: Position = Position()
    draw: Draw | None = None
    seal: str = ""
    joined: bool = False
    carried: Carried | None = None
    repeats: int = 0
    moved: tuple[int, ...] = ()
    rank: int = 0
    skip: int = 0
    revised: tuple[Step, ...] = ()
    struck: tuple[int, ...] = ()
    disclosed: str = ""
    disclosed_too: tuple[str, ...] = ()
    approves: int = 0  # the player's request that this entry grants
    hash: str = ""  # of the public bytes, so never in them

    # One read from a file is of a game's own subclass, and is still the same entry.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and (self.n, self.hash) == (other.n, other.hash)

    def __hash__(self) -> int:
        return hash(self.hash)

    @property
    def identity(self) -> str:
        """What it is known by in every copy: the hash that it had where it was first made."""
        return self.carried.hash if self.carried else self.hash

    @property
    def receipt(self) -> str:
        return f"{self.n}:{self.hash[:32]}"

    @property
    def disclosures(self) -> tuple[str, ...]:
        """The exact text of each hidden part that this reveal made public."""
        return (self.disclosed, *self.disclosed_too) if self.disclosed else self.disclosed_too

    @property
    def last_turn(self) -> int:
        """The latest travel or correction on the path of bases, this entry included."""
        return self.n if self.rank else self.pointers.turn

    @property
    def last_record(self) -> int:
        """The latest entry of the record, or ruling, this entry included."""
        return self.n if isinstance(self.command, (OnRecord, Ruling)) else self.pointers.record
