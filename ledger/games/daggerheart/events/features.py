"""Features, effects, domain cards and tokens."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import DomainCard, Feature, HeldDice
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import Table
from ledger.kit import Aside, Event, Voice, counted, listed, tables

PER = {"rest": "rest", "long-rest": "long rest", "session": "session"}


class SheetItemEvent(Event):
    who: str
    name: str

    def put(self, table: Table, field: str, value: Any) -> Table:
        """Set this name's value in one of the sheet's lists, or take it off with None."""
        old = getattr(table.characters[self.who], field)
        new = tables.without(old, self.name) if value is None else {**old, self.name: value}
        return table.with_character(self.who, **{field: new})


class FeatureAdded(SheetItemEvent, tag="feature-added"):
    uses: int
    per: str
    cost: Cost = Cost()

    def apply(self, table: Table) -> Table:
        return self.put(table, "features", Feature(self.uses, self.uses, self.per, self.cost))

    def tell(self) -> str:
        uses = f": {counted(self.uses, 'use')} per {PER[self.per]}" if self.per else ""
        cost = f", for {descriptions.price(self.cost)}" * (self.cost != Cost())
        return f"{self.who} has {self.name}{uses}{cost}."


class FeatureRemoved(SheetItemEvent, tag="feature-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        return self.put(table, "features", None)


class FeatureUsed(SheetItemEvent, tag="feature-used"):
    says = "{who} uses {name}."
    left: int

    def apply(self, table: Table) -> Table:
        feature = table.characters[self.who].features[self.name]
        return self.put(table, "features", replace(feature, left=self.left))


class FeaturesRefreshed(Aside, tag="features-refreshed"):
    says = "Refreshed for {who}: {names}."
    who: str
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who].features
        fresh = {name: replace(old[name], left=old[name].uses) for name in self.names}
        return table.with_character(self.who, features=old | fresh)


class SessionRefreshed(Event, tag="session-refreshed"):
    says = "A break in the session refreshes what is once per session."


def refitted(table: Table, who: str) -> Table:
    """The state after a change that may have taken slots away."""
    return table.joined_by(table.characters[who].fitted())


class CardAdded(SheetItemEvent, tag="card-added"):
    card: DomainCard

    def apply(self, table: Table) -> Table:
        return self.put(table, "cards", self.card)

    def tell(self) -> str:
        place = "vault, since the loadout is full" if self.card.vaulted else "loadout"
        return f"{self.who} adds {self.name} to their {place}."


class CardRemoved(SheetItemEvent, tag="card-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        return self.put(table, "cards", None)


class CardRecalled(SheetItemEvent, tag="card-recalled"):
    rule = "Recalling a card is free in a rest, and otherwise marks its recall cost in Stress."
    free: bool = False

    def apply(self, table: Table) -> Table:
        return self.put(
            table, "cards", DomainCard(table.characters[self.who].cards[self.name].recall)
        )

    def tell(self) -> str:
        return f"{self.who} recalls {self.name} from the vault{', free in a rest' * self.free}."


class CardVaulted(SheetItemEvent, tag="card-vaulted"):
    says = "{who} puts {name} in the vault."

    def apply(self, table: Table) -> Table:
        card = table.characters[self.who].cards[self.name]
        return self.put(table, "cards", replace(card, vaulted=True))


class SwapsTakenBack(Aside, tag="swaps-taken-back"):
    rule = "Swapping cards is one of a rest's benefits, so an interrupted short rest takes it back."
    who: str
    vaulted: tuple[str, ...]
    recalled: tuple[str, ...] = ()

    def apply(self, table: Table) -> Table:
        cards = table.characters[self.who].cards
        moved = {
            n: replace(cards[n], vaulted=n in self.vaulted) for n in self.vaulted + self.recalled
        }
        return table.with_character(self.who, cards=cards | moved)

    def tell(self) -> str:
        recalled = f", and {listed(self.recalled)} in the loadout" * bool(self.recalled)
        return f"{self.who} has {listed(self.vaulted)} back in the vault{recalled}."


class DiceHeld(SheetItemEvent, tag="dice-held"):
    dice: HeldDice

    def apply(self, table: Table) -> Table:
        return self.put(table, "dice", self.dice)

    def tell(self) -> str:
        dice, until = descriptions.dice(self.dice), descriptions.UNTIL[self.dice.until]
        return f"{self.who} holds {self.name} ({dice}){until}."


class DieSpent(SheetItemEvent, tag="die-spent"):
    """`face` is 0 for a die that had not been rolled."""

    face: int = 0

    def apply(self, table: Table) -> Table:
        held = table.characters[self.who].dice[self.name]
        faces = list(held.faces)
        faces.remove(self.face)
        return self.put(table, "dice", replace(held, faces=tuple(faces)) if faces else None)

    def voice(self) -> Voice:
        return Voice.QUIET

    def tell(self) -> str:
        return f"{self.who} gives up a {self.name} die."


class DieCashed(SheetItemEvent, tag="die-cashed"):
    says = "{who} spends a {name} die: {value}."
    value: int


class DieRaised(SheetItemEvent, tag="die-turned"):
    says = "{who}'s {name} die turns up to {face}."
    face: int

    def apply(self, table: Table) -> Table:
        held = table.characters[self.who].dice[self.name]
        return self.put(table, "dice", replace(held, faces=(self.face,)))

    def voice(self) -> Voice:
        return Voice.ASIDE


class DiceCleared(SheetItemEvent, tag="dice-cleared"):
    says = "{who} no longer holds {name}."

    def apply(self, table: Table) -> Table:
        return self.put(table, "dice", None)

    def voice(self) -> Voice:
        return Voice.ASIDE


class CountSet(SheetItemEvent, tag="counted"):
    says = "{who}'s count of {name} is {count}."
    count: int

    def apply(self, table: Table) -> Table:
        return self.put(table, "counts", self.count)
