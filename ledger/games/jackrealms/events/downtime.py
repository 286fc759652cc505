"""Events of a round of downtime."""

from msgspec.structs import replace

from ledger.games.jackrealms.state import EFFORT, Table
from ledger.kit import Event, Quiet, Voice, countdown_events


class Rested(Event, tag="rested"):
    says = "{who} rests."
    rule = (
        "A rest gives one of four things: a step back on a scuffed or broken limb, one spent item "
        f"ready, up to 3 effort but not above {EFFORT}, or 1 effort at any total."
    )
    who: str


class PlanLaid(countdown_events.WorkBegun, tag="plan-laid"):
    """A plan took a stack's last chip. The news waits for the round's end."""

    says = ""

    def voice(self) -> Voice:
        return Voice.QUIET


class PlanWorks(countdown_events.CountdownEvent, tag="plan-works"):
    says = "The plan works: {countdown} is overcome."
    rule = "A plan that empties a stack is carried out as the downtime ends."
    milestone = True


class RoundTallied(Quiet, tag="round-tallied"):
    says = ""

    def apply(self, table: Table) -> Table:
        for who in table.characters:
            table = table.with_character(who, questions=0, finds=())
        return replace(table, wins=0)
