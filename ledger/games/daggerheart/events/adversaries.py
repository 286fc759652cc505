"""Adversaries and encounters.

Players see adversaries arrive, fall and leave. Their numbers, and all encounters, are secret.
"""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.events.features import FeatureUsed
from ledger.games.daggerheart.events.tracks import SEVERITIES, DamageTaken
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import TRACK_LABELS, Foe, FoeStats, StagedFoes, Table
from ledger.kit import Aside, Blow, Event, Voice, event_hooks, listed, sync, tables, whose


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
        table = replace(table, foes=tables.without(table.foes, *self.names))
        return table.without_hits_involving(self.names)


class FoeDefeated(Aside, event_hooks.HasPlural, tag="foe-defeated"):
    says = "{who} is defeated."
    says_of_several = "{who} are defeated."
    rule = "An adversary is defeated at its last HP."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, defeated=True)

    def blow(self) -> Blow:
        return Blow("", (self.who,), fell=True)


class FoeRevived(Aside, event_hooks.HasPlural, tag="foe-rose"):
    says = "{who} is back in the fight."
    says_of_several = "{who} are back in the fight."
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, defeated=False)


class FoeVulnerabilityChanged(Aside, tag="strain-changed"):
    rule = "An adversary whose Stress is full is Vulnerable."
    who: str
    full: bool  # whether all of its Stress is now marked

    def apply(self, table: Table) -> Table:
        return table.with_foe(self.who, strained=self.full)

    def tell(self) -> str:
        if self.full:
            return f"{self.who} is Vulnerable, with all Stress marked."
        return f"{self.who} is no longer Vulnerable from Stress."


class FoeActed(event_hooks.HasPlural, tag="foe-acted"):
    """The public part of using a feature. Which feature it was is in `FoeFeatureUsed`."""

    who: str
    announced: str = ""  # the feature's name, if the GM made that public
    reacting: bool = False  # it answers a moment, and so needs no spotlight

    def apply(self, table: Table) -> Table:
        return table if self.reacting else table.after_a_gm_move().with_spotlight_on(self.who)

    def tell(self) -> str:
        return f"{self.who} uses {self.announced or 'a feature'}."

    def tell_of_several(self, names: str) -> str:
        return f"{names} each use {self.announced or 'a feature'}."


class SecretEvent(Event):
    """An event that only the GM sees, unless it is revealed."""

    def is_secret(self, table: Table) -> bool:
        return True


class FoeNumbersSet(SecretEvent, tag="foes-numbered"):
    """Gives new adversaries of one kind their stat block."""

    names: tuple[str, ...]
    numbers: FoeStats

    def apply(self, table: Table) -> Table:
        for name in self.names:
            table = table.with_foe(name, numbers=self.numbers)
        return table

    def tell(self) -> str:
        subject = self.names[0]
        if len(self.names) > 1:
            subject = f"Each {subject.rstrip('0123456789')}"
        return f"{subject} has {descriptions.stat_block(self.numbers)}."

    def explain(self) -> str:
        return self.tell()


class FoeMarked(SecretEvent, event_hooks.HasPlural, tag="foe-marked"):
    """Marks an adversary's HP or Stress, or clears it if the amount is negative."""

    who: str
    track: str
    amount: int

    def apply(self, table: Table) -> Table:
        if self.who not in table.foes:
            return table  # It paid for a feature that has replaced it with others.
        numbers: Any = table.foes[self.who].numbers
        slots = getattr(numbers, self.track).plus(self.amount)
        return table.with_numbers(self.who, **{self.track: slots})

    def voice(self) -> Voice:
        return Voice.QUIET

    def tell(self) -> str:
        if not self.amount:
            return f"{self.who}'s {TRACK_LABELS[self.track]} stays as it is."
        verb = "marks" if self.amount > 0 else "clears"
        return f"{self.who} {verb} {abs(self.amount)} {TRACK_LABELS[self.track]}."

    def tell_of_several(self, names: str) -> str:
        verb = "mark" if self.amount > 0 else "clear"
        return f"{names} each {verb} {abs(self.amount)} {TRACK_LABELS[self.track]}."


class FoeSynced(SecretEvent, tag="foe-synced"):
    """Records what the GM typed in `sync`. The `FoeMarked` events after it make the change."""

    who: str
    said: dict[str, str]

    def tell(self) -> str:
        return f"On the GM's word, {self.who} has {sync.describe_values(self.said)}."


class FoeStressOverflowed(SecretEvent, tag="foe-overflowed"):
    says = "{who} has no room for {left_over} Stress, and marks 1 HP instead."
    who: str
    left_over: int


class FoeDamaged(SecretEvent, event_hooks.SecretDetail, tag="foe-hit"):
    """The secret part of damage to an adversary: what it resisted, and how severe the rest was."""

    who: str
    severity: int  # the HP that it marks, after any that a feature saved
    taken: int | None = None  # given if its own resistance or immunity changed the damage
    minion: bool = False  # it is a Minion and took some damage, so the severity does not matter
    among: bool = False  # it is one of several targets
    reduced: int = 0  # what its own features took off the damage
    resisted: bool = True  # False if `taken` comes from `reduced` alone

    def apply(self, table: Table) -> Table:
        return table.with_wound(self.who, severity=self.severity, marked=self.severity)

    def combined_with(self, public: Event) -> Event | None:
        """Return the damage as it would be told of a character, whose numbers are public."""
        if not isinstance(public, DamageTaken) or public.who != self.who:
            return None
        damage = public
        if self.taken is not None:
            # Resistance also leaves nothing, if the reduction is at least half of the damage.
            is_immune = self.taken == 0 and damage.dealt > 2 * damage.reduced
            damage = replace(
                damage,
                taken=self.taken,
                resisted=self.resisted or damage.resisted,
                immune=is_immune and not self.reduced,
                reduced=damage.reduced + self.reduced,
            )
        if self.minion:
            return damage
        return replace(damage, severity=self.severity + damage.less if self.severity else 0)

    def tell(self) -> str:
        if self.taken == 0:
            return f"{self.who} takes none of the damage."
        resists = f"{self.who} resists, and takes {self.taken} damage"
        if self.minion:
            return f"{resists}." if self.taken else ""
        if not self.severity:
            return f"The damage marks none of {whose(self.who)} HP."
        if self.taken:
            return f"{resists}: {SEVERITIES[self.severity]}."
        return f"{self.who} takes {SEVERITIES[self.severity]} damage."

    def explain(self) -> str:
        if not self.minion:
            return ""
        return "A Minion (X) falls to any damage, and one more falls for each full X of it."


class DifficultyUsed(SecretEvent, tag="difficulty-used"):
    """Records the Difficulty that a roll against an adversary had to reach."""

    who: str
    difficulty: int | None

    def voice(self) -> Voice:
        return Voice.QUIET

    def tell(self) -> str:
        return f"{self.who}'s difficulty is {self.difficulty or 'not given'}."


class StatBlockUsed(SecretEvent, tag="block-used"):
    """Records, for an audit, that damage came from an adversary's stat block."""

    says = ""
    who: str
    terms: tuple[tuple[str, str], ...]  # its dice and bonuses; empty if they were not rolled

    def voice(self) -> Voice:
        return Voice.QUIET

    def explain(self) -> str:
        if not self.terms:
            return f"{self.who}'s stat block gives its type, and says whether it is direct."
        return f"{self.who} deals {descriptions.with_sources(self.terms)}."


class FoeFeatureSet(SecretEvent, tag="foe-feature-set"):
    """Gives an adversary a feature, or removes the feature if `cost` is None."""

    who: str
    name: str
    cost: Cost | None

    def apply(self, table: Table) -> Table:
        numbers: Any = table.foes[self.who].numbers
        features = tables.without(numbers.tactics.features, self.name)
        if self.cost is not None:
            features[self.name] = self.cost
        mechanics = tables.without(numbers.tactics.mechanics, self.name)
        tactics = replace(numbers.tactics, features=features, mechanics=mechanics)
        return table.with_numbers(self.who, tactics=tactics)

    def tell(self) -> str:
        if self.cost is None:
            return f"{self.who} no longer has {self.name}."
        return f"{self.who} has {self.name}, for {descriptions.price(self.cost)}."


class FoeFeatureUsed(SecretEvent, event_hooks.SecretDetail, tag="foe-used"):
    """Names the feature of a `FoeActed`, or one that has fired by itself."""

    who: str
    name: str
    wounded: str = ""  # whose damage it fired on, since an Armor Slot may yet undo that

    def apply(self, table: Table) -> Table:
        if not self.wounded:
            return table
        return replace(table, answering=(*table.answering, (self.wounded, "")))

    def voice(self) -> Voice:
        return Voice.ASIDE

    def combined_with(self, public: Event) -> Event | None:
        """Return the use as it would be told of a character."""
        if isinstance(public, FoeActed) and public.who == self.who:
            return FeatureUsed(self.who, self.name, left=0)
        return None

    def tell(self) -> str:
        to_whom = f" to {self.wounded}" if self.wounded else ""
        return f"{whose(self.who)} {self.name} applies{to_whom}."


class EncounterSet(SecretEvent, event_hooks.SecretDetail, tag="encounter-set"):
    """Replaces everything that is staged for an encounter. An empty encounter is removed.

    A reveal publishes a whole event. So that it gives no other adversaries away, the rules now use
    this only for an encounter's first group and for its end. Older entries used it for any change.
    """

    encounter: str
    staged: tuple[StagedFoes, ...]
    added: bool = False  # the last group in `staged` is new
    started: bool = False  # the encounter is empty because its adversaries entered the scene

    def apply(self, table: Table) -> Table:
        encounters = {**table.encounters, self.encounter: self.staged}
        return replace(
            table, encounters={name: groups for name, groups in encounters.items() if groups}
        )

    def combined_with(self, public: Event) -> Event | None:
        if isinstance(public, FoesAppeared) and not self.staged:
            names = listed(public.names)
            return event_hooks.Retelling(f"{self.encounter} starts, with {names}.")
        return None

    def leaves_untold(self, other: Event) -> bool:
        # Their numbers were told when they were staged.
        return isinstance(other, FoeNumbersSet)

    def tell(self) -> str:
        if self.added:
            *earlier_groups, new_group = self.staged
            text = FoeStaged(self.encounter, new_group).tell()
            if earlier_groups:
                text += f" It joins {descriptions.roster(earlier_groups)}."
            return text
        if self.staged:
            return f"{self.encounter} now has {descriptions.roster(self.staged)}."
        if self.started:
            return f"{self.encounter} starts."
        return f"{self.encounter} is dropped."


class FoeStaged(SecretEvent, tag="foe-staged"):
    """Adds a group to an encounter, without naming the groups that are there already."""

    encounter: str
    staged: StagedFoes

    def apply(self, table: Table) -> Table:
        groups = (*table.encounters[self.encounter], self.staged)
        return replace(table, encounters={**table.encounters, self.encounter: groups})

    def tell(self) -> str:
        group = descriptions.roster([self.staged])
        subject = "Each" if self.staged.count > 1 else "It"
        numbers = descriptions.stat_block(self.staged.numbers)
        return f"Staged for {self.encounter}: {group}. {subject} has {numbers}."


class FoesUnstaged(SecretEvent, tag="foes-unstaged"):
    """Takes some groups out of an encounter, without naming the groups that stay."""

    encounter: str
    places: tuple[int, ...]  # their indexes in the encounter
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        groups = table.encounters[self.encounter]
        remaining = tuple(group for place, group in enumerate(groups) if place not in self.places)
        return replace(table, encounters={**table.encounters, self.encounter: remaining})

    def tell(self) -> str:
        return f"No longer staged for {self.encounter}: {listed(self.names)}."


class StagedCounted(SecretEvent, tag="staged-counted"):
    """Changes how many of one adversary are staged, without naming the others."""

    encounter: str
    name: str
    counts: tuple[int, ...]  # for each group of that name in turn; 0 takes the group out

    def apply(self, table: Table) -> Table:
        counts = iter(self.counts)
        groups = (
            replace(group, count=next(counts, 0)) if group.name == self.name else group
            for group in table.encounters[self.encounter]
        )
        remaining = tuple(group for group in groups if group.count)
        return replace(table, encounters={**table.encounters, self.encounter: remaining})

    def tell(self) -> str:
        return f"{self.encounter} now has {sum(self.counts)} × {self.name}."


class EncounterRenamed(SecretEvent, tag="encounter-renamed"):
    says = "{encounter} is now called {name}."
    encounter: str
    name: str

    def apply(self, table: Table) -> Table:
        encounters = {
            self.name if name == self.encounter else name: groups
            for name, groups in table.encounters.items()
        }
        return replace(table, encounters=encounters)
