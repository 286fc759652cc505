"""Events of a round of downtime: resting, a plan that overcomes a stack, and the round's end.

A stack is a countdown of chips for an obstacle or a project. Taking its last chip overcomes it.
"""

from msgspec.structs import replace

from ledger.games.jackrealms.state import STARTING_EFFORT, Table
from ledger.kit import Event, Quiet, Voice, countdown_events


class Rested(Event, tag="rested"):
    says = "{who} rests."
    rule = (
        "A rest does one of four things. It improves a scuffed or broken limb by a step, readies "
        f"one spent item, gives up to 3 effort but not above {STARTING_EFFORT}, or gives 1 effort "
        "at any total."
    )
    who: str


class PlanLaid(countdown_events.WorkBegun, tag="plan-laid"):
    """A plan took a stack's last chip. Nothing is announced until the round ends."""

    says = ""

    def voice(self) -> Voice:
        return Voice.QUIET


class PlanCarriedOut(countdown_events.CountdownEvent, tag="plan-works"):
    says = "The plan works: {countdown} is overcome."
    rule = "A plan that empties a stack is carried out as the downtime ends."
    milestone = True


class RoundReset(Quiet, tag="round-tallied"):
    """The round ended. This clears open questions, `Character.finds` and `Table.wins`."""

    says = ""

    def apply(self, table: Table) -> Table:
        for who in table.characters:
            table = table.with_character(who, questions=0, unanswered=(), finds=())
        return replace(table, wins=0)
