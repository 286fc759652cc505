"""Defines optional base classes for the few commands that need more than `Command` offers.

Each class adds one method. A new command passes through them in this order:

1. `UsesLibrary.with_library`
2. `FillsFromSeat.from_seat`, if a player gave the command
3. `Command.resolve`, and then the `@admits` checks
4. `Command.allowed`, if a player gave the command
5. `KeepsTypedResult.with_result_of`, if the command corrects another
6. The `@decides` rule, and then `Command.public_part`

When a stored command is decided again on another state, only `KeepsMeaning.as_meant` runs before
its rule. A merge asks `HappensOnce.once` before it copies a step from the other copy.

To *decide* a command is to run its rule. `table` is the game's state. A player's *seat* is the role
from collections.abc import Sequence
from which they act, and `own` has the names of that seat's characters.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Self

from msgspec import Struct

from ledger.core.vocabulary import Command, Event


class UsesLibrary(Command):
    """A command that takes numbers from the GM's library, which no rule may read."""

    def with_library(self, library: Any, table: Any) -> Self:
        """Return this command with the library's numbers for the names in it."""
        raise NotImplementedError

    @classmethod
    def open_listings(cls, field: str, library: Any, table: Any, who: str) -> Sequence[Any]:
        """Return the only listings that a form offers `who` for a field, if it is limited."""
        return ()


class FillsFromSeat(Command):
    """A command in which a player may leave out what their seat implies, such as their name."""

    def from_seat(self, table: Any, own: Collection[str]) -> Self:
        """Return this command filled in for the player who owns these characters."""
        raise NotImplementedError


class KeepsTypedResult(Command):
    """A command whose fields hold a typed result, such as real cards, that a correction keeps.

    Dice do not need this class, since a correction always keeps their faces.
    """

    def with_result_of(self, corrected: Command) -> Self:
        """Return this command with the result of `corrected`, unless it has its own result."""
        raise NotImplementedError


class Counterparts(Struct, frozen=True):
    """Translates names and entry numbers from one state to another. Only a merge changes them."""

    name: Callable[[str], str] = str
    entry: Callable[[int], int] = int
    is_merge: bool = False


class KeepsMeaning(Command):
    """A command that means "the latest" or "all", and so depends on the state it was given on.

    A correction, a merge and an approved request each decide a command on a state that has changed
    since it was given.
    """

    def as_meant(self, then: Any, now: Any, counterparts: Counterparts) -> Self:
        """Return a command that means in state `now` what this meant in state `then`, or refuse.

        After a correction, "all" should include whatever the correction added. In a merge it must
        not include things that only this copy has, so check `counterparts.is_merge`.
        """
        raise NotImplementedError


class HappensOnce(Command):
    """A command for something that rarely happens twice, such as gaining a level.

    If both copies of a campaign record the same thing, a merge stops and asks the GM.
    """

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Return what this step did, as pairs of a character (or "") and a description."""
        raise NotImplementedError


# method name -> the base class that a command must extend, or the ledger never calls the method
BASES: dict[str, type[Command]] = {
    "with_library": UsesLibrary,
    "from_seat": FillsFromSeat,
    "with_result_of": KeepsTypedResult,
    "as_meant": KeepsMeaning,
    "once": HappensOnce,
}
