"""Features, effects, domain cards and tokens."""

from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.character import DomainCard, Feature
from ledger.games.daggerheart.state import Table
from ledger.kit import Aside, Event, Voice, counted
from ledger.mechanics.table import without

PER = {"rest": "rest", "long-rest": "long rest", "session": "session"}
UNTIL = {
    "": "",
    "rest": " until a rest",
    "long-rest": " until a long rest",
    "session": " until the session ends",
}


class OnSheet(Event):
    who: str
    name: str

    def put(self, table: Table, field: str, value: Any) -> Table:
        """Set this name's value in one of the sheet's lists, or take it off with None."""
        old = getattr(table.characters[self.who], field)
        new = without(old, self.name) if value is None else {**old, self.name: value}
        return table.with_character(self.who, **{field: new})


class FeatureAdded(OnSheet, tag="feature-added"):
    uses: int
    per: str

    def apply(self, table: Table) -> Table:
        return self.put(table, "features", Feature(self.uses, self.uses, self.per))

    def tell(self) -> str:
        return f"{self.who} has {self.name}: {counted(self.uses, 'use')} per {PER[self.per]}."


class FeatureRemoved(OnSheet, tag="feature-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        return self.put(table, "features", None)


class FeatureUsed(OnSheet, tag="feature-used"):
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


class EffectEvent(OnSheet):
    """An adversary's effects are the GM's secret."""

    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes

    def put_effect(self, table: Table, until: str | None) -> Table:
        if self.who not in table.foes:
            return self.put(table, "effects", until)
        numbers: Any = table.foes[self.who].numbers
        effects = without(numbers.effects, self.name) | (
            {} if until is None else {self.name: until}
        )
        return table.with_numbers(self.who, effects=effects)


class EffectAdded(EffectEvent, tag="effect-added"):
    until: str = ""

    def apply(self, table: Table) -> Table:
        return self.put_effect(table, self.until)

    def tell(self) -> str:
        return f"{self.who} has the effect {self.name}{UNTIL[self.until]}."


class EffectEnded(EffectEvent, tag="effect-ended"):
    says = "{name} ends on {who}."

    def apply(self, table: Table) -> Table:
        return self.put_effect(table, None)

    def voice(self) -> Voice:
        return Voice.ASIDE


class CardAdded(OnSheet, tag="card-added"):
    card: DomainCard

    def apply(self, table: Table) -> Table:
        return self.put(table, "cards", self.card)

    def tell(self) -> str:
        place = "vault, since the loadout is full" if self.card.vaulted else "loadout"
        return f"{self.who} adds {self.name} to their {place}."


class CardRemoved(OnSheet, tag="card-removed"):
    says = "{who} no longer has {name}."

    def apply(self, table: Table) -> Table:
        return self.put(table, "cards", None)


class CardRecalled(OnSheet, tag="card-recalled"):
    rule = "Recalling a card is free in a rest, and otherwise marks its recall cost in Stress."
    free: bool = False

    def apply(self, table: Table) -> Table:
        return self.put(
            table, "cards", DomainCard(table.characters[self.who].cards[self.name].recall)
        )

    def tell(self) -> str:
        return f"{self.who} recalls {self.name} from the vault{', free in a rest' * self.free}."


class CardVaulted(OnSheet, tag="card-vaulted"):
    says = "{who} puts {name} in the vault."

    def apply(self, table: Table) -> Table:
        card = table.characters[self.who].cards[self.name]
        return self.put(table, "cards", replace(card, vaulted=True))


class Counted(OnSheet, tag="counted"):
    says = "{who}'s count of {name} is {count}."
    count: int

    def apply(self, table: Table) -> Table:
        return self.put(table, "counts", self.count)
