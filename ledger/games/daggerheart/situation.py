"""Defines `Situation`: a roll or some damage, as the features that may answer it see it.

The state keeps the latest few, so that offers can be worked out from the state alone.
"""

from typing import Self

from msgspec.structs import replace

from ledger.kit import Value

DAMAGE = "damage"

# The kinds of roll that a feature's `if` can ask for. A "standard" attack is one with no feature,
# and "own" is a roll that was made with the feature that asks.
ROLL_KINDS = (
    "action",
    "reaction",
    "attack",
    "standard",
    "spellcast",
    "experience",
    "advantage",
    "own",
)
OUTCOME_WORDS = ("success", "failure", "hope", "fear", "critical")
SEVERITY_WORDS = ("none", "minor", "major", "severe")


class Situation(Value):
    who: str  # who rolls, or who dealt the damage, if anyone did
    kinds: tuple[str, ...]  # some of `ROLL_KINDS`, or `DAMAGE`
    targets: tuple[str, ...] = ()  # for damage, the one who took it
    types: tuple[str, ...] = ()  # of the damage; empty if they are not known
    # These are for a roll.
    outcome: tuple[str, ...] = ()  # some of `OUTCOME_WORDS`
    hit: tuple[str, ...] = ()
    trait: str = ""
    weapon: str = ""
    feature: str = ""  # the character's feature that made the roll
    hope_die: int = 0  # its face, or 0 for a called result
    hope: int = 0  # what the roller held before the roll gave any
    # These are for damage. Of an adversary, the players know only the amount.
    amount: int = 0
    severity: int | None = None  # the HP that the thresholds call for
    marked: int | None = None
    armored: bool = False
    lowest: int = 0  # the lowest face of its dice, if someone could reroll it
    # These are for offers.
    taken: tuple[tuple[str, str], ...] = ()  # who has answered it, and with what
    overtaken: bool = False  # the GM has made a move since this damage
    entry: int = 0  # which `Table.after_step` fills in

    @property
    def is_damage(self) -> bool:
        return DAMAGE in self.kinds

    @property
    def is_attack(self) -> bool:
        return "attack" in self.kinds

    @property
    def amounts(self) -> dict[str, int]:
        """Return the words of an amount that are about this damage, with their numbers."""
        return {"marked": self.marked or 0, "damage": self.amount}

    def against(self, target: str) -> Self:
        """Return an attack as one of its targets sees it."""
        is_hit = target in self.hit
        others = tuple(word for word in self.outcome if word not in ("success", "failure"))
        outcome = ("success" if is_hit else "failure", *others)
        return replace(self, targets=(target,), hit=(target,) if is_hit else (), outcome=outcome)


def outcome_words(outcome: str | None) -> tuple[str, ...]:
    """Split an outcome such as "success-fear". A critical counts as a success with Hope."""
    if outcome == "critical":
        return "success", "hope", "critical"
    return tuple(outcome.split("-")) if outcome else ()
