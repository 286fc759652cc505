"""Rules for assets: the people, places and things that the party can use until next downtime."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.assets import AssetAcquired, AssetLost
from ledger.games.fallen_empire.state import Service, Table
from ledger.kit import Advice, Events, Refusal, Suggest, Turn, decides, fold, names, same_as


@decides(commands.AddAsset)
def add_asset(turn: Turn[Table], command: commands.AddAsset) -> Events:
    yield asset_acquired(turn.table, command.asset, command.serves)


@decides(commands.RemoveAsset)
def remove_asset(turn: Turn[Table], command: commands.RemoveAsset) -> Events:
    yield AssetLost(command.asset)


def asset_acquired(table: Table, asset: str, serves: Service | None) -> AssetAcquired:
    """Return the event that gives the party an asset. An existing asset keeps its spelling."""
    names.require_room(len(table.assets) + 1, "asset")
    return AssetAcquired(same_as(asset, table.assets) or asset, serves)


def has_asset(table: Table, asset: str) -> bool:
    """Return whether the party has this asset. "market" and "healer" also match by service."""
    if fold(asset) == "market" and table.markets:
        return True
    if fold(asset) == "healer" and table.healers:
        return True
    return bool(same_as(asset, table.assets))


def require_market(table: Table, who: str) -> None:
    if table.has_market:
        return
    hints: list[Advice] = [
        Suggest(commands.Activity, who=who, kind="acquire", asset="traders", ability=...)
    ]
    if table.assets:
        why = "If the GM counts this asset as a market"
        hints.append(Suggest(commands.AddAsset, why, asset=table.assets[0], serves="market"))
    raise Refusal(
        "there is no market here, until someone acquires traders, a smith or the like.", *hints
    )
