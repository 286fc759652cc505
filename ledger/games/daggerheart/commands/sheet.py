"""Characters and their sheets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.commands.fields import THRESHOLDS, ExperienceName, Size, Target, Trait
from ledger.games.daggerheart.events.sheet import LevelReached
from ledger.games.daggerheart.stat_blocks import Calling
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
    RelativeNumber,
    Section,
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
TRAITS = Ask("As in agility=2.", "--trait")
EXPERIENCES = Ask("As in Sailor=2.", "--experience -x")


class SheetFields(characters.OnSheet, hooks.UsesLibrary, kw_only=True):
    hp: Annotated[
        Annotated[int, Meta(ge=1, le=MOST_SLOTS)] | RelativeNumber | None, Ask("HP slots.")
    ] = None
    level: Annotated[
        Annotated[int, Meta(ge=1, le=10)] | RelativeNumber | None,
        Ask("From 1 to 10. A change moves both thresholds by as much."),
    ] = None
    stress: Annotated[Size | RelativeNumber | None, Ask("Stress slots; 6 at first.")] = None
    armor: Annotated[Size | RelativeNumber | None, Ask("Armor Slots; none at first.")] = None
    thresholds: Annotated[
        tuple[Amount | RelativeNumber, Amount | RelativeNumber] | None, THRESHOLDS
    ] = None
    unarmored: Annotated[bool, Ask("Thresholds are the level and twice the level.")] = False
    evasion: Annotated[Count | RelativeNumber | None, Ask("Evasion.")] = None
    moves: Annotated[
        Size | RelativeNumber | None, Ask("Downtime moves at each rest; 2 at first.")
    ] = None
    calling: Annotated[
        Word | None,
        Named("class"),
        Ask("The class. For a new character it fills in HP and Evasion.", "--class", "CLASS"),
    ] = None
    traits: Annotated[dict[Trait, Modifier], TRAITS] = {}
    experiences: Annotated[dict[NewName, Modifier], EXPERIENCES] = {}
    proficiency: Annotated[
        Annotated[int, Meta(ge=1, le=12)] | RelativeNumber | None,
        Ask("Proficiency; the tier at first."),
    ] = None
    spellcast: Annotated[
        Trait | None, Ask("The Spellcast trait, if not the class's.", shape="TRAIT")
    ] = None
    printed: Calling | None = None  # the class, as the library has it

    def with_library(self, library: Library, table: Table) -> Self:
        """A class that only the library knows is taken on its word."""
        found = library.find(self.calling, "class") if self.calling and not self.printed else None
        return replace(self, calling=found.name.lower(), printed=found.numbers) if found else self


class Add(SheetFields, tag="add"):
    """Add a character. HP, Stress and Armor are the numbers of slots."""

    usage = PARTY(
        "add NAME",
        "add Mira --hp 6 --armor 3 --thresholds 7/14 --trait agility=2",
        "add Bram --class guardian --thresholds 8/16 --player Sam",
    )
    name: characters.Name


class Set(SheetFields, tag="set"):
    """Change a sheet: the sizes of its tracks, not what is marked on them.

    A signed size, as in --hp +1, is a change. A trait or an Experience keeps its sign as its value.
    """

    usage = PARTY("set NAME", "set mira --armor 4 --thresholds 9/20", by=PLAYERS)
    who: Who
    name: characters.OtherName = None
    also: Also = ()

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        levels = [(e.who, f"level {e.level}") for e in events if isinstance(e, LevelReached)]
        return [*levels, *super().once(events)]

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        change = matcher.match(self)
        on_sheet = table.characters[change.who].sheet.experiences
        characters.require_no_stub(on_sheet, change.experiences, "Experience")
        return change


class LevelUp(Set, tag="level-up", kw_only=True):
    """Raise a character's level by one, with any other rises on the sheet.

    --hp +1 and --trait agility=+1 are rises of one. Without a sign, a number is the new value.
    """

    usage = PARTY(
        "level-up NAME", "level-up mira --hp +1 --experience Scout=2", "level-up party", by=PLAYERS
    )
    traits: Annotated[dict[Trait, Modifier | RelativeNumber], TRAITS] = {}  # type: ignore[assignment]
    experiences: Annotated[dict[NewName, Modifier | RelativeNumber], EXPERIENCES] = {}  # type: ignore[assignment]

    def resolve(self, table: Table, matcher: Matcher) -> Self:
        level_up = matcher.match(self._for_whole_party(table))
        on_sheet = table.characters[level_up.who].sheet.experiences
        experiences = {}
        for name, bonus in level_up.experiences.items():
            # A rise of one is for an Experience that they have, so its name may be cut short.
            if bonus == RelativeNumber(1) and names.candidates(name, on_sheet):
                name = match(name, on_sheet, "Experience")
            experiences[name] = bonus
        characters.require_no_stub(on_sheet, experiences, "Experience")
        return replace(level_up, experiences=experiences)

    def _for_whole_party(self, table: Table) -> Self:
        """Expand `party` to every living character, including those who are away or down."""
        living = [name for name, each in table.characters.items() if each.living]
        if (
            not living
            or not same_as(self.who, ["party"])
            or names.candidates(self.who, table.characters)
        ):
            return self
        return replace(self, who=living[0], also=tuple(living[1:]))


class RemoveExperience(Command, tag="experience-remove"):
    """Take an Experience off a sheet."""

    usage = PARTY("experience remove NAME EXPERIENCE", "experience remove mira sailor", by=PLAYERS)
    who: Who
    experience: ExperienceName


class Sync(sync.Sync, tag="sync"):
    """Set current values to what the paper says, on the GM's word.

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
