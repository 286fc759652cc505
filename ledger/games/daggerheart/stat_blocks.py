"""Defines the numbers of all that a library holds, from weapons and adversaries to ancestries.

The library and entries store these structs, so their fields' names and defaults cannot change.
"""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from ledger.games.daggerheart.steps import FeatureStep, Period, Way
from ledger.kit import Refusal, Value

TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
# Stands for a character's own Spellcast trait, wherever a trait is expected.
SPELLCAST = "spellcast"
# The two attacks that need no weapon.
SPELL = "Spell"
UNARMED = "Unarmed"
RANGES = ("Melee", "Very Close", "Close", "Far", "Very Far")
# The stages of a subclass, in the order in which they are reached.
STAGES = ("foundation", "specialization", "mastery")

DamageType = Literal["physical", "magic"]
DIE_SIZES = (4, 6, 8, 10, 12, 20)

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
    # These three are numbers of slots.
    hp: int = 0
    stress: int = 0
    hope: int = 0
    moves: int = 0  # downtime moves at each rest
    experiences: dict[str, int] = {}

    def to(self, number: str) -> int:
        """Return the bonus to a trait, or to the number that a field is named for."""
        if number in (*TRAITS, SPELLCAST):
            return self.traits.get(number, 0)
        bonus: int = getattr(self, number)
        return bonus

    def plus(self, number: str, amount: int) -> "Bonuses":
        """Return these bonuses with more added to one number, or to both "thresholds"."""
        if number == "thresholds":
            return self.plus("major", amount).plus("severe", amount)
        if number in (*TRAITS, SPELLCAST):
            return replace(self, traits=self.traits | {number: self.to(number) + amount})
        return replace(self, **{number: self.to(number) + amount})


class Cost(Value):
    """What it costs to use a feature."""

    hope: int = 0
    stress: int = 0
    fear: int = 0


class Mechanics(Value):
    """All that the ledger knows of what a feature does. It never holds the feature's text."""

    ways: tuple[Way, ...] = ()
    source: Literal["", "homebrew", "table", "text"] = ""  # where the ways came from
    cost: Cost = Cost()  # what `use` takes, if no way says so itself
    uses: int = 1
    per: Period = ""  # "" if its uses are unlimited
    picks: int = 0  # how many of its named ways its holder picks, for good
    # For a card: it stays in the vault and works from there, or it stays beside the loadout.
    place: Literal["", "vault", "beside"] = ""
    sets_uses: dict[str, int] = {}  # another feature's name -> the uses that it has from now on
    left_out: bool = False  # its text speaks of a number on the sheet, and no step applies that
    rest: str = ""  # a few words for what the ways leave for the table to apply
    spell: bool = False  # it is a card that is cast, which a Beastform rules out

    @property
    def steps(self) -> list[FeatureStep]:
        return [step for way in self.ways for step in way.steps]

    @property
    def chosen_ways(self) -> list[Way]:
        return [way for way in self.ways if way.is_chosen]

    @property
    def needs_a_choice(self) -> bool:
        return bool(self.picks) or any(way.experiences for way in self.ways)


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
    mechanics: dict[str, Mechanics] = {}  # its features that say more than `bonuses` can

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
    mechanics: dict[str, Mechanics] = {}  # its features that say more than `bonuses` can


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
    mechanics: dict[str, Mechanics] = {}  # its features that have steps
    reactions: tuple[str, ...] = ()  # those of its features that are used with no spotlight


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
    mechanics: dict[str, Mechanics] = {}  # all of its features
    hope_feature: str = ""
    subclasses: tuple[str, ...] = ()
    suggested_traits: dict[str, int] = {}
    suggested_gear: tuple[str, ...] = ()


class Subclass(Value):
    spellcast: str = ""  # the Spellcast trait that it gives, if any
    stages: tuple[dict[str, Mechanics], ...] = ()  # the features of each of `STAGES`


class Heritage(Value):
    """An ancestry or a community as the library has it."""

    features: dict[str, Mechanics] = {}  # in their printed order, which a mixed ancestry goes by


class Loot(Value):
    """A consumable or an item."""

    consumable: bool = False
    roll: int = 0  # the total that finds it as random loot, or 0
    relic: bool = False
    mechanics: Mechanics = Mechanics()

    @property
    def kind(self) -> str:
        return "consumable" if self.consumable else "item"


class FormRecipe(Value):
    """How a Beastform is made from others. An evolved form takes one, and a hybrid several."""

    forms: int = 1
    top_tier: int = 1
    stress: int = 0  # what it costs on top of the usual
    # An evolved form adds these. `trait` goes to the trait of the first form's attack.
    damage: int = 0
    trait: int = 0
    evasion: int = 0
    larger_die: bool = False


class Beastform(Value):
    tier: int
    bonuses: Bonuses = Bonuses()
    attack: Weapon | None = None  # None for a form that builds on another
    advantages: tuple[str, ...] = ()
    mechanics: dict[str, Mechanics] = {}
    builds_on: FormRecipe | None = None


class Environment(Value):
    tier: int = 0  # 0 if it is not known
    type: str = ""
    difficulty: int | None = None  # None if it depends on the adversaries
    features: dict[str, Cost] = {}  # its actions and reactions
    mechanics: dict[str, Mechanics] = {}  # its features that have steps


class PrintedCard(Value):
    """A domain card as the library has it."""

    recall: int  # the Stress that it costs to bring it back from the vault
    level: int = 1
    domain: str = ""
    type: str = ""  # ability, spell or grimoire
    mechanics: Mechanics | None = None  # None if an earlier release read the card


def traits_named(words: str) -> Sequence[str]:
    """Return the traits that a step allows, from words such as "agility or instinct" or "any"."""
    return TRAITS if words == "any" else words.split(" or ")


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


def unarmored_thresholds(level: int) -> Thresholds:
    return Thresholds(level, 2 * level)


def thresholds_from(pair: tuple[int, int]) -> Thresholds:
    """Return the thresholds that someone typed, or refuse them if they are the wrong way round."""
    major, severe = pair
    if major > severe:
        raise Refusal(
            f"the Major threshold ({major}) cannot be above the Severe one ({severe}).",
            f"Give Major first: {severe}/{major}.",
        )
    return Thresholds(major, severe)
