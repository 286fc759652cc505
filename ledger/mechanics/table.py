"""Defines the part of a campaign's state that every game has.

The class of the state is `Table`, as in everything that is on the gaming table.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, Self

from msgspec.structs import asdict, replace

from ledger.core.vocabulary import Value

# Raise this when a struct in this file changes, so that older snapshots are not read.
VERSION = 1

SettingValue = bool | int | str | tuple[int, ...] | None


class Slots(Value):
    """A track of slots that get marked, such as HP. An unhurt character has none marked."""

    marked: int
    max: int

    @property
    def free(self) -> int:
        return self.max - self.marked

    def plus(self, amount: int) -> "Slots":
        return Slots(self.marked + amount, self.max)


class Member(Value):
    """The base of a game's character."""

    name: str
    joined: int  # the entry that added them, which still identifies them after a renaming
    player: str = ""
    formerly: tuple[str, ...] = ()  # their earlier names


class Countdown(Value):
    """A countdown. Keep all of its state here, so that revealing a secret one publishes it all."""

    value: int
    start: int
    kind: str
    fired: int = 0  # how many times it has reached 0
    loop: bool = False
    grow: int = 0  # added to `start` each time it loops
    paused: bool = False
    secret: int = 0  # the entry that created it in secret, or 0 if it is public
    work: dict[str, int] = {}  # character -> the ticks that will be applied later
    needs: str = ""  # an asset that must be at hand before work on it starts


class Table(Value):
    """The state of a campaign. Nothing in it may grow with the length of the history.

    A game extends this class with its own fields, and overrides the methods that concern them.
    """

    # A game raises this when the shape of its state changes, so that older snapshots are not read.
    version: ClassVar[int] = 1

    campaign: str = ""
    settings: dict[str, SettingValue] = {}
    session: int | None = None
    session_title: str = ""
    last_session: int | None = None
    characters: dict[str, Any] = {}
    countdowns: dict[str, Countdown] = {}

    def with_character(self, who: str, /, **changes: Any) -> Self:
        changed = replace(self.characters[who], **changes)
        return replace(self, characters={**self.characters, who: changed})

    def plus(self, who: str, field: str, amount: int) -> Self:
        """Return the state with an amount added to one of a character's numbers."""
        return self.with_character(who, **{field: getattr(self.characters[who], field) + amount})

    def joined_by(self, character: Member) -> Self:
        return replace(self, characters={**self.characters, character.name: character})

    def with_countdown(self, name: str, /, **changes: Any) -> Self:
        changed = replace(self.countdowns[name], **changes)
        return replace(self, countdowns={**self.countdowns, name: changed})

    def groups(self) -> Mapping[str, Sequence[str]]:
        """Return group word -> the names of its members, for groups of targets such as `party`."""
        return {}

    def fills(self, countdown: str) -> bool:
        """Return whether a countdown is drawn as a bar that fills. Its value still falls to 0."""
        return False

    def new_words(self) -> set[str]:
        """Return the names in the state that came from an `Event.new_words`."""
        return set(self.countdowns)

    def after_step(self, number: int) -> Self:
        """Return the state at the end of entry `number`, for a game that records entry numbers."""
        return self

    def guessed(self) -> Self:
        """Return the players' state with placeholders for any secret numbers.

        A player's command is tried on this state first, so that no refusal can reveal a secret.
        """
        return self

    def engaged(self) -> set[str]:
        """Return the names of the things involved in an unfinished activity, such as a rest.

        A merge never hides these from a rule, since they must be there when the activity ends.
        """
        return {name for name, countdown in self.countdowns.items() if countdown.work}

    def renamed(self, old: str, new: str) -> Self:
        """Return the state with a character renamed. Extend this wherever a game stores a name."""
        table = self.with_character(old, name=new, formerly=(*self.characters[old].formerly, old))
        countdowns = {
            name: replace(countdown, work=rekeyed(countdown.work, old, new))
            for name, countdown in table.countdowns.items()
        }
        return replace(table, characters=rekeyed(table.characters, old, new), countdowns=countdowns)

    def named(self) -> set[str]:
        """Return the names of all the characters, countdowns and other things kept by name."""
        return {name for things in self._things_by_field().values() for name in things}

    def only(self, wanted: Callable[[str], bool]) -> Self:
        """Return the state with only the named things for which `wanted(name)` is true."""
        kept = {
            field: {name: thing for name, thing in things.items() if wanted(name)}
            for field, things in self._things_by_field().items()
        }
        return replace(self, **kept)

    def less(self, unseen: Collection[str | int]) -> Self:
        """Return the state without some things.

        `unseen` holds their names or, for a secret countdown, the number of the entry that made it.
        """
        secret = {name for name, countdown in self.countdowns.items() if countdown.secret in unseen}
        return self.only(lambda name: name not in unseen and name not in secret)

    def _things_by_field(self) -> dict[str, dict[str, Any]]:
        """Return field name -> (name -> thing), for every dict field except `settings`."""
        values = asdict(self)
        del values["settings"]
        return {field: value for field, value in values.items() if isinstance(value, dict)}


def rekeyed(mapping: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """Return a copy of a dict with one key renamed, in the same order."""
    return {new if key == old else key: value for key, value in mapping.items()}


def without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}
