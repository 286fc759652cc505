"""Adversaries. Their coming and going is public, and their numbers are secret."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Aside, Event, Voice
from ledger.games.daggerheart.state import Foe, Numbers, Table
from ledger.mechanics.table import without


class FoesAppeared(Event, tag="foes-appeared"):
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=table.foes | dict.fromkeys(self.names, Foe()))

    def coined(self) -> tuple[str, ...]:
        return self.names


class FoesLeft(Event, tag="foes-left"):
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=without(table.foes, *self.names))


class FoeDefeated(Aside, tag="foe-defeated"):
    who: str

    def apply(self, table: Table) -> Table:
        return _with_foe(table, self.who, defeated=True)


class FoeRose(Aside, tag="foe-rose"):
    who: str

    def apply(self, table: Table) -> Table:
        return _with_foe(table, self.who, defeated=False)


class BehindTheScreen(Event):
    def is_secret(self, table: Table) -> bool:
        return True


class FoesNumbered(BehindTheScreen, tag="foes-numbered"):
    names: tuple[str, ...]
    numbers: Numbers

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = _with_foe(table, name, numbers=self.numbers)
        return table


class FoeMarked(BehindTheScreen, tag="foe-marked"):
    """A negative amount clears."""

    who: str
    track: str
    amount: int

    def apply(self, table: Table) -> Table:
        numbers: Any = table.foes[self.who].numbers
        return table.with_numbers(
            self.who, **{self.track: getattr(numbers, self.track).plus(self.amount)}
        )

    def voice(self) -> Voice:
        return Voice.QUIET


class FoeSynced(BehindTheScreen, tag="foe-synced"):
    who: str
    said: dict[str, str]


class FoeHit(BehindTheScreen, tag="foe-hit"):
    who: str
    severity: int


class DifficultyUsed(BehindTheScreen, tag="difficulty-used"):
    who: str
    difficulty: int

    def voice(self) -> Voice:
        return Voice.QUIET


def _with_foe(table: Table, name: str, **changes: Any) -> Table:
    return replace(table, foes={**table.foes, name: replace(table.foes[name], **changes)})
