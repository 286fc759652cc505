"""Finds the query that a slash command asks, and answers it from the member's seat."""

from collections.abc import Mapping, Sequence
from typing import Any

from ledger import command_index, replies
from ledger.bot import everyday, lines, lookups, options
from ledger.bot.binding import MemberSeat, seat_of
from ledger.bot.render import DISCORD
from ledger.bot.reply import Reply
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.kit.catalogue import Verb
from ledger.kit.forms import struct_from_form
from ledger.kit.report import Line
from ledger.mechanics.admission import validated
from ledger.queries.library import ShowListing
from ledger.queries.status import TableStatus
from ledger.replies import Question

# About as many lines as fit the messages of one answer.
MOST_LINES = 200
# The log shows this many entries, unless the member asks for more.
SCREENFUL = 30


def verb_for(seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]) -> Verb | None:
    """Return the query that a slash command is for, or None if it is not for a query."""
    verb = command_index.find(seat.view.game, path)
    if verb is None or not command_index.is_query(verb):
        return None
    # `/settings` alone is a query. With any option that the query lacks, it is a command.
    return verb if filled.keys() <= everyday.fields_by_flag(verb).keys() else None


def question_in(
    seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]
) -> Question | None:
    """Return what a slash command asks, or None if it makes an entry."""
    verb = verb_for(seat, path, filled)
    if verb is None:
        return None
    query, _ = struct_from_form(verb, options.form_values(verb, path, filled), seat.view)
    return Question(query)


def question_in_line(seat: MemberSeat, line: str) -> Question | None:
    words = lines.words_of(line)
    verb = command_index.find(seat.view.game, words)
    if verb and not command_index.is_query(verb):
        raise Refusal(
            "the library cannot be changed from Discord.",
            "The GM can do that in a terminal, or on the page.",
        )
    return replies.question_in(seat.view, words)


def answer(question: Question, channel: int, member: int, campaign: Campaign) -> Reply:
    """Answer a question. This may run in another process, so it looks up the seat itself."""
    view = seat_of(campaign, channel, member).view
    if question.players:
        view = view.for_players()
    query = validated(question.query, type(question.query))
    if not question.json:
        if isinstance(query, TableStatus):
            return lookups.status(view, query)
        if isinstance(query, ShowListing):
            return lookups.listing(view, query)
    limited = query.limited_to(SCREENFUL)
    blocks = replies.answer(view, question._replace(query=limited), MOST_LINES)
    if limited != query and len(blocks) >= SCREENFUL:
        notice = f"Only the latest {SCREENFUL} are shown, unless the option last asks for more."
        blocks.append(Line(notice, "quiet"))
    return Reply(list(DISCORD.lines(blocks)))


def help_in(seat: MemberSeat, line: str) -> list[str]:
    """Return the help that the line of a `/do` asks for, or no lines if it asks for none."""
    return list(DISCORD.lines(replies.help_in(seat.view, lines.words_of(line)) or ()))
