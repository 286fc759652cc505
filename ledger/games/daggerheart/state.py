"""A Daggerheart table."""

from typing import Literal, Self

from msgspec.structs import replace

from ledger.games.daggerheart.blocks import TRAITS as TRAITS
from ledger.games.daggerheart.blocks import Thresholds as Thresholds
from ledger.kit import Member, Value
from ledger.mechanics import table as shared
from ledger.mechanics.table import Slots

MOST_SLOTS = 12
HOPE_SLOTS = 6
MOST_FEAR = 12
MOST_SHORT_RESTS = 3
LOADOUT = 5
# In handfuls: the one chest, nine bags and nine handfuls.
MOST_GOLD = 199

Life = Literal["active", "dying", "unconscious", "dead", "retired"]
Length = Literal["short", "long"]
CLEARS = {"tend": "hp", "clear-stress": "stress", "repair": "armor"}
TRACKS = {"hp": "HP", "stress": "Stress", "armor": "Armor"}


class Feature(Value):
    left: int
    uses: int
    per: str


class DomainCard(Value):
    recall: int = 0
    vaulted: bool = False


class Hit(Value):
    """The damage just taken, while armor can still be spent on it."""

    due: int
    marked: int
    direct: bool = False


class Sheet(Value):
    """What `add` and `set` write: the sizes of tracks, and the numbers that rolls use."""

    level: int
    hp: int
    stress: int
    armor: int
    thresholds: Thresholds | None = None
    unarmored: bool = False
    evasion: int | None = None
    moves: int = 2
    calling: str = ""  # the class
    traits: dict[str, int] = {}
    experiences: dict[str, int] = {}


class Character(Member, kw_only=True):
    sheet: Sheet
    hp: int = 0
    stress: int = 0
    armor: int = 0
    hope: int = 2
    scars: tuple[str, ...] = ()
    state: Life = "active"
    away: bool = False
    gold: int = 0
    hit: Hit | None = None
    split: int = 0  # the Hope Die that Risk It All left to divide
    tag_teamed: bool = False
    features: dict[str, Feature] = {}
    effects: dict[str, str] = {}
    cards: dict[str, DomainCard] = {}
    counts: dict[str, int] = {}

    def slots(self, track: str) -> Slots:
        return Slots(getattr(self, track), getattr(self.sheet, track))

    @property
    def tier(self) -> int:
        return 1 + sum(self.sheet.level >= first for first in (2, 5, 8))

    @property
    def hope_slots(self) -> int:
        return HOPE_SLOTS - len(self.scars)

    @property
    def vulnerable(self) -> bool:
        stressed = 0 < self.sheet.stress <= self.stress
        return stressed or any(effect.casefold() == "vulnerable" for effect in self.effects)

    @property
    def living(self) -> bool:
        return self.state not in ("dead", "retired")

    @property
    def loadout(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if not card.vaulted)

    @property
    def vault(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if card.vaulted)


class Numbers(Value):
    """An adversary's numbers, which only the GM sees."""

    hp: Slots
    stress: Slots
    thresholds: Thresholds | None = None
    difficulty: int | None = None
    effects: dict[str, str] = {}


class Foe(Value):
    defeated: bool = False
    numbers: Numbers | None = None


class DowntimeMove(Value):
    """A move that is made, and lands when the rest finishes. No `amount` means all."""

    who: str
    kind: str
    targets: tuple[str, ...] = ()
    amount: int | None = None
    extra: bool = False


class Rest(Value):
    length: Length
    salvaged: bool = False
    moves: tuple[DowntimeMove, ...] = ()

    def moves_left(self, character: Character) -> int:
        name = character.name
        made = sum(move.who == name and not move.extra for move in self.moves)
        joined = sum(move.kind == "prepare" and name in move.targets[1:] for move in self.moves)
        return max(0, character.sheet.moves - made - joined)


class HeldRoll(Value):
    """A Tag Team roll, whose effects wait until one of the two is kept."""

    who: str
    outcome: str
    total: int | None
    had_difficulty: bool


class TagTeam(Value):
    pair: tuple[str, str]
    rolls: tuple[HeldRoll, ...] = ()


class GroupAction(Value):
    leader: str
    reactions: dict[str, int] = {}


class Table(shared.Table):
    characters: dict[str, Character] = {}
    fear: int = 0
    underway: bool = False  # there has been an action roll or a rest
    short_rests: tuple[int, ...] = ()  # the entries that finished them
    rest: Rest | None = None
    foes: dict[str, Foe] = {}
    tag_team: TagTeam | None = None
    group: GroupAction | None = None

    @property
    def party(self) -> list[Character]:
        return [each for each in self.characters.values() if each.living and not each.away]

    def coined(self) -> set[str]:
        return {*super().coined(), *self.foes}

    def guessed(self) -> Self:
        unknown = Numbers(Slots(0, 999), Slots(0, 999), difficulty=10)
        foes = {name: replace(foe, numbers=unknown) for name, foe in self.foes.items()}
        return replace(self, foes=foes)

    def with_numbers(self, foe: str, /, **changes: object) -> Self:
        old = self.foes[foe]
        if old.numbers is None:
            raise LookupError(foe)
        new = replace(old, numbers=replace(old.numbers, **changes))
        return replace(self, foes={**self.foes, foe: new})

    def renamed(self, old: str, new: str) -> Self:
        def now(name: str) -> str:
            return new if name == old else name

        rest, team, group = self.rest, self.tag_team, self.group
        if rest:
            moves = (
                replace(m, who=now(m.who), targets=tuple(map(now, m.targets))) for m in rest.moves
            )
            rest = replace(rest, moves=tuple(moves))
        if team:
            rolls = tuple(replace(roll, who=now(roll.who)) for roll in team.rolls)
            team = TagTeam((now(team.pair[0]), now(team.pair[1])), rolls)
        if group:
            group = GroupAction(now(group.leader), shared.rekeyed(group.reactions, old, new))
        return replace(super().renamed(old, new), rest=rest, tag_team=team, group=group)
