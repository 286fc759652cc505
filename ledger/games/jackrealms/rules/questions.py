"""Rules for the questions that a plan wins."""

from collections import Counter

from ledger.games.jackrealms.commands import AskQuestion
from ledger.games.jackrealms.events.payouts import QuestionAsked, QuestionsPassed
from ledger.games.jackrealms.rules.guards import present
from ledger.games.jackrealms.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides


def _pass_on(turn: Turn[Table], who: str, teammates: tuple[str, ...]) -> Events:
    if who in teammates:
        raise Refusal(f"{who} holds those questions already.", Suggest(AskQuestion, who=who))
    _require_questions(turn.table, who, len(teammates))
    for teammate, count in Counter(teammates).items():
        yield QuestionsPassed(who, present(turn.table, teammate).name, count)


@decides(AskQuestion)
def ask(turn: Turn[Table], command: AskQuestion) -> Events:
    if not command.question.strip():
        raise Refusal("the question is empty.", Suggest(AskQuestion, who=command.who))
    _require_questions(turn.table, command.who, 1)
    yield QuestionAsked(command.who, command.question, command.answer)


def _require_questions(table: Table, who: str, wanted: int) -> None:
    if (held := present(table, who).questions) < wanted:
        raise Refusal(
            f"{who} has {counted(held, 'question')} left, and this takes {wanted}.",
            "A won plan gives questions, and a teammate can pass theirs on.",
        )
