"""Declares the commands that add characters and change their sheets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart import lookups
from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.commands.fields import (
    AncestryName,
    CommunityName,
    ExperienceName,
    SlotCount,
    SubclassName,
    Target,
    Trait,
)
from ledger.games.daggerheart.commands.gear import AddCompanion
from ledger.games.daggerheart.events.sheet import LevelReached
from ledger.games.daggerheart.lookups import Origins
from ledger.games.daggerheart.stat_blocks import CharacterClass
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    PLAYERS,
    Also,
    Amount,
    Ask,
    Command,
    Count,
    Event,
    Library,
    Matcher,
    Modifier,
    Named,
    NewName,
    Refusal,
    RelativeNumber,
    Section,
    Suggest,
    Who,
    Word,
    characters,
    hooks,
    match,
    names,
    presence,
    same_as,
    sync,
)

# These shared commands are named here so that the help lists them with the sheet's commands.
Away = presence.Away
Back = presence.Back
Retire = presence.Retire

PARTY = Section("the party")
ASK_TRAITS = Ask("A trait, as in agility=2.", "--trait", title="Traits")
ASK_EXPERIENCES = Ask("An Experience, as in Sailor=2.", "--experience -x", title="Experiences")


class SheetFields(characters.OnSheet, hooks.UsesLibrary, kw_only=True):
    """The options that `add`, `set` and `level-up` share."""

    hp: Annotated[
        Annotated[int, Meta(ge=1, le=MOST_SLOTS)] | RelativeNumber | None, Ask("HP slots.")
    ] = None
    level: Annotated[
        Annotated[int, Meta(ge=1, le=10)] | RelativeNumber | None,
        Ask("From 1 to 10. Both thresholds rise or fall with it.", title="Level"),
    ] = None
    stress: Annotated[SlotCount | RelativeNumber | None, Ask("Stress slots; 6 at first.")] = None
    armor: Annotated[SlotCount | RelativeNumber | None, Ask("Armor Slots; none at first.")] = None
    thresholds: Annotated[
        tuple[Amount | RelativeNumber, Amount | RelativeNumber] | None,
        Ask("Damage thresholds.", "-t", "MAJOR/SEVERE", title="Damage thresholds"),
    ] = None
    unarmored: Annotated[bool, Ask("Thresholds are the level and twice the level.")] = False
    evasion: Annotated[Count | RelativeNumber | None, Ask("Evasion.")] = None
    moves: Annotated[
        SlotCount | RelativeNumber | None, Ask("Downtime moves at each rest; 2 at first.")
    ] = None
    calling: Annotated[
        Word | None,
        Named("class"),
        Ask(
            "The class. For a new character it fills in HP and Evasion.",
            "--class",
            "CLASS",
            title="Class",
        ),
    ] = None
    traits: Annotated[dict[Trait, Modifier], ASK_TRAITS] = {}
    experiences: Annotated[dict[NewName, Modifier], ASK_EXPERIENCES] = {}
    proficiency: Annotated[
        Annotated[int, Meta(ge=1, le=12)] | RelativeNumber | None,
        Ask("Proficiency; the tier at first."),
    ] = None
    spellcast: Annotated[
        Trait | None, Ask("The Spellcast trait, if not the class's.", shape="TRAIT")
    ] = None
    printed: CharacterClass | None = (
        None  # the library's numbers for the class, from `with_library`
    )

    def with_library(self, library: Library, table: Table) -> Self:
        """Look the class up in the library, which may have classes that are not built in."""
        if self.printed or not self.calling:
            return self
        listing = library.find(self.calling, "class")
        if listing is None:
            return self
        return replace(self, calling=listing.name.lower(), printed=listing.numbers)


class Add(SheetFields, tag="add"):
    """Add a character. HP, Stress and Armor are the numbers of slots.

    A class, subclass, ancestry and community from the library bring their features, whose bonuses
    go on top of the numbers given here.
    """

    usage = PARTY(
        "add NAME",
        "add Mira --hp 6 --armor 3 --thresholds 7/14 --trait agility=2",
        "add Bram --class guardian --thresholds 8/16 --player Sam",
        "add Fern --class ferryman --subclass pilot --ancestry otterkin --community bargeborn",
    )
    name: characters.Name
    subclass: SubclassName = None
    ancestry: AncestryName = None
    community: CommunityName = None
    origins: Origins | None = None  # the library's mechanics for those three, from `with_library`

    def with_library(self, library: Library, table: Table) -> Self:
        add = super().with_library(library, table)
        if add.origins or not (add.subclass or add.ancestry or add.community):
            return add
        subclass = lookups.subclass_of(library, add.subclass, add.printed) if add.subclass else None
        if subclass and not add.calling and (calling := lookups.class_with(library, subclass.name)):
            add = replace(add, calling=calling.name.lower(), printed=calling.numbers)
        heritage = lookups.heritage_of(library, add.ancestry, add.community)
        return replace(
            add,
            subclass=subclass.name if subclass else None,
            ancestry=lookups.name_in(heritage, "ancestry"),
            community=lookups.name_in(heritage, "community"),
            origins=Origins(subclass.numbers if subclass else None, heritage),
        )


class Set(SheetFields, tag="set"):
    """Change the numbers on a sheet. HP, Stress and Armor are slots, not what is marked.

    A number with a sign, as in --hp +1, is added to the current one. For a trait or an Experience,
    the number is always the new value.
    """

    usage = PARTY("set NAME", "set mira --armor 4 --thresholds 9/20", by=PLAYERS)
    who: Who
    name: characters.OtherName = None
    also: Also = ()

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Have a merge ask the GM if a character reached the same level in both copies."""
        levels = [
            (event.who, f"level {event.level}")
            for event in events
            if isinstance(event, LevelReached)
        ]
        return [*levels, *super().once(events)]

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        is_character = names.abbreviation_matches(self.who, table.characters)
        for name in [] if is_character else names.prefix_matches(self.who, table.companions):
            owner = table.companions[name].owner
            change_it = Suggest(AddCompanion, "To change it", who=owner, name=name)
            raise Refusal(f"{name} is a companion, and has no sheet.", change_it)
        change = matcher.match(self)
        on_sheet = table.characters[change.who].sheet.experiences
        characters.require_no_abbreviation(on_sheet, change.experiences, "Experience")
        return change


class LevelUp(Set, tag="level-up", kw_only=True):
    """Raise a character's level by one, along with any other numbers on the sheet.

    --hp +1 and --trait agility=+1 each add one. Without a sign, a number is the new value.
    Nothing is checked against the book. To take the level's advancements by it, use `advance`.
    """

    usage = PARTY(
        "level-up NAME", "level-up mira --hp +1 --experience Scout=2", "level-up party", by=PLAYERS
    )
    traits: Annotated[dict[Trait, Modifier | RelativeNumber], ASK_TRAITS] = {}  # type: ignore[assignment]
    experiences: Annotated[dict[NewName, Modifier | RelativeNumber], ASK_EXPERIENCES] = {}  # type: ignore[assignment]

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        level_up = matcher.match(self._for_whole_party(table))
        on_sheet = table.characters[level_up.who].sheet.experiences
        experiences = {}
        for name, bonus in level_up.experiences.items():
            # +1 raises an Experience that they already have, so a prefix of its name is enough.
            if bonus == RelativeNumber(1) and names.prefix_matches(name, on_sheet):
                name = match(name, on_sheet, "Experience")
            experiences[name] = bonus
        characters.require_no_abbreviation(on_sheet, experiences, "Experience")
        return replace(level_up, experiences=experiences)

    def _for_whole_party(self, table: Table) -> Self:
        """Expand `party` to every living character, including those who are away or down."""
        if not same_as(self.who, ["party"]) or names.prefix_matches(self.who, table.characters):
            return self
        living = [name for name, character in table.characters.items() if character.living]
        if not living:
            return self
        return replace(self, who=living[0], also=tuple(living[1:]))


class RemoveExperience(Command, tag="experience-remove"):
    """Take an Experience off a sheet."""

    usage = PARTY("experience remove NAME EXPERIENCE", "experience remove mira sailor", by=PLAYERS)
    who: Who
    experience: ExperienceName


class Sync(sync.Sync, tag="sync"):
    """Set current values directly, to match a paper sheet.

    A character has hp, stress and armor (as marked), hope, scars, gold (in handfuls), state, and
    each feature's uses left. The table has fear and short-rests.
    """

    usage = PARTY(
        "sync [TARGET] KEY=VALUE...",
        "sync mira hope=4 stress=3",
        "sync fear=5 short-rests=2",
        shorthand=sync.owner_and_values,
    )
    who: Target | None = None
    also: Also = ()

    def public_part(self, table: Table) -> Command | None:
        return None if self.who in table.foes else self
