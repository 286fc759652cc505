"""Events that give the party an asset or take one away."""

from msgspec.structs import replace

from ledger.games.fallen_empire.state import Service, Table
from ledger.kit import Aside, Event, fold


class AssetLost(Event, tag="asset-lost"):
    says = "The party no longer has {asset}."
    asset: str

    def apply(self, table: Table) -> Table:
        lists = {field: getattr(table, field) for field in ("assets", "markets", "healers")}
        kept = {field: tuple(e for e in names if e != self.asset) for field, names in lists.items()}
        return replace(table, **kept)


class AssetAcquired(Aside, tag="asset-acquired"):
    """Without `serves`, only an asset that is called market or healer is one."""

    rule = "A market opens Restock, and a healer adds a die to Recover. The GM says what is which."
    milestone = True
    asset: str
    serves: Service | None = None

    def apply(self, table: Table) -> Table:
        table, serves = AssetLost(self.asset).apply(table), self.serves or fold(self.asset)
        return replace(
            table,
            assets=tuple(sorted((*table.assets, self.asset))),
            markets=table.markets + (self.asset,) * (serves == "market"),
            healers=table.healers + (self.asset,) * (serves == "healer"),
        )

    def tell(self) -> str:
        is_plain = self.serves in (None, "neither", fold(self.asset))
        serves = "" if is_plain else f", as a {self.serves},"
        return f"The party has {self.asset}{serves} until the next downtime."
