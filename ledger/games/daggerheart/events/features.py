"""The things that a sheet lists by name: features, domain cards, held dice and counts."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import DomainCard, Feature, HeldDice
from ledger.games.daggerheart.granting import with_loot, with_own_feature
from ledger.games.daggerheart.stat_blocks import Cost, Loot
from ledger.games.daggerheart.state import Table
from ledger.kit import Aside, Event, Voice, counted, event_hooks, listed, tables

# How each period is written after "per".
PERIOD_NAMES = {"scene": "scene", "rest": "rest", "long-rest": "long rest", "session": "session"}


GIVE_SLOTS = ("features", "cards", "counts")


class SheetItemEvent(event_hooks.HasPlural):
    """An event about one named item on a character's sheet."""

    who: str
    name: str

    def with_item(self, table: Table, field: str, value: Any) -> Table:
        """Return the state with this item set in a dict of the character's, or removed if None."""
        items = getattr(table.characters[self.who], field)
        items = tables.without(items, self.name) if value is None else {**items, self.name: value}
        table = table.with_character(self.who, **{field: items})
        # A feature, a card or an item that is gone may have given some slots.
        return with_marks_fitted(table, self.who) if field in GIVE_SLOTS else table


def with_marks_fitted(table: Table, who: str) -> Table:
    """Return the state with no more marks than slots, after a change that may have removed some."""
    return table.joined_by(table.characters[who].with_marks_capped())


# Features


class FeatureAdded(SheetItemEvent, tag="feature-added"):
    uses: int
    per: str  # "" for a feature that has only a cost
    cost: Cost = Cost()

    def apply(self, table: Table) -> Table:
        feature = Feature(left=self.uses, uses=self.uses, per=self.per, cost=self.cost)
        if old := table.characters[self.who].features.get(self.name):
            feature = replace(feature, origin=old.origin, mechanics=old.mechanics)
        return self.with_item(table, "features", feature)

    def tell(self) -> str:
        text = f"{self.who} has {self.name}"
        if self.per:
            text += f": {counted(self.uses, 'use')} per {PERIOD_NAMES[self.per]}"
        if self.cost != Cost():
            text += f", for {descriptions.price(self.cost)}"
        return f"{text}."


class FeatureRemoved(SheetItemEvent, tag="feature-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        return self.with_item(table, "features", None)


class FeatureUsed(SheetItemEvent, tag="feature-used"):
    says = "{who} uses {name}."
    says_of_several = "{who} each use {name}."
    left: int  # the uses that are left

    def apply(self, table: Table) -> Table:
        feature = table.characters[self.who].features[self.name]
        return self.with_item(table, "features", replace(feature, left=self.left))


class FreeFeatureUsed(SheetItemEvent, tag="free-feature-used"):
    """The use of a feature, a card or an item that has no cost and no limit."""

    says = "{who} uses {name}."
    says_of_several = "{who} each use {name}."


class AmountRolled(Aside, tag="amount-rolled"):
    """Tells what the dice of a feature's step came to."""

    dice: str
    working: str  # as in "3 + 1"
    total: int

    def facts(self) -> dict[str, Any]:
        return {"total": self.total}

    def tell(self) -> str:
        working = "" if self.working in ("", str(self.total)) else f"{self.working} = "
        return f"{self.dice}: {working}{self.total}."


class FeaturesRefreshed(Aside, tag="features-refreshed"):
    says = "Refreshed for {who}: {names}."
    who: str
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        features = dict(table.characters[self.who].features)
        for name in self.names:
            features[name] = replace(features[name], left=features[name].uses)
        return table.with_character(self.who, features=features)


class SessionRefreshed(Event, tag="session-refreshed"):
    says = "A break in the session refreshes what is once per session."


# Domain cards


class CardAdded(SheetItemEvent, tag="card-added"):
    card: DomainCard

    def apply(self, table: Table) -> Table:
        table = self.with_item(table, "cards", self.card)
        character = table.characters[self.who]
        return table.joined_by(with_own_feature(character, "card", self.name, self.card.mechanics))

    def tell(self) -> str:
        place = "vault, since the loadout is full" if self.card.vaulted else "loadout"
        if self.card.place:
            place = "vault, for good" if self.card.vaulted else "loadout, where it takes no place"
        bonus = descriptions.standing(self.card.mechanics)
        return f"{self.who} adds {self.name}{bonus} to their {place}."


class CardRemoved(SheetItemEvent, tag="card-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        feature = table.characters[self.who].features.get(self.name)
        if feature and feature.origin:
            table = self.with_item(table, "features", None)
        return self.with_item(self.with_item(table, "choices", None), "cards", None)


class CardRecalled(SheetItemEvent, tag="card-recalled"):
    rule = "Recalling a card is free in a rest, and otherwise marks its recall cost in Stress."
    free: bool = False

    def apply(self, table: Table) -> Table:
        card = table.characters[self.who].cards[self.name]
        return self.with_item(table, "cards", replace(card, vaulted=False))

    def tell(self) -> str:
        price = ", free in a rest" if self.free else ""
        return f"{self.who} recalls {self.name} from the vault{price}."


class CardVaulted(SheetItemEvent, tag="card-vaulted"):
    says = "{who} puts {name} in the vault."

    def apply(self, table: Table) -> Table:
        card = table.characters[self.who].cards[self.name]
        return self.with_item(table, "cards", replace(card, vaulted=True))


class SwapsTakenBack(Aside, tag="swaps-taken-back"):
    rule = "Swapping cards is one of a rest's benefits, so an interrupted short rest takes it back."
    who: str
    vaulted: tuple[str, ...]  # the cards that go back to the vault
    recalled: tuple[str, ...] = ()  # the cards that go back to the loadout

    def apply(self, table: Table) -> Table:
        cards = dict(table.characters[self.who].cards)
        for name in self.vaulted + self.recalled:
            cards[name] = replace(cards[name], vaulted=name in self.vaulted)
        return with_marks_fitted(table.with_character(self.who, cards=cards), self.who)

    def tell(self) -> str:
        text = f"{self.who} has {listed(self.vaulted)} back in the vault"
        if self.recalled:
            text += f", and {listed(self.recalled)} in the loadout"
        return f"{text}."


# Held dice


class DiceHeld(SheetItemEvent, tag="dice-held"):
    dice: HeldDice

    def apply(self, table: Table) -> Table:
        return self.with_item(table, "dice", self.dice)

    def tell(self) -> str:
        return f"{self.who} holds {self._describe_dice()}."

    def tell_of_several(self, names: str) -> str:
        return f"{names} each hold {self._describe_dice()}."

    def _describe_dice(self) -> str:
        return f"{self.name} ({descriptions.dice(self.dice)}){descriptions.until(self.dice.until)}"


class DieSpent(SheetItemEvent, tag="die-spent"):
    """Takes one die off a sheet. The event that it was spent on tells what it did."""

    face: int = 0  # 0 for a die that had not been rolled

    def apply(self, table: Table) -> Table:
        pool = table.characters[self.who].dice[self.name]
        faces = list(pool.faces)
        faces.remove(self.face)
        return self.with_item(table, "dice", replace(pool, faces=tuple(faces)) if faces else None)

    def voice(self) -> Voice:
        return Voice.QUIET

    def tell(self) -> str:
        return f"{self.who} gives up a {self.name} die."


class DieCashed(SheetItemEvent, tag="die-cashed"):
    """Tells what a spent die showed, when it was spent for Hope or to clear Stress."""

    says = "{who} spends a {name} die: {value}."
    value: int


class DieRaised(SheetItemEvent, tag="die-turned"):
    says = "{who}'s {name} die turns up to {face}."
    face: int

    def apply(self, table: Table) -> Table:
        pool = table.characters[self.who].dice[self.name]
        return self.with_item(table, "dice", replace(pool, faces=(self.face,)))

    def voice(self) -> Voice:
        return Voice.ASIDE


class DiceCleared(SheetItemEvent, tag="dice-cleared"):
    says = "{who} no longer holds {name}."
    says_of_several = "{who} no longer hold {name}."

    def apply(self, table: Table) -> Table:
        return self.with_item(table, "dice", None)

    def voice(self) -> Voice:
        return Voice.ASIDE


# Counts


class CountSet(SheetItemEvent, tag="counted"):
    says = "{who}'s count of {name} is {count}."
    count: int
    loot: Loot | None = None  # what the library says of a thing that is new to the sheet

    def apply(self, table: Table) -> Table:
        if self.loot:
            table = table.joined_by(with_loot(table.characters[self.who], self.name, self.loot))
        return self.with_item(table, "counts", self.count)
