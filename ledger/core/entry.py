"""Defines an entry and its parts. docs/format.md describes each stored field.

- A *step* is one command of play with its dice and events. An *entry* adds the log's bookkeeping.
  An undo or a dispute is an entry too, but is not play.
- A *travel* is an undo, redo or rewind. The *path* is the chain of `base` entries that leads to a
  state, and a *turn* is a travel or a correction on that path.
- A *ruling* is a `strike` or a `correct`. An entry *on the record*, such as a dispute, is never
  undone.
- A *carried* entry is one that a merge copied from another copy of the campaign.
- A *seal* commits in advance to a series of *draws*, each the random number behind one roll.
- A *second try* is a roll that is made after the same character's roll was taken back.
"""

from typing import Annotated, Literal

from msgspec import Meta

from ledger.core import limits
from ledger.core.commands import OnRecord, Ruling, Secret
from ledger.core.vocabulary import Command, Event, Value

Origin = Literal["typed", "sealed", "imported", "carried"]
Sides = Annotated[int, Meta(ge=1, le=limits.SIDES)]


# Things in the state that a rule is not shown. Each is given by its name or, if it is a secret
# countdown, by the number of the entry that made it.
Unseen = tuple[str | int, ...]


class Die(Value, array_like=True):
    role: str
    sides: Sides
    face: Sides
    origin: Origin


class Part(Value):
    """The hidden part of one step.

    Its `note` and `id` are each stored as a separate part, whose hash is in `apart`, so that the
    step can be revealed without them.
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
    """One command with its dice and events. A corrected version keeps the original's number.

    The plain fields are public. The `full_` properties add the hidden part, if this copy has it.
    """

    n: int
    command: Command
    dice: tuple[Die, ...] = ()
    events: tuple[Event, ...] = ()
    note: str = ""
    forgiven: bool = False
    part: str = ""  # the hash of the hidden part, if there is one
    hidden: Part | None = None  # stored beside the public bytes, and never in them
    unseen: Unseen = ()  # what was hidden from the rule, in a step that a merge carried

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
        """Return whether the step has a hidden part that this copy lacks."""
        return bool(self.part) and self.hidden is None

    @property
    def is_discreet(self) -> bool:
        """Return whether some of the command or the note is secret, and not only some results."""
        return bool(self.hidden and (self.hidden.command or self.hidden.note))

    @property
    def is_roll(self) -> bool:
        """Return whether players can tell that this step was a roll."""
        if type(self.command) is Secret:
            return self.command.rolled
        if self.dice:
            return True
        for event in self.events:  # noqa: SIM110 (a loop is much quicker than any())
            if event.is_roll:
                return True
        return False


class TakenBackRoll(Value, array_like=True):
    """A roll that was taken back. The next roll of its kind in that session is a second try."""

    kind: str
    session: int
    entry: int


class Pointers(Value):
    """Numbers of earlier entries, which would otherwise take a scan of the whole log to find."""

    undo: int = 0  # the entry whose state an undo would return to
    redo: int = 0  # the same for a redo
    record: int = 0  # the latest entry that is a ruling or is on the record
    turn: int = 0  # the latest travel or correction on the path
    disputed: tuple[int, ...] = ()  # the entries that have an open dispute
    taken_back: tuple[tuple[str, int], ...] = ()  # `waiting`, as it was stored when ENGINE was 1
    waiting: tuple[TakenBackRoll, ...] = ()
    requests: tuple[int, ...] = ()  # the requests that the GM has yet to answer


class Position(Value):
    """Where the sealed dice stand after an entry."""

    seal: int = 0  # the entry that published the seal in use
    draw: int = 0  # the index of the next draw
    link: str = ""  # the hash that commits to the next draw and to all later draws
    spare: int = 0  # the entry that published the seal to use next, or 0
    cuts: str = ""  # the running hash of the phrases that players gave to `cut`


class Draw(Value):
    """The sealed draw that an entry used: its value or, for a secret roll, only its digest."""

    value: str = ""
    digest: str = ""
    salt: str = ""


class Carried(Value):
    """Where a merge brought an entry from. Nothing proves these fields."""

    merge: int
    entry: int  # its number in the other copy
    hash: str  # its `Entry.identity`
    time: str = ""
    version: str = ""  # if the other copy corrected it, that correction's `Entry.identity`
    again: bool = False  # it was a second try
    harmless: bool = False  # it was a second try of the kind that only an audit mentions


class Entry(Step):
    """One accepted command, as the log stores it."""

    base: int = 0  # the entry whose state this one builds on
    time: str = ""
    by: str = ""
    id: str = ""
    seat: int = 0  # who gave it: the `joined` of that player's character, or -1 for any player
    rules: int = 0
    engine: int = 1
    prev: str = ""
    pointers: Pointers = Pointers()
    position: Position = Position()
    draw: Draw | None = None
    seal: str = ""
    joined: bool = False  # one undo takes it back together with the entry before it
    carried: Carried | None = None
    repeats: int = 0  # if this is a second try, the entry of the roll that was taken back
    moved: tuple[int, ...] = ()  # the steps that an undo took back or a redo brought back
    rank: int = 0  # for a turn, its position among the turns on the path, from 1
    skip: int = 0  # for a turn, a skip-list pointer to an earlier turn
    revised: tuple[Step, ...] = ()
    struck: tuple[int, ...] = ()
    disclosed: str = ""
    disclosed_too: tuple[str, ...] = ()
    approves: int = 0  # the player's request that this entry grants
    hash: str = ""  # the hash of the public bytes, which therefore do not include it

    # A decoded entry is an instance of a subclass, but must equal the entry that was written.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and (self.n, self.hash) == (other.n, other.hash)

    def __hash__(self) -> int:
        return hash(self.hash)

    @property
    def identity(self) -> str:
        """Return the hash that the entry had where it was first made. A merge preserves this."""
        return self.carried.hash if self.carried else self.hash

    @property
    def receipt(self) -> str:
        return f"{self.n}:{self.hash[:32]}"

    @property
    def disclosures(self) -> tuple[str, ...]:
        """Return the exact text of each hidden part that this reveal made public."""
        return (self.disclosed, *self.disclosed_too) if self.disclosed else self.disclosed_too

    @property
    def last_turn(self) -> int:
        """Return the latest travel or correction on the path, which may be this entry."""
        return self.n if self.rank else self.pointers.turn

    @property
    def last_record(self) -> int:
        """Return the latest ruling or entry on the record, which may be this entry."""
        return self.n if isinstance(self.command, (OnRecord, Ruling)) else self.pointers.record
