"""Adversaries. Their coming and going is public, and their numbers are secret."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.descriptions import block, price, roster, sourced
from ledger.games.daggerheart.events.tracks import SEVERITIES
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import TRACKS, Foe, Numbers, Staged, Table
from ledger.kit import Aside, Blow, Event, Voice, listed, sync, tables

MOMENTUM = "Momentum"


class FoesAppeared(Event, tag="foes-appeared"):
    says = "Into the scene: {names}."
    landmark = "fight"
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=table.foes | dict.fromkeys(self.names, Foe()))

    def new_words(self) -> tuple[str, ...]:
        return self.names


class FoesLeft(Event, tag="foes-left"):
    says = "Out of the scene: {names}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=tables.without(table.foes, *self.names)).forgetting(self.names)


class FoeDefeated(Aside, tag="foe-defeated"):
    says = "{who} is defeated."
    rule = "An adversary is defeated at its last HP."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, defeated=True)

    def blow(self) -> Blow:
        return Blow("", (self.who,), fell=True)


class FoeRevived(Aside, tag="foe-rose"):
    says = "{who} is back in the fight."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, defeated=False)


class SecretEvent(Event):
    def is_secret(self, table: Table) -> bool:
        return True


class FoeVulnerabilityChanged(Aside, tag="strain-changed"):
    rule = "An adversary whose Stress is full is Vulnerable."
    who: str
    full: bool

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, strained=self.full)

    def tell(self) -> str:
        if self.full:
            return f"{self.who} is Vulnerable, with all Stress marked."
        return f"{self.who} is no longer Vulnerable from Stress."


class FoeActed(Event, tag="foe-acted"):
    """All that players are told of a feature's use."""

    says = "{who} uses a feature."
    who: str


class FoeNumbersSet(SecretEvent, tag="foes-numbered"):
    names: tuple[str, ...]
    numbers: Numbers

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = table.with_foe(name, numbers=self.numbers)
        return table

    def tell(self) -> str:
        who = f"Each {self.names[0].rstrip('0123456789')}" if self.names[1:] else self.names[0]
        return f"{who} has {block(self.numbers)}."


class FoeMarked(SecretEvent, tag="foe-marked"):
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
        if not self.amount:
            return f"{self.who}'s {TRACKS[self.track]} stays as it is."
        verb = "marks" if self.amount > 0 else "clears"
        return f"{self.who} {verb} {abs(self.amount)} {TRACKS[self.track]}."


class FoeSynced(SecretEvent, tag="foe-synced"):
    who: str
    said: dict[str, str]

    def tell(self) -> str:
        return f"On the GM's word, {self.who} has {sync.assigned(self.said)}."


class FoeStressOverflowed(SecretEvent, tag="foe-overflowed"):
    says = "{who} has no room for {left_over} Stress, and marks 1 HP instead."
    who: str
    left_over: int


class FoeDamaged(SecretEvent, tag="foe-hit"):
    """`taken` is given where its own resistance or immunity changed the damage."""

    who: str
    severity: int
    taken: int | None = None
    minion: bool = False
    among: bool = False  # it is one of several who were hit

    def tell(self) -> str:
        severity = SEVERITIES[self.severity]
        if self.taken == 0:
            return f"{self.who} is immune."
        if self.taken:
            return (
                f"{self.who} resists, and takes {self.taken}{f': {severity}' * (not self.minion)}."
            )
        if self.minion:
            return ""
        return f"{self.who} takes it as {severity}." if self.among else f"{severity.capitalize()}."

    def explain(self) -> str:
        rule = "A Minion falls to any damage, and takes one more with it for each full X."
        return rule * self.minion


class DifficultyUsed(SecretEvent, tag="difficulty-used"):
    who: str
    difficulty: int | None

    def voice(self) -> Voice:
        return Voice.QUIET

    def tell(self) -> str:
        return f"{self.who}'s difficulty is {self.difficulty or 'not given'}."


class StatBlockUsed(SecretEvent, tag="block-used"):
    """The damage of a stat block, as it was rolled. It has no terms if an amount was given."""

    says = ""
    who: str
    terms: tuple[tuple[str, str], ...]

    def voice(self) -> Voice:
        return Voice.QUIET

    def explain(self) -> str:
        if not self.terms:
            return f"{self.who}'s stat block gives its type, and says whether it is direct."
        return f"{self.who} deals {sourced(self.terms)}."


class FoeFeatureSet(SecretEvent, tag="foe-feature-set"):
    """With no cost, the feature is taken away."""

    who: str
    name: str
    cost: Cost | None

    def apply(self, table: Table) -> Table:
        numbers: Any = table.foes[self.who].numbers
        features = tables.without(numbers.tactics.features, self.name)
        features |= {} if self.cost is None else {self.name: self.cost}
        return table.with_numbers(self.who, tactics=replace(numbers.tactics, features=features))

    def tell(self) -> str:
        if self.cost is None:
            return f"{self.who} no longer has {self.name}."
        return f"{self.who} has {self.name}, for {price(self.cost)}."


class FoeFeatureUsed(SecretEvent, tag="foe-used"):
    who: str
    name: str

    def voice(self) -> Voice:
        return Voice.ASIDE

    def tell(self) -> str:
        return (
            "Its Momentum gives the GM a Fear." if self.name == MOMENTUM else f"It is {self.name}."
        )


class EncounterSet(SecretEvent, tag="encounter-set"):
    """All who are now staged for it. `added` is told, and `started` is not.

    A reveal publishes an event whole, so this is only for a step that leaves no others staged.
    """

    encounter: str
    staged: tuple[Staged, ...]
    added: bool = False
    started: bool = False

    def apply(self, table: Table) -> Table:
        encounters = {**table.encounters, self.encounter: self.staged}
        return replace(table, encounters={name: each for name, each in encounters.items() if each})

    def tell(self) -> str:
        if self.added:
            *earlier, last = self.staged
            beside = f" It joins {roster(earlier)}." if earlier else ""
            return FoeStaged(self.encounter, last).tell() + beside
        if self.staged:
            return f"{self.encounter} now has {roster(self.staged)}."
        return (
            f"That was the encounter {self.encounter}."
            if self.started
            else f"{self.encounter} is dropped."
        )


class FoeStaged(SecretEvent, tag="foe-staged"):
    """One more kind for an encounter. It does not name the others, who may stay secret."""

    encounter: str
    staged: Staged

    def apply(self, table: Table) -> Table:
        every = (*table.encounters[self.encounter], self.staged)
        return replace(table, encounters={**table.encounters, self.encounter: every})

    def tell(self) -> str:
        has = f"{'Each' if self.staged.count > 1 else 'It'} has {block(self.staged.numbers)}."
        return f"Staged for {self.encounter}: {roster([self.staged])}. {has}"


class FoesUnstaged(SecretEvent, tag="foes-unstaged"):
    """Some leave an encounter, by their places in it from 0. It does not name those who stay."""

    encounter: str
    places: tuple[int, ...]
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        staged = enumerate(table.encounters[self.encounter])
        left = tuple(kind for place, kind in staged if place not in self.places)
        return replace(table, encounters={**table.encounters, self.encounter: left})

    def tell(self) -> str:
        return f"No longer staged for {self.encounter}: {listed(self.names)}."
