"""Defines the steps in which the ledger knows what a feature does.

A feature has one or more ways. A way has a moment and a list of steps, which are done in order.
Homebrew and the table of mechanics write them with these very keys, and entries store them, so the
names and defaults of the fields cannot change. A new kind of step is a new field of `FeatureStep`.
"""

import re
from collections.abc import Callable
from typing import Literal

from ledger.kit import Value

# A number, one number for each tier, or words such as "proficiency", "3 + strength" or "1d4+1".
StepAmount = int | tuple[int, ...] | str
Period = Literal["", "scene", "rest", "long-rest", "session"]
Moment = Literal[
    "always", "use", "before-roll", "after-roll", "hit", "dealt", "attacked", "hurt", "falls",
    "refresh",
]  # fmt: skip
Recipients = Literal[
    "", "self", "targets", "others", "allies", "party", "enemies", "attacker", "gm", "companion"
]  # fmt: skip

# Amounts with a meaning of their own: every marked slot, and as much as the user chooses to pay.
ALL = "all"
ANY = "any"

# What `roll` and `damage` say for the user's usual attack and its damage.
ATTACK = "attack"
WEAPON = "weapon"

# A bonus with one of these is spent on a single roll.
NOW = "now"
FOR_ONE_ROLL = (NOW, "next-roll", "next-damage")

# The bonuses that change the damage of a hit without adding a term to it, and then all of them.
DAMAGE_CHANGES = ("proficiency", "damage-dice", "direct", "double")
DAMAGE_BONUSES = ("damage", *DAMAGE_CHANGES)

# The cards of one domain that a loadout needs, for a step that names that domain.
CARDS_OF_ONE_DOMAIN = 4

VERBS = (
    "pay", "roll", "react", "damage", "mark", "clear", "gain", "lose", "condition", "bonus", "base",
    "lessen", "reroll", "retarget", "hold", "form", "spotlight", "summon", "countdown",
    "chance", "end",
)  # fmt: skip
# These are done to the targets unless the step says otherwise, and the others to the user.
AIMED_VERBS = ("roll", "react", "damage", "mark", "lose", "condition", "spotlight")


class Needs(Value):
    """What has to be so for a step or a way to count. The ledger can see all of it for itself."""

    # These are about the holder.
    armor: bool | None = None  # whether armor is worn
    hope: int = 0  # the least Hope that is held
    domain: str = ""  # the loadout has four cards of this domain
    condition: str = ""  # they have this condition or effect, or hold dice of this name
    full: Literal["", "stress", "armor"] = ""  # every slot of this track is marked
    hp_left: int = 0  # the most HP that are unmarked
    hp_marked: int | Literal["half"] = 0  # the least HP that are marked
    # These are about a roll.
    roll: tuple[str, ...] = ()  # it is of all these kinds, as in `Situation.kinds`
    outcome: tuple[str, ...] = ()  # it is all of these, as in "success" and "fear"
    trait: str = ""
    hope_die: int = 0  # the face of the Hope Die
    weapon: Literal["", "any", "melee", "primary"] = ""  # the attack is made with such a weapon
    target: str = ""  # the target has this condition
    # These are about damage.
    damage: Literal["", "physical", "magic"] = ""  # its type
    severity: tuple[str, ...] = ()  # by the thresholds, it is one of these
    marked: int = 0  # the least HP that it marked
    marked_at_most: int = 0
    armored: bool | None = None  # whether an Armor Slot is marked against it
    # This is for the moment "refresh".
    period: Period = ""

    @property
    def are_about_play(self) -> bool:
        """Return whether these depend on a roll or on damage, and not only on the holder."""
        about_a_roll = self.roll or self.outcome or self.trait or self.hope_die or self.weapon
        about_damage = self.damage or self.severity or self.marked or self.marked_at_most
        return bool(about_a_roll or about_damage or self.target or self.armored is not None)


class FeatureStep(Value, rename={"needs": "if"}):
    """One thing that a feature does. Exactly one of the fields before `amount` is given."""

    pay: Literal["", "hope", "stress", "fear", "hp", "armor", "token", "card"] = ""
    roll: str = ""  # a trait, "spellcast", "any", or "attack" for the user's usual attack
    react: str = ""  # the trait, as in "agility" or "agility or instinct"
    damage: str = ""  # dice, an amount, or "weapon" for the user's usual damage
    mark: Literal["", "hp", "stress", "armor"] = ""
    clear: Literal["", "hp", "stress", "armor"] = ""
    gain: Literal["", "hope", "fear", "token"] = ""
    lose: Literal["", "hope", "fear"] = ""
    condition: str = ""
    bonus: str = ""  # the number that it adds to, or what else it gives
    base: Literal["", "major", "severe"] = ""  # a threshold that it gives in place of armor
    lessen: Literal["", "damage", "half", "severity", "all"] = ""
    reroll: Literal["", "hope", "fear", "both", "attack", "damage", "swap", "as-hope"] = ""
    retarget: Literal["", "more", "self"] = ""
    hold: Literal["", "dice", "token"] = ""
    form: Literal["", "enter", "leave"] = ""
    spotlight: bool = False
    summon: str = ""  # the name of a stat block
    countdown: str = ""  # its name
    chance: str = ""  # dice, of which one has to show `vs` or more for the later steps
    end: str = ""  # the name of an effect, or its first words

    amount: StepAmount = 1
    by: StepAmount = 0  # how many times the amount or the damage counts, or how many of its dice
    minus: bool = False  # the amount is taken off
    most: StepAmount = (
        0  # the most tokens or dice to add up to, or the highest face of damage to reroll
    )
    type: str = ""  # of the damage or the countdown or, for an immunity, a condition
    direct: bool = False
    half: bool = False  # those who succeed at `react`, or whom `retarget` adds, take half damage
    vs: int = 0  # the Difficulty of a roll or a reaction, if it has its own
    reaction: bool = False  # the user's own roll is a reaction roll
    or_hp: bool = False  # if the Armor Slot cannot be marked, an HP is
    counts_as: str = ""  # the standard condition that a condition counts as
    name: str = ""  # what held dice are called
    sides: StepAmount = 0  # their size
    rolled: bool = False
    rising: bool = False
    bonus_trait: bool = False  # entering the form also raises a trait of the user's choice by 1
    loop: bool = False
    replaces: bool = False  # those who are summoned take the user's place
    to: Recipients = ""
    on: Literal["", "success", "failure", "either"] = ""
    until: str = ""  # when a bonus or a condition ends, as in "rest" or "hit or rest"
    needs: Needs = Needs()

    @property
    def verb(self) -> str:
        return next((verb for verb in VERBS if getattr(self, verb)), "")

    @property
    def recipients(self) -> str:
        if "fear" in (self.gain, self.lose):
            return "gm"
        if self.to == "others":
            return "targets"  # They are named afresh, and are not those of the hit that it answers.
        return self.to or ("targets" if self.verb in AIMED_VERBS else "self")

    @property
    def is_for_now(self) -> bool:
        """Return whether it changes the roll or the damage in hand, and leaves no effect."""
        changes_a_result = self.reroll or self.retarget or self.lessen or self.bonus
        return bool(changes_a_result) and self.until in ("", NOW)


class HeldStep(Value):
    """A step that is in force, with the feature, the thing or the effect that it comes from."""

    source: str
    step: FeatureStep
    weapon: str = ""  # the weapon that has the feature, if one does


class Way(Value, rename={"needs": "if"}):
    """One way in which a feature works."""

    steps: tuple[FeatureStep, ...]
    when: Moment = "use"
    name: str = ""  # given if its holder picks among several ways
    experiences: int = 0  # it applies if its holder has picked this many Experiences for it
    whose: Literal["self", "ally", "anyone", "enemy"] = "self"  # whose moment it answers
    needs: Needs = Needs()
    compulsory: bool = False  # it fires by itself. Otherwise it is offered
    together: bool = False  # all the Minions of a kind do it as one
    # A limit of its own. Ways with the same `limit` share one.
    uses: int = 1
    per: Period = ""
    limit: str = ""
    on_success: bool = False  # only a success counts against the limit

    @property
    def has_own_name(self) -> bool:
        """Return whether it goes by its own name, as a spell does. That has a capital letter."""
        return self.name[:1].isupper()

    @property
    def is_chosen(self) -> bool:
        """Return whether someone decides to use it."""
        return self.when not in ("always", "refresh") and not self.compulsory

    @property
    def changes_a_result(self) -> bool:
        """Return whether taking it late means deciding the roll or the damage again."""
        comes_after = self.when in ("after-roll", "attacked", "hurt", "dealt")
        return comes_after and not self.has_a_roll and any(step.is_for_now for step in self.steps)

    @property
    def has_a_roll(self) -> bool:
        return any(step.roll for step in self.steps)

    @property
    def is_an_attack(self) -> bool:
        """Return whether it rolls to hit, with the usual attack or for damage."""
        rolls = [step for step in self.steps if step.roll and not step.reaction]
        is_aimed = any(not step.vs or step.to == "targets" for step in rolls)
        deals_damage = any(step.damage for step in self.steps)
        return any(step.roll == ATTACK for step in rolls) or (is_aimed and deals_damage)

    @property
    def needs_targets(self) -> bool:
        if any(step.vs and step.roll and step.to == "targets" for step in self.steps):
            return False
        return any(
            step.retarget == "more"
            or (step.recipients == "targets" and step.roll in ("", ATTACK) and not step.spotlight)
            for step in self.steps
        )

    @property
    def is_harmful(self) -> bool:
        """Return whether it attacks its targets, or costs them anything."""
        harms = (step.damage or step.react or step.mark or step.lose for step in self.aimed_steps)
        return self.is_an_attack or any(harms)

    @property
    def aimed_steps(self) -> list[FeatureStep]:
        return [step for step in self.steps if step.recipients in ("targets", "party", "allies")]


def is_dice(amount: StepAmount) -> bool:
    return isinstance(amount, str) and re.search(r"d\d", amount) is not None


def worked_out(amount: StepAmount, value_of: Callable[[str], int]) -> int:
    """Work out an amount such as 2, "agility / 2", "3 + strength" or "finesse or agility"."""
    if isinstance(amount, int):
        return amount
    if isinstance(amount, tuple):
        return amount[max(1, value_of("tier")) - 1]

    def term(text: str) -> int:
        word, _, divisor = text.partition("/")
        factor, _, word = word.rpartition("*")
        word = word.strip()
        value = int(word) if word.lstrip("-").isdecimal() else value_of(word)
        return -(-int(factor or 1) * value // int(divisor or 1))  # The game rounds up.

    return max(sum(map(term, choice.split("+"))) for choice in amount.split(" or "))


def ends_with(until: str, *endings: str) -> bool:
    """Return whether something that lasts `until`, as in "hit or rest", ends with one of these."""
    return any(part in endings for part in until.split(" or "))
