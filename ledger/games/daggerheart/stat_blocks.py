"""The numbers of gear, adversaries, classes and cards, as the library and entries hold them."""

import re
from typing import Literal

from ledger.kit import Refusal, Value

TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
SPELLCAST = "spellcast"
# What anyone can attack with.
SPELL, UNARMED = "Spell", "Unarmed"
DamageType = Literal["physical", "magic"]
PHYSICAL: tuple[DamageType, ...] = ("physical",)
# What each costs in Battle Points. Minions cost that for each group of the party's size.
ROLES = {
    "minion": 1,
    "social": 1,
    "support": 1,
    "horde": 2,
    "ranged": 2,
    "skulk": 2,
    "standard": 2,
    "leader": 3,
    "bruiser": 4,
    "solo": 5,
}


class Thresholds(Value):
    major: int
    severe: int | None  # some adversaries take no Severe damage

    def __str__(self) -> str:
        return f"{self.major}/{self.severe}"


class Bonuses(Value):
    """What gear or an effect adds to a sheet, for as long as it is there."""

    evasion: int = 0
    armor: int = 0  # Armor Score
    major: int = 0
    severe: int = 0
    attack: int = 0  # on a weapon, only to its own rolls
    damage: int = 0  # on a secondary weapon, to the primary's damage
    proficiency: int = 0
    traits: dict[str, int] = {}


class Cost(Value):
    hope: int = 0
    stress: int = 0
    fear: int = 0


class Weapon(Value):
    trait: str  # one of TRAITS, or SPELLCAST
    damage: str  # as in "d8+3": Proficiency gives the number of dice
    types: tuple[DamageType, ...] = PHYSICAL
    either: bool = False  # its wielder picks one of the types for each hit
    secondary: bool = False
    tier: int = 1
    hands: int = 0  # 0 if it is not known
    range: str = ""
    bonuses: Bonuses = Bonuses()
    powerful: bool = False  # one more damage die, and the lowest is dropped
    fixed: bool = False  # dice with a count, as in "3d6+2", are rolled whatever the Proficiency

    def dice(self, proficiency: int, *, rolled: bool = False) -> str:
        """Its damage as a sheet has it or, with any Powerful die, as it is `rolled`."""
        more = rolled and self.powerful
        if self.fixed:
            dice = scaled(self.damage, proficiency)
            return re.sub(r"(\d+)(d\d+)", _with_extra_die, dice, count=1) if more else dice
        return scaled(self.damage, proficiency + more, f"kh{proficiency}" * more)


class Armor(Value):
    thresholds: Thresholds  # before the wearer's level is added
    score: int
    tier: int = 1
    bonuses: Bonuses = Bonuses()


class Tactics(Value):
    """How an adversary fights."""

    name: str = ""  # of its stat block, which the minions of one kind share
    tier: int = 0
    role: str = "standard"
    attack: str = ""  # its modifier, as in "+3" or "+2d4"
    weapon: str = ""
    range: str = ""
    damage: str = ""  # as in "1d8+3", or "2"
    types: tuple[DamageType, ...] = PHYSICAL
    direct: bool = False  # its standard attack ignores armor
    minion: int = 0
    horde: str = ""  # its damage once half of its HP is marked
    momentum: bool = False
    resists: tuple[DamageType, ...] = ()
    immune: tuple[DamageType, ...] = ()
    experiences: dict[str, int] = {}
    features: dict[str, Cost] = {}  # its actions and reactions
    always_direct: bool = False  # all of its attacks ignore armor


class StatBlock(Value):
    hp: int
    stress: int = 0
    thresholds: Thresholds | None = None
    difficulty: int | None = None
    tactics: Tactics = Tactics()


class Calling(Value):
    """A class."""

    hp: int
    evasion: int
    domains: tuple[str, ...] = ()
    features: dict[str, Cost] = {}  # those that have a cost, such as its Hope feature


class PrintedCard(Value):
    """A domain card."""

    recall: int
    level: int = 1
    domain: str = ""
    type: str = ""  # ability, spell or grimoire


def scaled(damage: str, count: int, keep: str = "") -> str:
    """Each die that has no count of its own, as in d8+3, is rolled this many times."""
    return re.sub(r"(?<!\d)[dD]\d+", lambda die: f"{count}{die[0].lower()}{keep}", damage)


def _with_extra_die(dice: re.Match[str]) -> str:
    count, die = int(dice[1]), dice[2]
    return f"{count + 1}{die}kh{count}"


def thresholds_from(pair: tuple[int, int]) -> Thresholds:
    major, severe = pair
    if major > severe:
        raise Refusal(
            f"the Major threshold ({major}) cannot be above the Severe one ({severe}).",
            f"Give Major first: {severe}/{major}.",
        )
    return Thresholds(major, severe)
