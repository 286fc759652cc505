"""The part of the state that every game has."""

from collections.abc import Callable, Collection
from typing import Any, Self

from msgspec.structs import replace

from ledger.core.vocabulary import Value

# Names the snapshots' stream, with the game's own version. Raise it when these structs change.
VERSION = 1

SettingValue = bool | int | str | tuple[int, ...] | None


class Slots(Value):
    """A track whose slots get marked. 0 marked is unhurt."""

    marked: int
    max: int

    @property
    def free(self) -> int:
        return self.max - self.marked

    def plus(self, amount: int) -> "Slots":
        return Slots(self.marked + amount, self.max)


class Member(Value):
    """What every game knows of a character. `joined`, an entry's number, outlives a renaming."""

    name: str
    joined: int
    player: str = ""
    formerly: tuple[str, ...] = ()


class Countdown(Value):
    """All that is known of a countdown lives here, so that revealing it publishes it whole."""

    value: int
    start: int
    kind: str
    fired: int = 0
    loop: bool = False
    grow: int = 0
    paused: bool = False
    secret: int = 0  # the entry that made it in secret
    work: dict[str, int] = {}  # by character, ticks that have not landed yet
    needs: str = ""


class Table(Value):
    """The state of a campaign. Nothing here grows with the length of its history."""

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
        return self.with_character(who, **{field: getattr(self.characters[who], field) + amount})

    def joined_by(self, character: Member) -> Self:
        return replace(self, characters={**self.characters, character.name: character})

    def with_countdown(self, name: str, /, **changes: Any) -> Self:
        changed = replace(self.countdowns[name], **changes)
        return replace(self, countdowns={**self.countdowns, name: changed})

    def fills(self, countdown: str) -> bool:
        """Whether a countdown is drawn as a bar that fills. Its value falls to 0 either way."""
        return False

    def new_words(self) -> set[str]:
        """The names on the table that are some event's `new_words`. A game adds its own."""
        return set(self.countdowns)

    def after_step(self, number: int) -> Self:
        """The state at the end of a step, for a game that notes which entry began something."""
        return self

    def guessed(self) -> Self:
        """The players' state with stand-ins for any secret numbers, to try their commands on."""
        return self

    def only(self, wanted: Callable[[str], bool]) -> Self:
        """The state with only some of its characters, countdowns and other named things."""
        held = {field: getattr(self, field) for field in self.__struct_fields__}
        return replace(
            self,
            **{
                field: {name: thing for name, thing in things.items() if wanted(name)}
                for field, things in held.items()
                if isinstance(things, dict) and field != "settings"
            },
        )

    def less(self, unseen: Collection[str | int]) -> Self:
        """The state without these named things, nor the secret countdowns of these entries."""
        secret = {name for name, countdown in self.countdowns.items() if countdown.secret in unseen}
        return self.only(lambda name: name not in unseen and name not in secret)

    def named(self) -> set[str]:
        """The names of all that `only` chooses among."""
        held = (getattr(self, field) for field in self.__struct_fields__ if field != "settings")
        return {name for things in held if isinstance(things, dict) for name in things}

    def engaged(self) -> set[str]:
        """The things with a part in something under way, which must be there when it ends."""
        return {name for name, countdown in self.countdowns.items() if countdown.work}

    def renamed(self, old: str, new: str) -> Self:
        """The state with a character renamed. A game extends this where it stores names."""
        table = self.with_character(old, name=new, formerly=(*self.characters[old].formerly, old))
        countdowns = {
            name: replace(countdown, work=rekeyed(countdown.work, old, new))
            for name, countdown in table.countdowns.items()
        }
        return replace(table, characters=rekeyed(table.characters, old, new), countdowns=countdowns)


def rekeyed(mapping: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    return {new if key == old else key: value for key, value in mapping.items()}


def without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}
