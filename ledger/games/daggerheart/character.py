"""A character, and what their sheet holds."""

from typing import Literal

from ledger.games.daggerheart.blocks import Thresholds
from ledger.kit import Member, Value
from ledger.mechanics.table import Slots

MOST_SLOTS = 12
HOPE_SLOTS = 6
LOADOUT = 5

Life = Literal["active", "dying", "unconscious", "dead", "retired"]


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
