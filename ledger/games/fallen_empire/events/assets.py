"""Events that give the party an asset or take one away."""

from msgspec.structs import replace

from ledger.games.fallen_empire.state import Service, Table
from ledger.kit import Aside, Event, fold


class AssetAcquired(Aside, tag="asset-acquired"):
    rule = (
        "A market allows Restock, and a healer adds a die to Recover. The GM decides which assets "
        "serve as a market or a healer."
    )
    landmark = "loot"
    milestone = True
    asset: str
    # Old entries lack this. In them, only an asset called "market" or "healer" serves as one.
    serves: Service | None = None

    def apply(self, table: Table) -> Table:
        # The party may have the asset already, serving as something else.
        table = _without_asset(table, self.asset)
        table = replace(table, assets=tuple(sorted((*table.assets, self.asset))))
        service = self.serves or fold(self.asset)
        if service == "market":
            return replace(table, markets=(*table.markets, self.asset))
        if service == "healer":
            return replace(table, healers=(*table.healers, self.asset))
        return table

    def tell(self) -> str:
        if self.serves in (None, "neither", fold(self.asset)):
            return f"The party has {self.asset} until the next downtime."
        return f"The party has {self.asset}, as a {self.serves}, until the next downtime."

    def for_a_recap(self) -> str:
        return f"The party acquires {self.asset}."


class AssetLost(Event, tag="asset-lost"):
    says = "The party no longer has {asset}."
    asset: str

    def apply(self, table: Table) -> Table:
        return _without_asset(table, self.asset)


def _without_asset(table: Table, asset: str) -> Table:
    return replace(
        table,
        assets=tuple(name for name in table.assets if name != asset),
        markets=tuple(name for name in table.markets if name != asset),
        healers=tuple(name for name in table.healers if name != asset),
    )
