"""Defines `Character`, the state of a player character, and the structs on their sheet.

Snapshots and events store these structs, so the names and defaults of their fields cannot change.
"""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec.structs import replace

from ledger.games.daggerheart import standing
from ledger.games.daggerheart.build import Build
from ledger.games.daggerheart.stat_blocks import (
    TRAITS,
    Armor,
    Beastform,
    Bonuses,
    Cost,
    DamageType,
    Loot,
    Mechanics,
    Thresholds,
    Weapon,
    unarmored_thresholds,
)
from ledger.games.daggerheart.steps import FeatureStep
from ledger.kit import Member, Refusal, Slots, Value, fold, listed

# The most slots that a character's HP, Stress or Armor can have.
MOST_SLOTS = 12
HOPE_SLOTS = 6
# The most domain cards that a loadout holds.
LOADOUT_SIZE = 5
# The levels at which the second, third and fourth tier begin.
TIER_START_LEVELS = (2, 5, 8)
# Each class's starting HP and Evasion, for when the library does not have the class.
CLASSES = {
    "assassin": (5, 12),
    "bard": (5, 10),
    "brawler": (6, 10),
    "druid": (6, 10),
    "guardian": (7, 9),
    "ranger": (6, 12),
    "rogue": (6, 12),
    "seraph": (7, 9),
    "sorcerer": (6, 10),
    "warlock": (5, 11),
    "warrior": (6, 11),
    "witch": (6, 10),
    "wizard": (5, 11),
}

# The Spellcast trait of each class that has one.
SPELLCAST_TRAITS = {
    "bard": "presence",
    "druid": "instinct",
    "ranger": "agility",
    "rogue": "finesse",
    "seraph": "strength",
    "sorcerer": "instinct",
    "wizard": "knowledge",
}

VULNERABLE = "Vulnerable"
HIDDEN = "Hidden"
CONDITIONS = (VULNERABLE, HIDDEN, "Restrained")

# "dying" means that all of their HP is marked, and that they must make a death move.
LifeState = Literal["active", "dying", "unconscious", "dead", "retired"]


class Feature(Value):
    """A feature on a sheet. It may have limited uses, a cost, and steps."""

    left: int  # the uses that remain
    uses: int
    per: str  # when its uses refresh: "rest", "long-rest", "session", or "" if they are unlimited
    cost: Cost = Cost()
    origin: tuple[str, str] | None = None  # the kind and name of what gave it, if not typed in
    mechanics: Mechanics | None = None  # None for a card or an item, which holds its own


class EffectBonuses(Value):
    """The bonuses, resistances and immunities that an effect gives while it lasts."""

    bonuses: Bonuses = Bonuses()
    resists: tuple[DamageType, ...] = ()
    immune: tuple[DamageType, ...] = ()
    steps: tuple[FeatureStep, ...] = ()  # what else it gives, such as advantage or dice
    counts_as: str = ""  # a standard condition
    form: Beastform | None = None  # given if the effect is a Beastform
    from_feature: bool = False  # a feature's steps made it, and nobody typed it in


class Spent(Value):
    """How much is used of a limit that is not on a sheet's list of features."""

    uses: int
    per: str


class HeldDice(Value):
    """Dice of one name and size that a character keeps until they are spent, like Rally Dice."""

    sides: int
    faces: tuple[int, ...]  # one for each die, with 0 for a die that has not been rolled
    until: str = "session"  # when any that are left are lost
    rising: bool = False  # its face is added to each damage roll, and then goes up by one

    def face_to_spend(self, face: int, who: str, pool: str) -> int:
        """Return the face of the die to spend. If `face` is 0, choose the highest.

        `who` holds the dice and `pool` is their name. Only the refusal uses these two.
        """
        if not face:
            return max(self.faces)
        if face in self.faces:
            return face
        cause = f"none of {who}'s {pool} dice shows {face}."
        if any(self.faces):
            raise Refusal(cause, f"The dice show {listed(self.faces)}.")
        raise Refusal(cause, "The dice have not been rolled yet.")


class DomainCard(Value):
    """A domain card that a character has, in their loadout or in their vault."""

    recall: int = 0  # the Stress that it costs to bring it back from the vault
    vaulted: bool = False
    domain: str = ""
    mechanics: Mechanics | None = None

    @property
    def place(self) -> str:
        """Return "vault" or "beside" for a card that always stays there, and otherwise ""."""
        return self.mechanics.place if self.mechanics else ""


class DamageJustTaken(Value):
    """The damage that a character has just taken, kept while armor can still reduce it."""

    due: int  # the HP that the damage calls for
    marked: int  # the HP that were marked, which is fewer if the track ran out
    direct: bool = False  # armor does not reduce it


class Sheet(Value):
    """The numbers that `add` and `set` write, before any bonus is added."""

    level: int
    # These three are the numbers of slots. `Character` has how many are marked.
    hp: int
    stress: int
    armor: int
    thresholds: Thresholds | None = None
    unarmored: bool = False  # the thresholds are the level and twice the level
    evasion: int | None = None
    moves: int = 2  # downtime moves at each rest
    calling: str = ""  # the character's class
    traits: dict[str, int] = {}
    experiences: dict[str, int] = {}
    advanced: int = 0  # how far Proficiency is above the tier
    spellcast: str = ""  # the Spellcast trait, or "" for that of the class

    @property
    def tier(self) -> int:
        return tier_of(self.level)

    @property
    def proficiency(self) -> int:
        return self.tier + self.advanced


class Character(Member, kw_only=True):
    """A player character. Properties such as `evasion` include every bonus."""

    sheet: Sheet
    # These three are the slots that are marked. `sheet` has how many slots there are.
    hp: int = 0
    stress: int = 0
    armor: int = 0
    hope: int = 2
    scars: tuple[str, ...] = ()  # the description of each, or "" if it has none
    state: LifeState = "active"
    away: bool = False
    gold: int = 0  # in handfuls
    hit: DamageJustTaken | None = None
    split: int = 0  # the Hope Die of Risk It All, until it is divided between HP and Stress
    tag_teamed: bool = False  # they have started a Tag Team roll in this session
    features: dict[str, Feature] = {}
    effects: dict[str, str] = {}  # each effect or condition, and when it ends
    cards: dict[str, DomainCard] = {}
    counts: dict[str, int] = {}  # tokens, potions and anything else that `count` keeps
    weapons: dict[str, Weapon] = {}
    worn: dict[str, Armor] = {}  # their armor, by name. There is at most one
    stowed: dict[str, int] = {}  # for armor that was taken off, the slots that are still marked
    boons: dict[str, EffectBonuses] = {}  # the bonuses of each effect that has any
    dice: dict[str, HeldDice] = {}
    build: Build = Build()
    loot: dict[str, Loot] = {}  # what the library said of some of the things in `counts`
    choices: dict[str, tuple[str, ...]] = {}  # by feature, the ways or Experiences picked for it
    spent: dict[str, Spent] = {}  # by limit

    def slots(self, track: str) -> Slots:
        """Return the marked and total slots of "hp", "stress" or "armor"."""
        size: int = getattr(self.sheet, track)
        if bonus := self.bonus(track):
            size = max(1 if track == "hp" else 0, min(MOST_SLOTS, size + bonus))
        return Slots(getattr(self, track), size)

    def with_marks_capped(self) -> Self:
        """Return the character with no more slots marked on any track than the track now has."""
        return replace(
            self,
            hp=min(self.hp, self.slots("hp").max),
            stress=min(self.stress, self.slots("stress").max),
            armor=min(self.armor, self.slots("armor").max),
            hope=min(self.hope, self.hope_slots),
        )

    @property
    def bonus_sources(self) -> list[tuple[str, Bonuses]]:
        """Return the name and the bonuses of each piece of gear, effect and feature."""
        if self.weapons or self.worn or self.boons or self.features or self.cards or self.loot:
            return standing.bonus_sources(self)
        return []

    def bonus(self, field: str) -> int:
        """Return the sum of one field of `Bonuses` over all of `bonus_sources`."""
        total = 0
        for _, bonuses in self.bonus_sources:
            total += getattr(bonuses, field)
        return total

    def trait(self, name: str) -> int:
        """Return one trait, with its bonuses added."""
        bonus = sum(bonuses.traits.get(name, 0) for _, bonuses in self.bonus_sources)
        return self.sheet.traits.get(name, 0) + bonus

    @property
    def traits(self) -> dict[str, int]:
        """Return all six traits, with their bonuses added."""
        traits = {name: self.sheet.traits.get(name, 0) for name in TRAITS}
        for _, bonuses in self.bonus_sources:
            for name in traits:
                traits[name] += bonuses.traits.get(name, 0)
        return traits

    @property
    def evasion(self) -> int | None:
        base = self.sheet.evasion
        return None if base is None else max(0, base + self.bonus("evasion"))

    @property
    def experiences(self) -> dict[str, int]:
        experiences = dict(self.sheet.experiences)
        for _, bonuses in self.bonus_sources:
            for name in bonuses.experiences.keys() & experiences.keys():
                experiences[name] += bonuses.experiences[name]
        return experiences

    @property
    def moves(self) -> int:
        """Return how many downtime moves they make at each rest."""
        return max(0, self.sheet.moves + self.bonus("moves"))

    @property
    def wears_armor(self) -> bool:
        """Return whether they are in armor, even if the sheet has only its numbers."""
        sheet = self.sheet
        return bool(self.worn or (not sheet.unarmored and (sheet.thresholds or sheet.armor)))

    @property
    def has_base_thresholds(self) -> bool:
        """Return whether a feature gives them thresholds in place of armor."""
        return not self.wears_armor and any(
            held.step.base for held in standing.standing_steps(self)
        )

    @property
    def thresholds_before_bonuses(self) -> Thresholds | None:
        if self.sheet.thresholds is None and self.has_base_thresholds:
            return unarmored_thresholds(self.sheet.level)
        return self.sheet.thresholds

    @property
    def thresholds(self) -> Thresholds | None:
        return thresholds_with_bonuses(
            self.thresholds_before_bonuses, self.bonus("major"), self.bonus("severe")
        )

    @property
    def proficiency(self) -> int:
        return max(1, self.sheet.proficiency + self.bonus("proficiency"))

    @property
    def effective_sheet(self) -> Sheet:
        """Return the sheet with every bonus added, as `status` shows it."""
        return replace(
            self.sheet,
            hp=self.slots("hp").max,
            stress=self.slots("stress").max,
            moves=self.moves,
            experiences=self.experiences,
            armor=self.slots("armor").max,
            thresholds=self.thresholds,
            evasion=self.evasion,
            traits={name: self.trait(name) for name in self.sheet.traits},
            advanced=self.proficiency - self.tier,
        )

    @property
    def spellcast_traits(self) -> list[str]:
        """Return the Spellcast trait of each of their classes that has one."""
        first, *others = [taken.printed_subclass.spellcast for taken in self.build.classes] or [""]
        first = self.sheet.spellcast or first or SPELLCAST_TRAITS.get(self.sheet.calling, "")
        return [trait for trait in (first, *others) if trait]

    @property
    def spellcast(self) -> str:
        """Return their Spellcast trait, the higher if they have two, or "" if they have none."""
        return max(self.spellcast_traits, key=self.trait, default="")

    @property
    def tier(self) -> int:
        return self.sheet.tier

    @property
    def hope_slots(self) -> int:
        """Return the most Hope that they can hold. Each scar crosses out one slot."""
        return max(0, HOPE_SLOTS + self.bonus("hope") - len(self.scars))

    @property
    def vulnerable(self) -> bool:
        return self.is_under(VULNERABLE, self.slots("stress").max)

    def is_under(self, condition: str, stress_slots: int) -> bool:
        """Return whether they have a condition. A full Stress track makes them Vulnerable."""
        is_stress_full = 0 < stress_slots <= self.stress
        if not (self.effects or self.dice or is_stress_full):
            return False
        from_stress = (VULNERABLE,) if is_stress_full else ()
        counted_as = (self.counted_as(effect) for effect in self.effects)
        names = (*self.effects, *self.dice, *from_stress, *counted_as)
        return has_condition(names, condition) and not self.is_immune_to(condition)

    def counted_as(self, effect: str) -> str:
        """Return the standard condition that one of their effects counts as, or ""."""
        if effect in self.boons and self.boons[effect].counts_as:
            return self.boons[effect].counts_as
        steps = (held.step for held in standing.standing_steps(self))
        return next((step.counts_as for step in steps if fold(step.condition) == fold(effect)), "")

    def is_immune_to(self, condition: str) -> bool:
        """Return whether a feature keeps a condition off them, perhaps only under an effect."""
        return any(
            held.step.bonus == "immunity"
            and fold(held.step.type) == fold(condition)
            and has_condition(("", *self.effects, *self.dice), held.step.needs.condition)
            for held in standing.standing_steps(self)
        )

    @property
    def form(self) -> tuple[str, Beastform] | None:
        """Return the name and the numbers of the Beastform that they are in."""
        return next(((name, boon.form) for name, boon in self.boons.items() if boon.form), None)

    @property
    def living(self) -> bool:
        """Return whether they are still in the story, which a retired character is not."""
        return self.state not in ("dead", "retired")

    @property
    def loadout(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if not card.vaulted)

    @property
    def vault(self) -> list[str]:
        return sorted(name for name, card in self.cards.items() if card.vaulted)

    @property
    def loadout_room(self) -> int:
        """Return how many more cards the loadout can hold."""
        taken = sum(not (card.vaulted or card.place) for card in self.cards.values())
        return LOADOUT_SIZE - taken

    def cards_in_loadout_of(self, domain: str) -> int:
        domains = (card.domain for card in self.cards.values() if not card.vaulted)
        return sum(fold(other) == fold(domain) for other in domains)

    @property
    def carried(self) -> dict[str, Loot]:
        """Return the consumables and items of which they have at least one."""
        return {name: loot for name, loot in self.loot.items() if self.counts.get(name)}

    @property
    def features_at_hand(self) -> dict[str, Feature]:
        """Return their features, less those of cards in the vault and of items that are gone."""
        at_hand = {"card": self.loadout, "item": self.carried}
        return {
            name: feature
            for name, feature in self.features.items()
            if not feature.origin or name in at_hand.get(feature.origin[0], self.features)
        }


def tier_of(level: int) -> int:
    return 1 + sum(level >= first_level for first_level in TIER_START_LEVELS)


def has_condition(effects: Iterable[str], condition: str) -> bool:
    """Return whether a condition is among these effects, in any letter case."""
    return any(effect.casefold() == condition.casefold() for effect in effects)


def thresholds_with_bonuses(
    thresholds: Thresholds | None, major_bonus: int, severe_bonus: int
) -> Thresholds | None:
    """Return thresholds with bonuses added. Neither goes below 1, and a missing one stays so."""
    if thresholds is None:
        return None
    severe = thresholds.severe
    if severe:
        severe = max(1, severe + severe_bonus)
    return Thresholds(max(1, thresholds.major + major_bonus), severe)
