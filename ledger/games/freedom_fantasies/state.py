"""Defines the state of a Freedom Fantasies campaign: its characters, its pools and any rest.

The pools are the two counters that belong to no character: Supplies and Tension.
"""

from typing import Literal

from ledger import kit
from ledger.kit import Value, presence

RESOURCES = ("stamina", "mana", "will", "favors")  # a character spends these, and rests refill them
POOLS = ("supplies", "tension")  # these belong to the party and to the GM
MAX_MOMENTUM = 3
MAX_STRESS = 20  # any more ends a character's story

RestLength = Literal["short", "long"]
# In a short rest, a character can "take" its benefit or "pass". In a long rest they can "camp",
# "lodge", go "without" a Supply, or "pass" to sit it out.
RestChoice = Literal["take", "pass", "camp", "lodge", "without"]


class Sheet(Value):
    """A character's Hit Points, the limit of each resource, and the bonus of each ability."""

    hp: int
    stamina: int = 0
    mana: int = 0
    will: int = 0
    favors: int = 0
    abilities: dict[str, int] = {}


class Character(presence.PartyMember, kw_only=True):
    sheet: Sheet
    damage: int = 0
    stress: int = 0
    momentum: int = 1
    # resource -> the amount spent. The remainder is not stored, so raising a limit raises it too.
    spent: dict[str, int] = {}
    short_rest_ready: bool = True  # they have not had a short rest's benefit since their long rest
    ended: bool = False  # too much Damage or Stress has ended their story
    choice: RestChoice | None = None  # what their player has chosen for the rest that is under way

    def remaining(self, resource: str) -> int:
        """Return how much they have left of a resource, or of Momentum."""
        if resource == "momentum":
            return self.momentum
        return max(0, self.limit(resource) - self.spent.get(resource, 0))

    def limit(self, resource: str) -> int:
        """Return the most that they can have of a resource, or of Momentum."""
        if resource == "momentum":
            return MAX_MOMENTUM
        return int(getattr(self.sheet, resource))

    @property
    def would_benefit(self) -> bool:
        """Return whether a short rest could give them anything."""
        has_spent = any(self.remaining(resource) < self.limit(resource) for resource in RESOURCES)
        return self.short_rest_ready and (has_spent or self.damage > 0)

    @property
    def state(self) -> str:
        if self.ended:
            return "ended"
        if self.retired:
            return "retired"
        return "wounded" if self.damage > self.sheet.hp else "active"

    @property
    def living(self) -> bool:
        return not (self.ended or self.retired)


class Table(kit.Table):
    version = 2

    characters: dict[str, Character] = {}
    supplies: int = 0
    tension: int = 0
    rest: RestLength | None = None  # the rest that is under way
    # A long rest was just interrupted, and the conflict has not begun yet. Until it does,
    # characters may take a short rest's benefit.
    roused: bool = False

    @property
    def party(self) -> list[Character]:
        """Return the characters whose story goes on, and who are not away."""
        return [character for character in self.characters.values() if character.present]
