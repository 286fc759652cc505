"""What the bot says: an entry, the table, a receipt, a hint and a refusal."""

import logging
from collections.abc import Iterable, Mapping, Sequence

from discord import Embed
from msgspec import UNSET
from msgspec.structs import replace

from ledger.bot import embeds, sheets
from ledger.bot.markup import LONGEST_LINE_IN_AN_ID, inline_code, safe_text, utf16_length
from ledger.bot.render import DISCORD, as_do_line
from ledger.bot.reply import LineButton, Reply
from ledger.campaign import Campaign, Done, History
from ledger.core.hints import Suggest, for_a_page
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import visible, whose
from ledger.core.vocabulary import Command
from ledger.kit.catalogue import verb_of
from ledger.kit.query import Query
from ledger.kit.report import Advice
from ledger.mechanics.panel import Owed
from ledger.mechanics.sessions import EndSession
from ledger.queries.recap import SessionRecap
from ledger.queries.status import open_disputes, title
from ledger.reports import answer as answer_report
from projections.answer import Answer, answer
from projections.party import Status
from projections.result_card import result_card

MOST_REVISED = 10
MOST_LINE_BUTTONS = 5


def result(history: History, done: Done, answer: Answer) -> Reply:
    """Return what a command did: an embed for a roll or some damage, and otherwise text."""
    small_print = [safe_text(each.text, small=True) for each in for_the_table(done, answer)]
    if _is_one_result(history, done, answer):
        card = result_card(history, history.entry(done.entry.n))
        if embed := embeds.result(card, answer, small_print):
            return Reply(embed=embed)
    if done.entry.seat and answer.told.written is not UNSET:
        signed = f"{whose(done.entry.by)} note: {answer.told.written}"
        answer = replace(answer, told=replace(answer.told, headline=signed))
    return Reply([*DISCORD.lines(answer_report.result(answer, MOST_REVISED)), *small_print])


def for_the_table(done: Done, answer: Answer) -> list[Owed]:
    """Return the reminders that are posted with a player's entry, such as a rule to apply."""
    return [each for each in answer.reminders if done.entry.seat and not each.options]


def _is_one_result(history: History, done: Done, answer: Answer) -> bool:
    """Return whether a result card tells all that an entry did, and as it was played."""
    if done.dry_run or len(answer.revised) > 1 or answer.same_words or answer.published:
        return False
    entry = history.entry(done.entry.n)
    step = history.in_force(entry)
    return not entry.struck and (step is None or step.full_events == entry.full_events)


def entry(players: Campaign, number: int) -> Reply:
    """Return the channel's post for one entry. A session's end adds a recap and a receipt."""
    done, history = players.recall(number), players.history()
    post = result(history, done, answer(players, done))
    if not isinstance(done.entry.command, EndSession):
        return post
    lines = post.as_lines()
    if history.in_force(done.entry) and done.before.session in history.sessions():
        recap = SessionRecap(done.before.session)
        if scenes := recap.read(players):
            lines += DISCORD.lines(recap.report(scenes))
    return Reply([*lines, receipt(done.entry.receipt)])


def receipt(text: str) -> str:
    return f"Receipt: {inline_code(text)}"


def pinned_table(now: Status, players: Mapping[str, str], receipt_text: str) -> Embed:
    """Return as much of the table as fits, and then a receipt."""
    lines = [*sheets.table(now.panel, now.clocks, players), *DISCORD.lines(open_disputes(now))]
    last_line = f"-# {receipt(receipt_text)}"
    return embeds.of_lines(title(now), [*lines, last_line], f"/status has the rest.\n{last_line}")


def with_hints(reply: Reply, hints: Iterable[Owed]) -> Reply:
    """Add what could be done next: a button for a whole command, and otherwise a line to type."""
    lines, buttons = list(reply.lines), list(reply.buttons)
    opens_menu = False
    for hint in hints:
        new, to_type = _as_buttons(hint.options, MOST_LINE_BUTTONS - len(buttons))
        buttons += new
        # An offer that has blanks is in its holder's menu, with a form for them.
        opens_menu |= bool(to_type and hint.holder)
        lines.append(DISCORD.advice(Advice(hint.text, () if hint.holder else hint.options)))
    return reply._replace(lines=lines, buttons=buttons, opens_menu=opens_menu)


def refused(refusal: Refusal) -> Reply:
    if isinstance(refusal, Fault):
        # A fault's message may contain a file path or quote a secret, so it is only logged.
        logging.getLogger("ledger").warning("%s", visible(f"{refusal.cause} {refusal.hint}"))
        return say("The campaign cannot be used just now. The bot's owner has been told why.")
    cause = refusal.cause[:1].upper() + refusal.cause[1:]
    buttons, to_type = _as_buttons(refusal.next, MOST_LINE_BUTTONS)
    tries = (f"({command.why or 'Try'}: {as_do_line(command)})" for command in to_type)
    text = " ".join((cause, for_a_page(refusal.advice), *tries))
    return Reply([safe_text(text)], buttons=buttons)


def say(text: str) -> Reply:
    return Reply([safe_text(text)])


def _as_buttons(commands: Sequence[Suggest], room: int) -> tuple[list[LineButton], list[Suggest]]:
    """Sort commands into buttons, and those that have a blank to fill in or do not fit one."""
    buttons: list[LineButton] = []
    to_type = []
    for command in commands:
        line = " ".join(command.words())
        if (
            _is_whole(command)
            and len(buttons) < room
            and utf16_length(line) <= LONGEST_LINE_IN_AN_ID
        ):
            grave = getattr(command.command, "grave", False)
            buttons.append(LineButton(command.why or line[:1].upper() + line[1:], line, grave))
        else:
            to_type.append(command)
    return buttons, to_type


def _is_whole(command: Suggest) -> bool:
    if not issubclass(command.command, Command | Query):
        return False
    needed = {field.name for field in verb_of(command.command).required if field.must_be_given}
    return command.given.keys() >= needed | command.fields.keys()
