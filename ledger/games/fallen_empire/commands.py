"""What a Fallen Empire table can ask for."""

from typing import Annotated

from msgspec import Meta

from ledger.core.vocabulary import Command, Count, Named, NewName, Word
from ledger.mechanics import countdowns
from ledger.mechanics.changes import Change
from ledger.mechanics.characters import OnSheet
from ledger.mechanics.equipment import NewItem, OnItem
from ledger.mechanics.names import CountdownName, Who
from ledger.mechanics.tracks import Clear as Clear
from ledger.mechanics.tracks import Gain as Gain
from ledger.mechanics.tracks import Mark as Mark
from ledger.mechanics.tracks import Spend as Spend

Ability = Annotated[Word, Named("ability")]
Outcome = Annotated[Word, Named("outcome")]
Rating = Annotated[int, Meta(ge=0, le=5)]
Boxes = Annotated[int, Meta(ge=0, le=99)]
Bonus = Annotated[int, Meta(ge=-99, le=99)]


class SheetFields(OnSheet, kw_only=True):
    physical: Rating | Change | None = None
    mental: Rating | Change | None = None
    social: Rating | Change | None = None
    magical: Rating | Change | None = None
    coins: Count | Change | None = None
    stress: Boxes | Change | None = None
    burnout: Boxes | Change | None = None
    harm: tuple[Boxes | Change, Boxes | Change, Boxes | Change] | None = None
    equipment: Boxes | Change | None = None
    paths: tuple[NewName, ...] = ()


class Add(SheetFields, tag="add"):
    """Add a character. What is left out takes a house value from `settings`."""

    name: NewName


class Set(SheetFields, tag="set"):
    """Change a sheet. Stress, burnout and harm are numbers of boxes, and a path is added.

    A signed number, as in --coins +2, is a change.
    """

    who: Who
    name: NewName | None = None


class Harm(Command, tag="harm"):
    """Fill the first free box of a level, or else the next free one to its right."""

    who: Who
    level: Annotated[Word, Named("level of harm")]
    wound: NewName


class Mend(Command, tag="mend"):
    """Take a wound off the bar, on the GM's say."""

    who: Who
    wound: Annotated[Word, Named("wound")]


class Roll(Command, tag="roll"):
    """Roll a d6 for each point of an ability. The highest counts."""

    who: Who
    ability: Ability
    bonus: Bonus = 0
    outcome: Outcome | None = None


class AddItem(NewItem, tag="item-add"):
    """Have an item on hand, up to the equipment rating."""


class DamageItem(OnItem, tag="item-damage"):
    """Damage an item. It keeps its place until a restock."""


class UseItem(OnItem, tag="item-use"):
    """Use up an item, such as an enchanted one."""


class DropItem(OnItem, tag="item-drop"):
    """Drop an item."""


class AddCountdown(countdowns.AddCountdown, tag="countdown-add"):
    """Set out a project, typically of 4 to 8 boxes, or any other countdown."""

    needs: NewName | None = None


class StartDowntime(Command, tag="downtime-start"):
    """Start a downtime. Last time's assets and enchantments fade."""

    no_market: bool = False
    upkeep: Count = 0


class EndDowntime(Command, tag="downtime-end"):
    """End the downtime."""


class Activity(Command, tag="activity"):
    """Take a downtime activity.

    KIND is recover, relax, meditate, restock, train, work, project, enchant or acquire.
    """

    who: Who
    kind: Annotated[Word, Named("activity")]
    buy: bool = False
    ability: Ability | None = None
    healer: bool = False
    items: tuple[NewName, ...] = ()
    project: CountdownName | None = None
    path: Annotated[Word, Named("path")] | None = None
    asset: NewName | None = None
    bonus: Bonus = 0
    outcome: Outcome | None = None
