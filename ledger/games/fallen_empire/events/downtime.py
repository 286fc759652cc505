"""Events of a downtime and its activities."""

from msgspec.structs import replace

from ledger.games.fallen_empire.commands import Gain
from ledger.games.fallen_empire.state import Table
from ledger.kit import Aside, Event, Quiet, Suggest


class TownReached(Quiet, tag="town-reached"):
    """What the last downtime gave is gone, and this one's market is open or not."""

    says = ""
    no_market: bool = False

    def apply(self, table: Table) -> Table:
        return replace(
            table, assets=(), markets=(), healers=(), no_market=self.no_market, barred=()
        )


class NoMarket(Aside, tag="no-market"):
    says = "There is no market here."
    rule = "Away from a market, Restock needs traders or the like, which someone has to acquire."


class RuledOut(Aside, tag="ruled-out"):
    says = "The GM rules out {kinds}."
    rule = "The GM decides which activities the place and the circumstances allow."
    kinds: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, barred=self.kinds)


class ActivityBought(Aside, tag="activity-bought"):
    says = "{who} pays a coin for one more activity: {kind}."
    milestone = True
    rule = "A further activity costs 1 coin, and any roll for it uses exactly one d6."
    who: str
    kind: str


class Trained(Event, tag="trained"):
    says = "{who} trains."
    rule = "Train gives 1 character point, and cannot be bought."
    who: str


class WorkUnpaid(Aside, tag="work-unpaid"):
    says = "The coins that {who} gains for it are the GM's say."
    who: str

    def suggests(self) -> tuple[Suggest, ...]:
        return (Suggest(Gain, "To pay", who=self.who, resource="coins", amount=...),)


class CameToNothing(Aside, tag="came-to-nothing"):
    says = "Nothing comes of it."
