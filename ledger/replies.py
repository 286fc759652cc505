"""Answers a query or a request for help from someone's seat, for the page and for Discord.

A seat is the role from which someone acts. Here `seat` is a `Campaign` that has only that role's
rights, and shows only what that role may see.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ledger import command_index
from ledger.campaign import Campaign
from ledger.command_index import QueryOptions
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import shortened
from ledger.core.usage import PLAYERS, fields_of
from ledger.kit.lines import struct_from_line
from ledger.kit.query import Query
from ledger.kit.report import Block, Gap, Heading, Line, Row, Rows
from ledger.mechanics.admission import validated
from ledger.reports import help, json_text

HELP_FLAGS = ("--help", "-h")


class Question(NamedTuple):
    """A query, with the options that say how to answer it."""

    query: Query
    json: bool = False
    players: bool = False


def question_in(seat: Campaign, words: Sequence[str]) -> Question | None:
    """Return the query that a typed line asks, or None if the line is not a query."""
    verb = command_index.find(seat.game, words)
    if verb is None or not command_index.is_query(verb):
        return None
    query, options = struct_from_line([verb], words[1:], seat, QueryOptions)
    return Question(query, **options)


def answer(seat: Campaign, question: Question, most_lines: int) -> list[Block]:
    """Return a query's report. It is cut off after `most_lines` blocks, and then says so."""
    query = validated(question.query, type(question.query)).limited_to(most_lines)
    if seat.players and query.usage.by != PLAYERS:
        raise Refusal("only the GM can see that.", "Ask the GM.")
    data = query.read(seat.for_players() if question.players else seat)
    blocks = json_text.report(query.as_json(data)) if question.json else query.report(data)
    return at_most(blocks, most_lines)


def at_most(blocks: Iterable[Block], most_lines: int) -> list[Block]:
    kept = list(islice(blocks, most_lines + 1))
    if len(kept) > most_lines:
        kept[-1] = Line("The rest is too long to show here. Ask for less.", "warning")
    return kept


def help_in(seat: Campaign, words: Sequence[str]) -> list[Block] | None:
    """Return the help that a line asks for, as `help roll` and `roll --help` do, or else None."""
    words = [word.lower() for word in words]
    if words[:1] == ["help"]:
        topic = words[1:]
    elif words and words[-1] in HELP_FLAGS:
        topic = words[:-1]
    else:
        return None
    if not topic:
        return list(_list_of_commands(seat))
    verbs = command_index.named_by(seat.game, topic)
    if not verbs:
        raise BadUsage(
            f"there is no help here on {shortened(topic[0])!r}.", "Type help for a list."
        )
    return list(help.report(verbs, fields_of(command_index.common_options(verbs[0])).values()))


def _list_of_commands(seat: Campaign) -> Iterator[Block]:
    sections: dict[str, list[Row]] = {}
    for verb in command_index.verbs_for(seat.game, players=seat.players):
        row = Row(verb.name, (help.summary(verb.help),))
        sections.setdefault(verb.usage.section, []).append(row)
    for title, rows in sections.items():
        yield Gap()
        yield Heading(title[:1].upper() + title[1:])
        yield Rows(tuple(rows))
