"""Characters joining the party, changes to their sheets, and values set with `sync`."""

from __future__ import annotations

from msgspec.structs import replace

from ledger.games.daggerheart.build import Build
from ledger.games.daggerheart.character import Character, LifeState, Sheet
from ledger.games.daggerheart.descriptions import WITH_BONUSES
from ledger.games.daggerheart.state import TRACK_LABELS, Table
from ledger.kit import Event, Voice, counted, event_hooks, sync, tables


class CharacterAdded(Event, tag="character-added"):
    rule = "Each character added before the first action roll or rest gives the GM 1 Fear."
    who: str
    joined: int  # the number of this entry, which identifies the character even if renamed
    sheet: Sheet
    player: str = ""
    in_play: Sheet | None = None  # the sheet with its features' bonuses, if it has any

    def apply(self, table: Table) -> Table:
        build = Build(since=self.sheet.level)
        character = Character(self.who, self.joined, self.player, sheet=self.sheet, build=build)
        return table.joined_by(character)

    def tell(self) -> str:
        basics = ("level", "calling", *TRACK_LABELS, "thresholds", "evasion")
        sheet = self.in_play or self.sheet
        fields = [field for field in basics if getattr(sheet, field)]
        # These two are told only if they differ from everyone's usual.
        if sheet.moves != 2:
            fields.append("moves")
        if sheet.advanced:
            fields.append("proficiency")
        played_by = f", played by {self.player}" if self.player else ""
        values = _describe_fields(sheet, fields, self.player)
        return f"{self.who} joins the party{played_by}: {values}."


class SheetChanged(Event, tag="sheet-changed"):
    """Replaces a character's sheet. A character who becomes unarmored loses their armor."""

    who: str
    sheet: Sheet
    changed: tuple[str, ...]  # the fields that were given, or that changed as a result
    player: str = ""
    levelling: bool = False
    in_play: Sheet | None = None  # the sheet with its bonuses, if any apply to a changed field

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        worn = {} if self.sheet.unarmored else character.worn
        character = replace(character, sheet=self.sheet, player=self.player, worn=worn, hit=None)
        return table.joined_by(character.with_marks_capped())

    def voice(self) -> Voice:
        return Voice.ASIDE if self.levelling else Voice.PLAIN

    def tell(self) -> str:
        # A new level is told by the `LevelReached` that follows.
        fields = [field for field in self.changed if field != "level" or not self.levelling]
        if not fields:
            return ""
        values = _describe_fields(self.in_play or self.sheet, fields, self.player)
        if self.in_play:
            values += WITH_BONUSES
        return f"{self.who}'s sheet now says {values}."


class LevelReached(event_hooks.HasPlural, tag="level-reached"):
    says = "{who} reaches level {level}, in tier {tier}."
    says_of_several = "{who} reach level {level}, in tier {tier}."
    landmark = "level"
    milestone = True
    who: str
    level: int
    tier: int


class ExperienceRemoved(Event, tag="experience-removed"):
    says = "{who} no longer has the Experience {experience}."
    who: str
    experience: str

    def apply(self, table: Table) -> Table:
        sheet = table.characters[self.who].sheet
        experiences = tables.without(sheet.experiences, self.experience)
        return table.with_character(self.who, sheet=replace(sheet, experiences=experiences))


class CharacterSynced(sync.OnTheGMsWord, tag="character-synced"):
    """Sets a character's current values. The fields after `said` hold the results."""

    who: str
    said: dict[str, str]  # the values as the GM typed them, by name
    marked: tuple[int, int, int]  # HP, Stress and Armor Slots
    hope: int
    gold: int
    scars: tuple[str, ...]
    state: LifeState
    uses: dict[str, int] = {}  # by feature, the uses that are left
    counts: dict[str, int] = {}

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        hp, stress, armor = self.marked
        features = {
            name: replace(feature, left=self.uses.get(name, feature.left))
            for name, feature in character.features.items()
        }
        table = table.with_character(
            self.who,
            hp=hp,
            stress=stress,
            armor=armor,
            hope=self.hope,
            gold=self.gold,
            scars=self.scars,
            state=self.state,
            split=character.split if self.state == "dying" else 0,
            hit=None,
            features=features,
            counts=character.counts | self.counts,
        )
        return table.joined_by(table.characters[self.who].with_marks_capped())

    def tell(self) -> str:
        return f"On the GM's word, {self.who} has {sync.describe_values(self.said)}."


class TableSynced(sync.OnTheGMsWord, tag="table-synced"):
    """Sets the GM's Fear and the party's count of short rests."""

    said: dict[str, str]  # the values as the GM typed them, by name
    fear: int
    short_rests: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, fear=self.fear, short_rests=self.short_rests)

    def tell(self) -> str:
        return f"On the GM's word, {sync.describe_values(self.said)}."


def _describe_fields(sheet: Sheet, fields: list[str], player: str) -> str:
    """Describe some fields of a sheet, as in "level 2, 6 HP slots, Evasion 11"."""
    words_by_field = {
        "level": f"level {sheet.level}",
        "calling": sheet.calling,
        "thresholds": f"thresholds {sheet.thresholds}" if sheet.thresholds else "",
        "unarmored": "no armor" if sheet.unarmored else "",
        "evasion": f"Evasion {sheet.evasion}",
        "moves": counted(sheet.moves, "downtime move"),
        "traits": ", ".join(f"{name.title()} {bonus:+}" for name, bonus in sheet.traits.items()),
        "experiences": ", ".join(f"{name} {bonus:+}" for name, bonus in sheet.experiences.items()),
        "proficiency": f"Proficiency {sheet.proficiency}",
        "spellcast": f"Spellcast with {sheet.spellcast.title()}",
        "player": f"{player} as player",
    }
    for track, label in TRACK_LABELS.items():
        words_by_field[track] = counted(getattr(sheet, track), f"{label} slot")
    return ", ".join(words_by_field[field] for field in fields if words_by_field[field])
