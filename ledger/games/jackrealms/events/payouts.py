"""Events for the payout from a downtime activity, including the questions that a plan wins."""

from msgspec.structs import replace

from ledger.games.jackrealms.events.hands import PAYOUT_RULES
from ledger.games.jackrealms.state import Payout, Table
from ledger.kit import Event, Quiet, Voice, counted, sentence


class PayoutHeld(Quiet, tag="payout-held"):
    """A character won a payout, or used some of one. A plan's payout also gives questions."""

    says = ""
    who: str
    payout: Payout | None  # what they now have left to use, or None if nothing is left

    def apply(self, table: Table) -> Table:
        table = table.with_character(self.who, payout=self.payout)
        if self.payout and self.payout.purpose == "plan":
            return table.plus(self.who, "questions", self.payout.points)
        return table


class PayoutLapsed(PayoutHeld, tag="payout-lapsed"):
    """The round ended before the character had used all of a payout."""

    says = "The rest of {who}'s payout lapses."

    def voice(self) -> Voice:
        return Voice.ASIDE


class PlanChipLapsed(PayoutLapsed, tag="chip-lapsed"):
    says = "{who}'s plan takes no chip off a stack."


class PayoutApplied(Event, tag="payout-applied"):
    """A character used points of a payout. The events that follow say what the points bought."""

    says = "{who} applies the payout from {purpose}."
    who: str
    purpose: str

    def apply(self, table: Table) -> Table:
        return replace(table, finder=table.characters[self.who].joined)

    def explain(self) -> str:
        if self.purpose != "scrounge":
            return PAYOUT_RULES[self.purpose]
        # This event does not record which kind of scrounge it was.
        return (
            "Each point from a scrounge readies one spent item, the scrounger's own first. If the "
            "scrounge found a new item, each point adds it to one more playbook instead."
        )


class QuestionAsked(Event, tag="question-asked"):
    rule = PAYOUT_RULES["plan"]
    milestone = True
    who: str
    question: str
    answer: str = ""

    def apply(self, table: Table) -> Table:
        if not self.answer:
            unanswered = (*table.characters[self.who].unanswered, self.question)
            table = table.with_character(self.who, unanswered=unanswered)
        return table.plus(self.who, "questions", -1)

    def tell(self) -> str:
        question = sentence(f"{self.who} asks", self.question)
        if not self.answer:
            return question
        return f"{question} {sentence('The answer', self.answer)}"


class QuestionAnswered(Event, tag="question-answered"):
    milestone = True
    who: str  # who asked
    question: str
    answer: str = ""  # "" if the dealer answered aloud

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, unanswered=table.characters[self.who].unanswered[1:])

    def tell(self) -> str:
        question = sentence(f"{self.who} asked", self.question)
        return f"{question} {sentence('The dealer answers', self.answer)}"


class QuestionsPassed(Event, tag="questions-passed"):
    rule = PAYOUT_RULES["plan"]
    who: str
    to: str
    count: int

    def apply(self, table: Table) -> Table:
        table = table.plus(self.who, "questions", -self.count)
        return table.plus(self.to, "questions", self.count)

    def tell(self) -> str:
        return f"{self.who} passes {counted(self.count, 'question')} to {self.to}."
