"""A Freedom Fantasies table."""

from typing import Literal

from ledger import kit
from ledger.kit import Value, presence

RESOURCES = ("stamina", "mana", "will", "favors")
POOLS = ("supplies", "tension")
MOST_MOMENTUM = 3
MOST_STRESS = 20

Length = Literal["short", "long"]
Choice = Literal["take", "pass", "camp", "lodge", "without"]


class Sheet(Value):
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
    spent: dict[str, int] = {}  # of each resource, so that a new limit starts full
    short_rest_ready: bool = True
    ended: bool = False
    choice: Choice | None = None  # what their player has said about the rest under way

    def has(self, resource: str) -> int:
        if resource == "momentum":
            return self.momentum
        return max(0, self.limit(resource) - self.spent.get(resource, 0))

    def limit(self, resource: str) -> int:
        return MOST_MOMENTUM if resource == "momentum" else int(getattr(self.sheet, resource))

    @property
    def would_benefit(self) -> bool:
        """Whether a short rest could give them anything."""
        drained = any(self.has(resource) < self.limit(resource) for resource in RESOURCES)
        return self.short_rest_ready and (drained or self.damage > 0)

    @property
    def state(self) -> str:
        if not self.living:
            return "ended" if self.ended else "retired"
        return "wounded" if self.damage > self.sheet.hp else "active"

    @property
    def living(self) -> bool:
        return not (self.ended or self.retired)


class Table(kit.Table):
    version = 2

    characters: dict[str, Character] = {}
    supplies: int = 0
    tension: int = 0
    rest: Length | None = None
    roused: bool = False  # a long rest was interrupted, and the conflict has not begun yet

    @property
    def party(self) -> list[Character]:
        """Those whose story goes on, and who are not away."""
        return [each for each in self.characters.values() if each.present]
