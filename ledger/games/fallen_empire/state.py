"""Defines the state of a Fallen Empire campaign: its characters and the party's assets."""

from typing import Literal

from ledger.kit import Slots, Value, downtime, equipment

ABILITIES = ("physical", "mental", "social", "magical")
HARM_LEVELS = ("lesser", "moderate", "severe")
OUTCOMES = ("critical", "full", "partial", "bad", "terrible")  # from best to worst
ACTIVITIES = (
    "recover", "relax", "meditate", "restock", "train", "work", "project", "enchant", "acquire",
)  # fmt: skip
TRACKS = ("stress", "burnout")
RESOURCES = ("coins", "points")

# What an asset does for the party. A market allows restocking, and a healer helps recovery.
Service = Literal["market", "healer", "neither"]
# The wound in each box of a harm bar, from left to right. An empty box is None.
HarmBar = tuple[str | None, ...]


class Sheet(Value):
    """The numbers of a character that change only when the sheet is edited."""

    physical: int
    mental: int
    social: int
    magical: int
    stress: int  # the number of boxes on the track
    burnout: int  # the number of boxes on the track
    harm: tuple[int, int, int]  # the number of boxes for lesser, moderate and severe harm
    equipment: int  # the equipment rating, which is how many items can be on hand
    paths: tuple[str, ...] = ()  # the paths of magic that the character knows

    @property
    def box_levels(self) -> list[str]:
        """Return the level of each box of the harm bar, from left to right."""
        levels = []
        for level, boxes in zip(HARM_LEVELS, self.harm, strict=True):
            levels += [level] * boxes
        return levels


class Character(equipment.Equipped, kw_only=True):
    sheet: Sheet
    harm: HarmBar
    coins: int = 0
    points: int = 0  # character points, which training earns
    stress: int = 0  # the number of marked boxes
    burnout: int = 0  # the number of marked boxes
    shaken: int = 0  # the dice that new lesser harms take off the next roll in this scene
    unpaid_work: tuple[str, ...] = ()  # the outcome of each Work roll that is yet to be paid
    enchanted: tuple[str, ...] = ()  # enchanted items, which the equipment rating does not limit

    def slots(self, track: str) -> Slots:
        return Slots(getattr(self, track), getattr(self.sheet, track))

    def wounds(self, level: str) -> list[str]:
        """Return the wounds of this level. A wound has the level of the box that it is in now."""
        boxes = zip(self.harm, self.sheet.box_levels, strict=True)
        return [wound for wound, box_level in boxes if wound is not None and box_level == level]


class Table(downtime.DowntimeTable):
    version = 3

    characters: dict[str, Character] = {}
    assets: tuple[str, ...] = ()  # what the party can use until the next downtime starts
    markets: tuple[str, ...] = ()  # the assets that serve as a market
    healers: tuple[str, ...] = ()  # the assets that serve as a healer
    no_market: bool = False  # the place has no market of its own
    barred: tuple[str, ...] = ()  # the activities that the GM has ruled out in this downtime

    def fills(self, countdown: str) -> bool:
        return self.is_project(countdown)

    def is_project(self, countdown: str) -> bool:
        return self.countdowns[countdown].kind == "project"

    @property
    def has_market(self) -> bool:
        """Return whether the place has a market, or the party has acquired one."""
        return not self.no_market or bool(self.markets)

    @property
    def party(self) -> list[str]:
        """Return the names of the characters who are neither away nor retired."""
        return [name for name, character in self.characters.items() if character.present]
