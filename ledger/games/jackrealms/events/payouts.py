"""Events for downtime payouts."""

from ledger.games.jackrealms.events.hands import PAYS, sharing_out
from ledger.games.jackrealms.state import Payout, Table
from ledger.kit import Event, Quiet, Voice, counted, sentence


class PayoutHeld(Quiet, tag="payout-held"):
    """What is left to apply of a downtime win. None is nothing."""

    says = ""
    who: str
    payout: Payout | None

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, payout=self.payout)
        if self.payout and self.payout.purpose == "plan":
            return table.plus(self.who, "questions", self.payout.points)
        return table


class PayoutLapsed(PayoutHeld, tag="payout-lapsed"):
    says = "The rest of {who}'s payout lapses."

    def voice(self) -> Voice:
        return Voice.ASIDE


class ChipLapsed(PayoutLapsed, tag="chip-lapsed"):
    says = "{who}'s plan takes no chip off a stack."


class QuestionAsked(Event, tag="question-asked"):
    rule = PAYS["plan"]
    milestone = True
    who: str
    question: str
    answer: str = ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "questions", -1)

    def tell(self) -> str:
        asked = sentence(f"{self.who} asks", self.question)
        return f"{asked} {sentence('The answer', self.answer)}" if self.answer else asked


class QuestionsPassed(Event, tag="questions-passed"):
    rule = PAYS["plan"]
    who: str
    to: str
    count: int

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "questions", -self.count).plus(self.to, "questions", self.count)

    def tell(self) -> str:
        return f"{self.who} passes {counted(self.count, 'question')} to {self.to}."


class PayoutApplied(Event, tag="payout-applied"):
    says = "{who} applies the payout from {purpose}."
    who: str
    purpose: str

    def apply(self, table: Table) -> Table:
        return sharing_out(table, self.who)

    def explain(self) -> str:
        if self.purpose != "scrounge":
            return PAYS[self.purpose]
        return (
            "Each point from a scrounge readies one spent item, the scrounger's own first, or "
            "after a find adds the new item to one more playbook."
        )
