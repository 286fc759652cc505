"""Finds the query that a slash command asks, and answers it from the member's seat."""

from collections.abc import Mapping, Sequence
from typing import Any

from ledger import command_index, replies
from ledger.bot import options, slash_commands
from ledger.bot.binding import MemberSeat, seat_of
from ledger.bot.render import DISCORD
from ledger.campaign import Campaign
from ledger.kit.catalogue import Verb
from ledger.kit.forms import struct_from_form
from ledger.replies import Question

# About as many lines as fit the messages of one answer.
MOST_LINES = 200
# So much of the log is shown, unless more is asked for.
SCREENFUL = 30


def verb_for(seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]) -> Verb | None:
    verb = command_index.find(seat.view.game, path)
    if verb is None or not command_index.is_query(verb):
        return None
    # `/settings` is a query alone, and a command with any option that the query lacks.
    return verb if filled.keys() <= slash_commands.options_of(verb).keys() else None


def question_in(
    seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]
) -> Question | None:
    if path[0] == "do":
        return replies.question_in(seat.view, options.words_of(filled["line"]))
    verb = verb_for(seat, path, filled)
    if verb is None:
        return None
    query, _ = struct_from_form(verb, options.form_values(verb, path, filled), seat.view)
    return Question(query)


def answer(question: Question, channel: int, member: int, campaign: Campaign) -> list[str]:
    """Return the lines of an answer. The seat is looked up here, since this may run in a worker."""
    question = question._replace(query=question.query.limited_to(SCREENFUL))
    view = seat_of(campaign, channel, member).view
    return list(DISCORD.lines(replies.answer(view, question, MOST_LINES)))


def help_in(seat: MemberSeat, line: str) -> list[str]:
    return list(DISCORD.lines(replies.help_in(seat.view, options.words_of(line)) or ()))
