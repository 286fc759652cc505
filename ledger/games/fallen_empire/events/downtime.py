"""Events that set up a downtime, and events of the activities that have no file of their own."""

from msgspec.structs import replace

from ledger.games.fallen_empire.state import Table
from ledger.kit import Aside, Event, Quiet


class PlaceReached(Quiet, tag="town-reached"):
    """A downtime starts in a new place, so the old assets and the old restrictions are gone."""

    says = ""
    no_market: bool = False

    def apply(self, table: Table) -> Table:
        for who in table.characters:
            table = table.with_character(who, unpaid_work=())
        return replace(
            table, assets=(), markets=(), healers=(), no_market=self.no_market, barred=()
        )


class NoMarket(Aside, tag="no-market"):
    says = "There is no market here."
    rule = "Away from a market, someone has to acquire traders or the like before anyone restocks."


class ActivitiesRuledOut(Aside, tag="ruled-out"):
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

    def for_a_recap(self) -> str:
        return ""


class Trained(Event, tag="trained"):
    says = "{who} trains."
    rule = "Train gives 1 character point, and cannot be bought."
    who: str


class WorkUnpaid(Aside, tag="work-unpaid"):
    """A character worked, but the setting `work-coins` does not say what work pays."""

    says = "The GM decides how many coins {who} gains for it."
    who: str


class ActivityFailed(Aside, tag="came-to-nothing"):
    says = "Nothing comes of it."
