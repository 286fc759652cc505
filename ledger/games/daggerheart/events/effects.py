"""Effects and conditions, on characters and on adversaries."""

from typing import Any

from ledger.games.daggerheart import descriptions
from ledger.games.daggerheart.character import CONDITIONS, Boon
from ledger.games.daggerheart.events.features import SheetItemEvent, refitted
from ledger.games.daggerheart.state import Table
from ledger.kit import Voice, tables


class EffectEvent(SheetItemEvent, kw_only=True):
    """An adversary's effects are the GM's secret, unless one is a `public` condition."""

    public: bool = False

    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes and not self.public

    def put_effect(self, table: Table, until: str | None, boon: Boon | None = None) -> Table:
        def put(old: dict[str, Any], value: object) -> dict[str, Any]:
            return tables.without(old, self.name) | ({} if value is None else {self.name: value})

        if self.who not in table.foes:
            return refitted(self.put(self.put(table, "effects", until), "boons", boon), self.who)
        foe: Any = table.foes[self.who]
        if self.public:
            return table.with_foe(self.who, conditions=put(foe.conditions, until))
        effects, boons = put(foe.numbers.effects, until), put(foe.numbers.boons, boon)
        return table.with_numbers(self.who, effects=effects, boons=boons)


class EffectAdded(EffectEvent, tag="effect-added"):
    until: str = ""
    boon: Boon | None = None

    def apply(self, table: Table) -> Table:
        return self.put_effect(table, self.until, self.boon)

    def tell(self) -> str:
        has = "is" if self.name in CONDITIONS else "has the effect"
        boon, until = descriptions.boon(self.boon), descriptions.UNTIL[self.until]
        return f"{self.who} {has} {self.name}{boon}{until}."


class EffectEnded(EffectEvent, tag="effect-ended"):
    says = "{name} ends on {who}."

    def apply(self, table: Table) -> Table:
        return self.put_effect(table, None)

    def voice(self) -> Voice:
        return Voice.ASIDE
