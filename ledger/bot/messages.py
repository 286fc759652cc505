"""What the bot says: an entry, the pinned table, a receipt and a refusal."""

import logging
from collections.abc import Iterator

from ledger.bot.binding import Binding
from ledger.bot.markup import inline_code, safe_text
from ledger.bot.render import DISCORD, as_slash_commands
from ledger.campaign import Campaign
from ledger.core.hints import for_a_page
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import visible
from ledger.kit.report import Advice
from ledger.mechanics.panel import Owed
from ledger.mechanics.sessions import EndSession
from ledger.queries.recap import SessionRecap
from ledger.queries.status import open_disputes, title
from ledger.reports import answer as answer_report
from ledger.reports.table import TableView
from projections.answer import Answer, answer
from projections.party import Status

MOST_REVISED = 10


def result(answer: Answer) -> Iterator[str]:
    return DISCORD.lines(answer_report.result(answer, MOST_REVISED))


def entry(players: Campaign, number: int) -> Iterator[str]:
    """Yield the channel's post for one entry. A session's end adds a recap and a receipt."""
    done, history = players.recall(number), players.history()
    yield from result(answer(players, done))
    if isinstance(done.entry.command, EndSession):
        if history.in_force(done.entry) and done.before.session in history.sessions():
            recap = SessionRecap(done.before.session)
            if scenes := recap.read(players):
                yield from DISCORD.lines(recap.report(scenes))
        yield receipt(done.entry.receipt)


def receipt(text: str) -> str:
    return f"Receipt: {inline_code(text)}"


def table(now: Status, binding: Binding) -> Iterator[str]:
    """Yield the pinned table, which also says who plays each character."""
    players = {str(joined): f"<@{member}>" for member, joined in binding.seats.items()}
    yield safe_text("", title(now))
    yield from DISCORD.table(TableView(now.panel, now.clocks), players)
    yield from DISCORD.lines(open_disputes(now))


def hint(owed: Owed) -> str:
    return DISCORD.advice(Advice(owed.text, owed.options))


def refused(refusal: Refusal) -> str:
    if isinstance(refusal, Fault):
        # A fault's message may contain a file path or quote a secret, so it is only logged.
        logging.getLogger("ledger").warning("%s", visible(f"{refusal.cause} {refusal.hint}"))
        return safe_text("The campaign cannot be used just now. The bot's owner has been told why.")
    cause = refusal.cause[:1].upper() + refusal.cause[1:]
    return safe_text(f"{cause} {for_a_page(refusal.advice)} {as_slash_commands(refusal.next)}")
