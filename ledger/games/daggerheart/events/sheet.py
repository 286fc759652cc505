"""Characters joining, changing and leaving."""

from msgspec.structs import replace

from ledger.games.daggerheart.character import Character, Life, Sheet
from ledger.games.daggerheart.descriptions import WITH_BONUSES
from ledger.games.daggerheart.state import TRACKS, Table
from ledger.kit import Event, Voice, counted, sync, tables


class CharacterAdded(Event, tag="character-added"):
    rule = "Each character added before the first action roll or rest gives the GM 1 Fear."
    who: str
    joined: int
    sheet: Sheet
    player: str = ""

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.joined, self.player, sheet=self.sheet))

    def tell(self) -> str:
        fields = ("level", "calling", *TRACKS, "thresholds", "evasion")
        given = [field for field in fields if getattr(self.sheet, field)]
        given += ["moves"] if self.sheet.moves != 2 else []
        given += ["proficiency"] if self.sheet.advanced else []
        played = f", played by {self.player}" if self.player else ""
        return f"{self.who} joins the party{played}: {_fields(self.sheet, given, self.player)}."


class SheetChanged(Event, tag="sheet-changed"):
    """`changed` names the fields of the sheet that were given or that moved."""

    who: str
    sheet: Sheet
    changed: tuple[str, ...]
    player: str = ""
    levelling: bool = False
    in_play: Sheet | None = None  # where gear or effects add to what was changed

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        new = replace(old, sheet=self.sheet, player=self.player, hit=None)
        return table.joined_by(replace(new, worn={} if self.sheet.unarmored else old.worn).fitted())

    def voice(self) -> Voice:
        return Voice.ASIDE if self.levelling else Voice.PLAIN

    def tell(self) -> str:
        shown = [field for field in self.changed if field != "level" or not self.levelling]
        if not shown:
            return ""
        values = _fields(self.in_play or self.sheet, shown, self.player)
        return f"{self.who}'s sheet now says {values}{WITH_BONUSES if self.in_play else ''}."


class LevelReached(Event, tag="level-reached"):
    says = "{who} reaches level {level}, in tier {tier}."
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

    def tell(self) -> str:
        return f"On the GM's word, {self.who} has {sync.assigned(self.said)}."


class TableSynced(sync.OnTheGMsWord, tag="table-synced"):
    said: dict[str, str]
    fear: int
    short_rests: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, fear=self.fear, short_rests=self.short_rests)

    def tell(self) -> str:
        return f"On the GM's word, {sync.assigned(self.said)}."


def _fields(numbers: Sheet, fields: list[str], player: str) -> str:
    limits = numbers.thresholds
    said = {
        "level": f"level {numbers.level}",
        "calling": numbers.calling,
        **{
            track: counted(getattr(numbers, track), f"{label} slot")
            for track, label in TRACKS.items()
        },
        "thresholds": f"thresholds {limits.major}/{limits.severe}" if limits else "",
        "unarmored": "no armor" if numbers.unarmored else "",
        "evasion": f"Evasion {numbers.evasion}",
        "moves": counted(numbers.moves, "downtime move"),
        "traits": ", ".join(f"{name.title()} {bonus:+}" for name, bonus in numbers.traits.items()),
        "experiences": ", ".join(
            f"{name} {bonus:+}" for name, bonus in numbers.experiences.items()
        ),
        "proficiency": f"Proficiency {numbers.proficiency}",
        "spellcast": f"Spellcast with {numbers.spellcast.title()}",
        "player": f"{player} as player",
    }
    return ", ".join(filter(None, (said[field] for field in fields)))
