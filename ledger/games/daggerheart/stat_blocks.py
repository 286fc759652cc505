"""Defines the numbers of weapons, armor, adversaries, classes and domain cards.

The library and entries store these structs, so their fields' names and defaults cannot change.
"""

import re
from typing import Literal

from ledger.kit import Refusal, Value

TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
# Stands for a character's own Spellcast trait, wherever a trait is expected.
SPELLCAST = "spellcast"
# The two attacks that need no weapon.
SPELL = "Spell"
UNARMED = "Unarmed"
DamageType = Literal["physical", "magic"]
PHYSICAL: tuple[DamageType, ...] = ("physical",)
# The roles of adversaries, and the Battle Points that one adversary in each role costs. The cost of
# minions is for a group as large as the party.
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
    """The least damage that is Major, and the least that is Severe."""

    major: int
    severe: int | None  # None for an adversary that never takes Severe damage

    def __str__(self) -> str:
        return f"{self.major}/{self.severe}"


class Bonuses(Value):
    """What gear adds to a sheet while it is equipped, or an effect while it lasts."""

    evasion: int = 0  # for an adversary, this is added to its Difficulty
    armor: int = 0  # Armor Score
    major: int = 0  # the Major threshold
    severe: int = 0  # the Severe threshold
    attack: int = 0  # a weapon's bonus applies only to attacks with that weapon
    damage: int = 0  # a secondary weapon's bonus applies to the primary weapon's damage
    proficiency: int = 0
    traits: dict[str, int] = {}


class Cost(Value):
    """What it costs to use a feature."""

    hope: int = 0
    stress: int = 0
    fear: int = 0


class Weapon(Value):
    trait: str  # one of TRAITS, or SPELLCAST
    damage: str  # as in "d8+3": Proficiency gives the number of dice
    types: tuple[DamageType, ...] = PHYSICAL
    either: bool = False  # each hit deals one of the types, which the wielder picks
    secondary: bool = False
    tier: int = 1
    hands: int = 0  # 0 if it is not known
    range: str = ""
    bonuses: Bonuses = Bonuses()
    powerful: bool = False  # it rolls an extra damage die, and drops the lowest
    fixed: bool = False  # its damage has its own number of dice, as in "3d6+2"

    def dice(self, proficiency: int, *, rolled: bool = False) -> str:
        """Return the weapon's damage for this Proficiency, as in "2d8+3".

        With `rolled`, include a Powerful weapon's extra die, as in "3d8kh2+3".
        """
        if not (rolled and self.powerful):
            return with_dice_count(self.damage, proficiency)
        if self.fixed:
            damage = with_dice_count(self.damage, proficiency)
            return re.sub(r"(\d+)(d\d+)", _with_extra_die, damage, count=1)
        return with_dice_count(self.damage, proficiency + 1, keep=f"kh{proficiency}")


class Armor(Value):
    thresholds: Thresholds  # before the wearer's level is added
    score: int  # the number of Armor Slots
    tier: int = 1
    bonuses: Bonuses = Bonuses()


class Tactics(Value):
    """The part of an adversary's stat block that says how it attacks and defends."""

    name: str = ""  # the stat block's name, by which minions of one kind are recognized
    tier: int = 0  # 0 if it is not known
    role: str = "standard"
    attack: str = ""  # its attack modifier, as in "+3" or "+2d4"
    weapon: str = ""  # the name of its standard attack
    range: str = ""
    damage: str = ""  # as in "1d8+3", or "2"
    types: tuple[DamageType, ...] = PHYSICAL
    direct: bool = False  # its standard attack ignores armor
    minion: int = 0  # for a Minion, the damage that it takes to defeat each further minion
    horde: str = ""  # for a Horde, its damage once half of its HP is marked
    momentum: bool = False  # the GM gains a Fear when it hits
    resists: tuple[DamageType, ...] = ()
    immune: tuple[DamageType, ...] = ()
    experiences: dict[str, int] = {}
    features: dict[str, Cost] = {}  # its actions and reactions
    always_direct: bool = False  # all of its attacks ignore armor


class StatBlock(Value):
    """An adversary as the library has it."""

    hp: int
    stress: int = 0
    thresholds: Thresholds | None = None
    difficulty: int | None = None
    tactics: Tactics = Tactics()


class CharacterClass(Value):
    """A character class as the library has it."""

    hp: int
    evasion: int
    domains: tuple[str, ...] = ()
    features: dict[str, Cost] = {}  # only the features that have a cost, such as its Hope feature


class PrintedCard(Value):
    """A domain card as the library has it."""

    recall: int  # the Stress that it costs to bring it back from the vault
    level: int = 1
    domain: str = ""
    type: str = ""  # ability, spell or grimoire


def with_dice_count(damage: str, count: int, keep: str = "") -> str:
    """Give a count to each die that has none, so that "d8+3" becomes "2d8+3".

    `keep` is put after each such die, as in "kh2" to keep the highest two.
    """
    return re.sub(r"(?<!\d)[dD]\d+", lambda die: f"{count}{die[0].lower()}{keep}", damage)


def _with_extra_die(dice: re.Match[str]) -> str:
    """Turn dice such as "3d6" into "4d6kh3", which rolls one more and drops the lowest."""
    count = int(dice[1])
    die = dice[2]
    return f"{count + 1}{die}kh{count}"


def thresholds_from(pair: tuple[int, int]) -> Thresholds:
    """Return the thresholds that someone typed, or refuse them if they are the wrong way round."""
    major, severe = pair
    if major > severe:
        raise Refusal(
            f"the Major threshold ({major}) cannot be above the Severe one ({severe}).",
            f"Give Major first: {severe}/{major}.",
        )
    return Thresholds(major, severe)
