"""A Fallen Empire table."""

from typing import Literal

from ledger.kit import Slots, Value, downtime, equipment

ABILITIES = ("physical", "mental", "social", "magical")
LEVELS = ("lesser", "moderate", "severe")
OUTCOMES = ("critical", "full", "partial", "bad", "terrible")
ACTIVITIES = (
    "recover", "relax", "meditate", "restock", "train", "work", "project", "enchant", "acquire",
)  # fmt: skip
TRACKS = ("stress", "burnout")

Service = Literal["market", "healer", "neither"]
Bar = tuple[str | None, ...]


class Sheet(Value):
    physical: int
    mental: int
    social: int
    magical: int
    stress: int
    burnout: int
    harm: tuple[int, int, int]  # boxes at each level
    equipment: int
    paths: tuple[str, ...] = ()

    @property
    def levels(self) -> list[str]:
        """The level of each box of the harm bar, from left to right."""
        return [level for level, boxes in zip(LEVELS, self.harm, strict=True) for _ in range(boxes)]


class Character(equipment.Equipped, kw_only=True):
    sheet: Sheet
    harm: Bar
    coins: int = 0
    points: int = 0
    stress: int = 0
    burnout: int = 0
    shaken: int = 0  # new lesser harms, each taking a die off the scene's next roll
    enchanted: tuple[str, ...] = ()

    def slots(self, track: str) -> Slots:
        return Slots(getattr(self, track), getattr(self.sheet, track))

    def wounds(self, level: str) -> list[str]:
        """A wound has the level of the box that it is in now."""
        boxes = zip(self.harm, self.sheet.levels, strict=True)
        return [wound for wound, box in boxes if wound is not None and box == level]


class Table(downtime.DowntimeTable):
    version = 2

    characters: dict[str, Character] = {}
    assets: tuple[str, ...] = ()
    markets: tuple[str, ...] = ()  # those of the assets that serve as one
    healers: tuple[str, ...] = ()
    no_market: bool = False
    barred: tuple[str, ...] = ()  # the activities that the GM has ruled out in this downtime

    def fills(self, countdown: str) -> bool:
        return self.countdowns[countdown].kind == "project"

    @property
    def has_market(self) -> bool:
        return not self.no_market or bool(self.markets)

    @property
    def party(self) -> list[str]:
        return [name for name, each in self.characters.items() if each.present]
