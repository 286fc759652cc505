"""Defines `Build`: the choices that made a character, from their heritage to each advancement.

Snapshots and events store these structs, so the names and defaults of their fields cannot change.
"""

from typing import Literal

from ledger.games.daggerheart.stat_blocks import Mechanics, Subclass
from ledger.kit import Value

AdvancementKind = Literal[
    "traits", "hp", "stress", "experiences", "card", "evasion", "subclass", "proficiency",
    "multiclass",
]  # fmt: skip


class Granted(Value):
    """The features that one class, subclass, ancestry or community gives."""

    kind: str
    name: str
    features: dict[str, Mechanics]


class ClassTaken(Value):
    """One of a character's classes, with its subclass."""

    name: str
    domains: tuple[str, ...] = ()  # a second class gives only one
    hp: int = 0  # this and `evasion` are what a first class starts with, or 0 if not known
    evasion: int = 0
    subclass: str = ""
    stage: int = 1  # how many of the subclass's stages have been reached
    # The later stages are kept too, so that reaching one needs no library.
    printed_subclass: Subclass = Subclass()

    def granted_at(self, stage: int) -> Granted:
        """Return the features of one stage of the subclass, where 1 is its foundation."""
        stages = self.printed_subclass.stages
        return Granted("subclass", self.subclass, stages[stage - 1] if stages else {})


class Advancement(Value):
    """An advancement that has been taken."""

    kind: AdvancementKind
    level: int  # the level that it was taken for
    tier: int  # the tier whose slot it marks
    names: tuple[str, ...] = ()  # the traits, Experiences, card or class that were chosen


class Build(Value):
    # The level at which the sheet's numbers were typed in whole. Each later one has advancements.
    since: int = 1
    ancestry: str = ""  # as in "Goblin", or "Goblin/Orc" for a mixed one
    community: str = ""
    classes: tuple[ClassTaken, ...] = ()
    advancements: tuple[Advancement, ...] = ()

    def taken(self, kind: str) -> list[Advancement]:
        return [advancement for advancement in self.advancements if advancement.kind == kind]

    @property
    def multiclass_level(self) -> int:
        """Return the level at which the second class was taken, or 0."""
        return max((advancement.level for advancement in self.taken("multiclass")), default=0)
