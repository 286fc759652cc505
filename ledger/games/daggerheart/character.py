"""A character, and what their sheet holds."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec.structs import replace

from ledger.games.daggerheart.stat_blocks import (
    TRAITS,
    Armor,
    Bonuses,
    Cost,
    DamageType,
    Thresholds,
    Weapon,
)
from ledger.kit import Member, Refusal, Slots, Value, listed

MOST_SLOTS = 12
HOPE_SLOTS = 6
LOADOUT = 5
# The levels at which the second, third and fourth tier begin.
TIERS = (2, 5, 8)
SPELLCAST_TRAITS = {
    "bard": "presence",
    "druid": "instinct",
    "ranger": "agility",
    "rogue": "finesse",
    "seraph": "strength",
    "sorcerer": "instinct",
    "wizard": "knowledge",
}

VULNERABLE, HIDDEN, _ = CONDITIONS = ("Vulnerable", "Hidden", "Restrained")

Life = Literal["active", "dying", "unconscious", "dead", "retired"]


class Feature(Value):
    left: int
    uses: int
    per: str  # "" for one that has only a cost
    cost: Cost = Cost()


class Boon(Value):
    """The numbers that an effect carries."""

    bonuses: Bonuses = Bonuses()
    resists: tuple[DamageType, ...] = ()
    immune: tuple[DamageType, ...] = ()


class HeldDice(Value):
    """Like dice on a sheet. A face of 0 is a die that is not rolled yet."""

    sides: int
    faces: tuple[int, ...]
    until: str = "session"
    rising: bool = False  # it adds to each damage roll, and then turns up by one

    def pick(self, face: int, who: str, pool: str) -> int:
        """The face of the die to spend: this one, or else the highest."""
        if face and face not in self.faces:
            have = f"They show {listed(self.faces)}." if any(self.faces) else "They are not rolled."
            raise Refusal(f"none of {who}'s {pool} dice shows {face}.", have)
        return face or max(self.faces)


class DomainCard(Value):
    recall: int = 0
    vaulted: bool = False


class Hit(Value):
    """The damage just taken, while armor can still be spent on it."""

    due: int
    marked: int
    direct: bool = False


class Sheet(Value):
    """What `add` and `set` write: the sizes of tracks, and the numbers before any bonus."""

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
    advanced: int = 0  # how far Proficiency is above the tier
    spellcast: str = ""

    @property
    def tier(self) -> int:
        return 1 + sum(self.level >= first for first in TIERS)

    @property
    def proficiency(self) -> int:
        return self.tier + self.advanced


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
    weapons: dict[str, Weapon] = {}
    worn: dict[str, Armor] = {}  # one at most
    stowed: dict[str, int] = {}  # the slots that are marked on armor that was taken off
    boons: dict[str, Boon] = {}  # by effect
    dice: dict[str, HeldDice] = {}

    def slots(self, track: str) -> Slots:
        size: int = getattr(self.sheet, track)
        if track == "armor":
            size = max(0, min(MOST_SLOTS, size + self.bonus("armor")))
        return Slots(getattr(self, track), size)

    def fitted(self) -> Self:
        """With no more marked on any track than it now has slots."""
        tracks = ("hp", "stress", "armor")
        return replace(self, **{t: min(getattr(self, t), self.slots(t).max) for t in tracks})

    @property
    def sources(self) -> list[tuple[str, Bonuses]]:
        """Everything that adds to the sheet just now, by name."""
        kinds = self.weapons, self.worn, self.boons
        return [(name, held[name].bonuses) for held in kinds for name in held]

    def bonus(self, field: str) -> int:
        return sum(getattr(bonuses, field) for _, bonuses in self.sources)

    def trait(self, name: str) -> int:
        bonuses = (each.traits.get(name, 0) for _, each in self.sources)
        return self.sheet.traits.get(name, 0) + sum(bonuses)

    @property
    def traits(self) -> dict[str, int]:
        """Return all six traits, with their bonuses added."""
        traits = {name: self.sheet.traits.get(name, 0) for name in TRAITS}
        for _, bonuses in self.sources:
            for name in traits:
                traits[name] += bonuses.traits.get(name, 0)
        return traits

    @property
    def evasion(self) -> int | None:
        base = self.sheet.evasion
        return None if base is None else max(0, base + self.bonus("evasion"))

    @property
    def thresholds(self) -> Thresholds | None:
        return raised(self.sheet.thresholds, self.bonus("major"), self.bonus("severe"))

    @property
    def proficiency(self) -> int:
        return max(1, self.sheet.proficiency + self.bonus("proficiency"))

    @property
    def in_play(self) -> Sheet:
        """The sheet with every bonus added, as `status` shows it."""
        return replace(
            self.sheet,
            armor=self.slots("armor").max,
            thresholds=self.thresholds,
            evasion=self.evasion,
            traits={name: self.trait(name) for name in self.sheet.traits},
            advanced=self.proficiency - self.tier,
        )

    @property
    def spellcast(self) -> str:
        return self.sheet.spellcast or SPELLCAST_TRAITS.get(self.sheet.calling, "")

    @property
    def tier(self) -> int:
        return self.sheet.tier

    @property
    def hope_slots(self) -> int:
        return HOPE_SLOTS - len(self.scars)

    @property
    def vulnerable(self) -> bool:
        stressed = 0 < self.sheet.stress <= self.stress
        return stressed or has(self.effects, VULNERABLE)

    @property
    def living(self) -> bool:
        return self.state not in ("dead", "retired")

    @property
    def loadout(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if not card.vaulted)

    @property
    def vault(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if card.vaulted)


def has(effects: Iterable[str], condition: str) -> bool:
    return any(effect.casefold() == condition.casefold() for effect in effects)


def raised(limits: Thresholds | None, major: int, severe: int) -> Thresholds | None:
    return limits and Thresholds(
        max(1, limits.major + major), limits.severe and max(1, limits.severe + severe)
    )
