"""What the party has the use of until the next downtime."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.assets import AssetAcquired, AssetLost
from ledger.games.fallen_empire.state import Service, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, fold, names, same_as


def at_hand(table: Table, asset: str) -> bool:
    serving = {"market": table.markets, "healer": table.healers}.get(fold(asset))
    return bool(serving or same_as(asset, table.assets))


def require_market(table: Table, who: str) -> None:
    if not table.has_market:
        raise Refusal(
            "there is no market here, until someone acquires traders, a smith or the like.",
            Suggest(commands.Activity, who=who, kind="acquire", asset="traders", ability=...),
            *(
                Suggest(
                    commands.AddAsset, "If the GM says that it will do", asset=each, serves="market"
                )
                for each in table.assets[:1]
            ),
        )


def acquired(table: Table, asset: str, serves: Service | None) -> AssetAcquired:
    names.require_room(len(table.assets) + 1, "asset")
    return AssetAcquired(same_as(asset, table.assets) or asset, serves)


@decides(commands.AddAsset)
def add(turn: Turn[Table], command: commands.AddAsset) -> Events:
    yield acquired(turn.table, command.asset, command.serves)


@decides(commands.RemoveAsset)
def remove(turn: Turn[Table], command: commands.RemoveAsset) -> Events:
    yield AssetLost(command.asset)
