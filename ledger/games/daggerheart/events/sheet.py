"""Characters joining, changing and leaving."""

from msgspec.structs import replace

from ledger.core.vocabulary import Event, Voice
from ledger.games.daggerheart.state import TRACKS, Character, Life, Sheet, Table
from ledger.mechanics.table import without


class CharacterAdded(Event, tag="character-added"):
    who: str
    joined: int
    sheet: Sheet
    player: str = ""

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))


class SheetChanged(Event, tag="sheet-changed"):
    """`changed` names the fields of the sheet that were given or that moved."""

    who: str
    sheet: Sheet
    changed: tuple[str, ...]
    player: str = ""
    levelling: bool = False

    def apply(self, table: Table) -> Table:
        old, sheet = table.characters[self.who], self.sheet
        marked = {track: min(getattr(old, track), getattr(sheet, track)) for track in TRACKS}
        return table.with_character(self.who, sheet=sheet, player=self.player, hit=None, **marked)

    def voice(self) -> Voice:
        return Voice.ASIDE if self.levelling else Voice.PLAIN


class LevelReached(Event, tag="level-reached"):
    milestone = True
    who: str
    level: int
    tier: int


class ExperienceRemoved(Event, tag="experience-removed"):
    who: str
    experience: str

    def apply(self, table: Table) -> Table:
        sheet = table.characters[self.who].sheet
        experiences = without(sheet.experiences, self.experience)
        return table.with_character(self.who, sheet=replace(sheet, experiences=experiences))


class WentAway(Event, tag="went-away"):
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, away=True)


class CameBack(Event, tag="came-back"):
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, away=False)


class CharacterSynced(Event, tag="character-synced"):
    """The GM's word for what a sheet shows. `said` is that word, and the rest is its result."""

    who: str
    said: dict[str, str]
    marked: tuple[int, int, int]
    hope: int
    gold: int
    scars: tuple[str, ...]
    state: Life
    uses: dict[str, int] = {}
    counts: dict[str, int] = {}

    def apply(self, table: Table) -> Table:
        old, (hp, stress, armor) = table.characters[self.who], self.marked
        features = {
            name: replace(feature, left=self.uses.get(name, feature.left))
            for name, feature in old.features.items()
        }
        return table.with_character(
            self.who,
            hp=hp,
            stress=stress,
            armor=armor,
            hope=self.hope,
            gold=self.gold,
            scars=self.scars,
            state=self.state,
            split=old.split if self.state == "dying" else 0,
            hit=None,
            features=features,
            counts=old.counts | self.counts,
        )


class TableSynced(Event, tag="table-synced"):
    said: dict[str, str]
    fear: int
    short_rests: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, fear=self.fear, short_rests=self.short_rests)
