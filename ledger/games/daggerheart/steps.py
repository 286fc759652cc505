"""Defines the steps in which the ledger knows what a feature does.

A feature has one or more ways. A way has a moment and a list of steps, which are done in order.
Homebrew and the table of mechanics write them with these very keys, and entries store them, so the
names and defaults of the fields cannot change. A new kind of step is a new field of `FeatureStep`.
"""

import re
from typing import Literal

from ledger.kit import Value

# A number, one number for each tier, or words such as "proficiency", "3 + strength" or "1d4+1".
StepAmount = int | tuple[int, ...] | str
Until = Literal["", "next-roll", "next-damage", "rest", "long-rest", "session", "ended"]

# Amounts with a meaning of their own: every marked slot, as much as the user chooses to pay, and
# as much as they have just paid.
ALL = "all"
ANY = "any"
PAID = "paid"

# A bonus with one of these is spent on a single roll.
FOR_ONE_ROLL = ("next-roll", "next-damage")

# The cards of one domain that a loadout needs, for a step that names that domain.
CARDS_OF_ONE_DOMAIN = 4


class Needs(Value):
    """What has to be so for a bonus to count. The ledger can see all of these for itself."""

    armor: bool | None = None  # whether armor is worn
    hope: int = 0  # the least Hope that is held
    domain: str = ""  # the loadout has four cards of this domain
    condition: str = ""  # the holder has this condition
    trait: str = ""  # the roll uses this trait
    damage: Literal["", "physical", "magic"] = ""  # the attack deals this type of damage
    weapon: Literal["", "any", "melee"] = ""  # the attack is made with such a weapon


class FeatureStep(Value, rename={"needs": "if"}):
    """One thing that a feature does. Exactly one of the fields before `amount` is given."""

    pay: Literal["", "hope", "stress"] = ""
    clear: Literal["", "hp", "stress", "armor"] = ""
    gain: Literal["", "hope"] = ""
    bonus: str = ""  # the number that it adds to
    base: Literal["", "major", "severe"] = ""  # a threshold that it gives in place of armor
    amount: StepAmount = 1
    to: Literal["self", "companion"] = "self"
    until: Until = ""  # when a bonus from `use` ends
    needs: Needs = Needs()


class Way(Value):
    """One way in which a feature works."""

    steps: tuple[FeatureStep, ...]
    when: Literal["use", "always"] = "use"
    name: str = ""  # given if its holder picks among several ways
    experiences: int = 0  # it applies if its holder has picked this many Experiences for it


def is_dice(amount: StepAmount) -> bool:
    return isinstance(amount, str) and re.search(r"d\d", amount) is not None
