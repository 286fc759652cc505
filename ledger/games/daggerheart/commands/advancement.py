"""Declares the `advance` commands, each of which takes one of a level's advancements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import lookups, shorthand
from ledger.games.daggerheart.build import Build, ClassTaken
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.fields import (
    FEATURES,
    AncestryName,
    CardToVault,
    CommunityName,
    ExperienceName,
    NewCardName,
    RecallCost,
    SubclassName,
    Trait,
    with_printed_card,
)
from ledger.games.daggerheart.events.build import Advanced, CompanionTrained
from ledger.games.daggerheart.lookups import Refreshed
from ledger.games.daggerheart.stat_blocks import STAGES, CharacterClass, PrintedCard, Subclass
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Ask,
    Command,
    Event,
    Library,
    Named,
    Section,
    Who,
    Word,
    hooks,
    match,
)

LEVELLING = Section("levelling")


class Advance(hooks.HappensOnce, kw_only=True):
    """What every advancement of a character has."""

    who: Who
    tier: Annotated[
        Annotated[int, Meta(ge=2, le=4)] | None,
        Ask("The tier whose slot it marks; by default the lowest that allows it."),
    ] = None
    by_hand: Annotated[bool, Ask("The sheet has it already, so only mark its slot.")] = False

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Have a merge ask the GM if both copies spent the same level's advancements."""
        taken = (event.advancement for event in events if isinstance(event, Advanced))
        return [(self.who, f"an advancement for level {each.level}") for each in taken]


class AdvanceNumber(Advance, tag="advance-number", kw_only=True):
    """Take an advancement of one more HP slot, Stress slot, Evasion or Proficiency."""

    usage = LEVELLING("advance NAME hp|stress|evasion|proficiency", "advance mira hp", by=PLAYERS)
    number: Annotated[Literal["hp", "stress", "evasion", "proficiency"], Ask("What goes up by 1.")]


class AdvanceTraits(Advance, tag="advance-traits", kw_only=True):
    """Raise two unmarked traits by 1, and mark them."""

    usage = LEVELLING(
        "advance NAME traits TRAIT...", "advance mira traits agility,instinct", by=PLAYERS
    )
    traits: Annotated[tuple[Trait, ...], Ask("The two traits.", shape="TRAIT")]


class AdvanceExperiences(Advance, tag="advance-experiences", kw_only=True):
    """Raise two Experiences by 1."""

    usage = LEVELLING(
        "advance NAME experiences EXPERIENCE...",
        "advance mira experiences sailor,scout",
        by=PLAYERS,
    )
    experiences: Annotated[
        tuple[ExperienceName, ...], Ask("The two Experiences.", shape="EXPERIENCE")
    ]


class AdvanceCard(Advance, hooks.UsesLibrary, tag="advance-card", kw_only=True):
    """Take one more domain card, of the character's level or lower."""

    usage = LEVELLING("advance NAME card CARD...", "advance mira card Gust --recall 1", by=PLAYERS)
    name: NewCardName
    recall: RecallCost = 0
    outgoing: CardToVault = None
    printed: PrintedCard | None = None  # from `with_library`

    def with_library(self, library: Library, table: Table) -> Self:
        return with_printed_card(self, library)


class AdvanceSubclass(Advance, tag="advance-subclass", kw_only=True):
    """Reach a subclass's specialization, or after that its mastery."""

    usage = LEVELLING("advance NAME subclass [SUBCLASS...]", "advance mira subclass", by=PLAYERS)
    subclass: Annotated[
        Word | None, Named("own subclass"), Ask("Which subclass, if they have two.")
    ] = None


class Multiclass(Advance, hooks.UsesLibrary, tag="advance-multiclass", kw_only=True):
    """Take a second class, with one of its subclasses and one of its domains."""

    usage = LEVELLING(
        "advance NAME multiclass CLASS SUBCLASS DOMAIN",
        "advance mira multiclass ferryman pilot river",
        by=PLAYERS,
    )
    calling: Annotated[Word, Ask("The class.", shape="CLASS", label="class", names="library class")]
    subclass: Annotated[Word, Ask("Its subclass.", names="library subclass")]
    domain: Annotated[Word, Ask("One of its domains.")]
    # `with_library` fills in these two.
    printed: CharacterClass | None = None
    printed_subclass: Subclass | None = None

    def with_library(self, library: Library, table: Table) -> Self:
        if self.printed and self.printed_subclass:
            return self
        calling = lookups.require_listing(library, self.calling, "class")
        subclass = lookups.subclass_of(library, self.subclass, calling.numbers)
        domains = calling.numbers.domains
        return replace(
            self,
            calling=calling.name,
            subclass=subclass.name,
            domain=match(self.domain, domains, f"{calling.name} domain")
            if domains
            else self.domain,
            printed=calling.numbers,
            printed_subclass=subclass.numbers,
        )


class TrainCompanion(hooks.HappensOnce, tag="advance-companion"):
    """Take the option that a companion gets at each level-up."""

    usage = LEVELLING(
        "advance NAME companion OPTION [CHOICE]",
        "advance mira companion aware",
        "advance mira companion intelligent scout",
        "advance mira companion vicious range",
        by=PLAYERS,
        shorthand=shorthand.companion_option,
    )
    who: Who
    option: Annotated[Word, Named("companion option"), Ask("The option.")]
    choice: Annotated[
        Word, Ask("For Intelligent, the Experience. For Vicious, damage or range.")
    ] = ""
    by_hand: Annotated[bool, Ask("The companion has it already, so only mark it.")] = False

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        trained = (event for event in events if isinstance(event, CompanionTrained))
        return [
            (self.who, f"option {len(each.companion.training)} of a companion") for each in trained
        ]


class ChooseForFeature(Command, tag="feature-choose"):
    """Pick what a feature's lasting bonus goes to, such as an Experience."""

    usage = FEATURES(
        "feature choose NAME FEATURE CHOICE...", "feature choose mira knack sailor", by=PLAYERS
    )
    who: Who
    feature: Annotated[Word, Named("feature with a choice"), Ask("The feature.")]
    choices: Annotated[
        tuple[Annotated[Word, Named("choice")], ...], Ask("What is picked.", shape="CHOICE")
    ]


class UpdateFeatures(hooks.UsesLibrary, tag="feature-update"):
    """Bring a sheet's features up to date from the library, with their bonuses.

    It covers the class, subclass, heritage, cards, gear and loot. A bonus is not added to a number
    that seems to include it already. The answer shows each number, and --dry-run shows it first.
    """

    usage = FEATURES(
        "feature update NAME",
        "feature update mira --dry-run",
        "feature update mira --ancestry otterkin --community bargeborn",
        by=PLAYERS,
    )
    who: Who
    subclass: SubclassName = None
    ancestry: AncestryName = None
    community: CommunityName = None
    stage: Annotated[
        Literal["foundation", "specialization", "mastery"] | None,
        Ask("How far the subclass has got."),
    ] = None
    bonuses: Annotated[
        Literal["included", "missing"] | None,
        Ask("Whether the sheet's numbers have the bonuses in them, if you know."),
    ] = None
    imported: Build | None = None  # what another tool's file says that the character chose
    found: Refreshed | None = None  # from `with_library`

    def build_for(self, character: Character) -> Build:
        """Return the character's build, with the names that this command gives."""
        build = self.imported or character.build
        classes = list(build.classes)
        if not classes and character.sheet.calling:
            classes.append(ClassTaken(character.sheet.calling.title()))
        if classes:
            stage = STAGES.index(self.stage) + 1 if self.stage else classes[0].stage
            subclass = classes[0].subclass or self.subclass or ""
            classes[0] = replace(classes[0], subclass=subclass, stage=stage)
        return replace(
            build,
            ancestry=build.ancestry or self.ancestry or "",
            community=build.community or self.community or "",
            classes=tuple(classes),
        )

    def with_library(self, library: Library, table: Table) -> Self:
        if self.found:
            return self
        character = table.characters[match(self.who, table.characters, "character")]
        heritage = lookups.heritage_of(library, self.ancestry, self.community)
        named = replace(
            self,
            ancestry=lookups.name_in(heritage, "ancestry"),
            community=lookups.name_in(heritage, "community"),
        )
        if self.subclass:
            calling = library.get("class", character.sheet.calling)
            subclass = lookups.subclass_of(
                library, self.subclass, calling.numbers if calling else None
            )
            named = replace(named, subclass=subclass.name)
        return replace(
            named, found=lookups.refreshed(library, character, named.build_for(character))
        )
