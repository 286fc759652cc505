"""Adversaries. Their coming and going is public, and their numbers are secret."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events.sheet import assigned
from ledger.games.daggerheart.events.tracks import SEVERITIES
from ledger.games.daggerheart.state import TRACKS, Foe, Numbers, Table
from ledger.kit import Aside, Blow, Event, Voice, listed
from ledger.mechanics.table import without


class FoesAppeared(Event, tag="foes-appeared"):
    says = "Into the scene: {names}."
    landmark = "fight"
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=table.foes | dict.fromkeys(self.names, Foe()))

    def coined(self) -> tuple[str, ...]:
        return self.names


class FoesLeft(Event, tag="foes-left"):
    says = "Out of the scene: {names}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=without(table.foes, *self.names))


class FoeDefeated(Aside, tag="foe-defeated"):
    says = "{who} is defeated."
    rule = "An adversary is defeated at its last HP."
    who: str

    def apply(self, table: Table) -> Table:
        return _with_foe(table, self.who, defeated=True)

    def blow(self) -> Blow:
        return Blow("", (self.who,), fell=True)


class FoeRose(Aside, tag="foe-rose"):
    says = "{who} is back in the fight."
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

    def tell(self) -> str:
        numbers, limits = self.numbers, self.numbers.thresholds
        parts = [f"{numbers.hp.max} HP", f"{numbers.stress.max} Stress"]
        parts += [f"thresholds {limits.major}/{limits.severe}"] if limits else []
        parts += [] if numbers.difficulty is None else [f"difficulty {numbers.difficulty}"]
        return f"{'Each' if self.names[1:] else 'It'} has {listed(parts)}."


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

    def tell(self) -> str:
        verb = "marks" if self.amount > 0 else "clears"
        return f"{self.who} {verb} {abs(self.amount)} {TRACKS[self.track]}."


class FoeSynced(BehindTheScreen, tag="foe-synced"):
    who: str
    said: dict[str, str]

    def tell(self) -> str:
        return f"On the GM's word, {self.who} has {assigned(self.said)}."


class FoeHit(BehindTheScreen, tag="foe-hit"):
    who: str
    severity: int

    def tell(self) -> str:
        return f"{SEVERITIES[self.severity].capitalize()}."


class DifficultyUsed(BehindTheScreen, tag="difficulty-used"):
    says = "{who}'s difficulty is {difficulty}."
    who: str
    difficulty: int

    def voice(self) -> Voice:
        return Voice.QUIET


def _with_foe(table: Table, name: str, **changes: Any) -> Table:
    return replace(table, foes={**table.foes, name: replace(table.foes[name], **changes)})
