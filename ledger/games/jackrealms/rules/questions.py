"""Rules for the questions that a plan wins. Each can be asked, or passed on to a teammate."""

from collections import Counter

from ledger.games.jackrealms.commands import AnswerQuestion, AskQuestion
from ledger.games.jackrealms.events.payouts import QuestionAnswered, QuestionAsked, QuestionsPassed
from ledger.games.jackrealms.rules.guards import require_present
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides


@decides(AskQuestion)
def ask_question(turn: Turn[Table], command: AskQuestion) -> Events:
    if not command.question.strip():
        raise Refusal("the question is empty.", Suggest(AskQuestion, who=command.who))
    _require_questions(turn.table, command.who, 1)
    yield QuestionAsked(command.who, command.question, command.answer)


@decides(AnswerQuestion)
def answer_question(turn: Turn[Table], command: AnswerQuestion) -> Events:
    unanswered = turn.table.characters[command.who].unanswered
    if not unanswered:
        raise Refusal(
            f"{command.who} has no question that waits for an answer.",
            "A question can be answered until its round of downtime ends.",
        )
    yield QuestionAnswered(command.who, unanswered[0], command.answer)


def pass_questions(table: Table, who: str, teammates: tuple[str, ...]) -> Events:
    """Give each teammate one question for each time that they are named."""
    if who in teammates:
        raise Refusal(f"{who} holds those questions already.", Suggest(AskQuestion, who=who))
    _require_questions(table, who, len(teammates))
    for teammate, count in Counter(teammates).items():
        require_present(table, teammate)
        yield QuestionsPassed(who, teammate, count)


def _require_questions(table: Table, who: str, needed: int) -> None:
    available = require_present(table, who).questions
    if available < needed:
        raise Refusal(
            f"{who} has {counted(available, 'question')} left, and this takes {needed}.",
            "Winning a hand to plan gives questions, and a teammate can pass theirs on.",
        )
