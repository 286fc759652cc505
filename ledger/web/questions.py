"""Answers what makes no entry on the page: a query, a request for help, or a library change."""

from pathlib import Path

from markupsafe import Markup

from ledger import command_index, replies
from ledger.campaign import Campaign
from ledger.core.hints import for_a_page
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.kit.forms import FormValues, struct_from_form
from ledger.kit.lines import struct_from_line
from ledger.kit.report import Block
from ledger.kit.split import split
from ledger.library_changes import AddToLibrary, Caller
from ledger.replies import Question
from ledger.reports import json_text
from ledger.reports.help import summary
from ledger.web import templating
from ledger.web.links import Seat
from ledger.web.render import draw

MOST_LINES = 5_000


def question_in(view: Campaign, line: str, action: str, values: FormValues) -> Question | None:
    """Return the query that a typed line or a form asks, if it asks one."""
    if line:
        words = split(line)
        return None if replies.help_in(view, words) else replies.question_in(view, words)
    if action in view.game.catalogue.verbs:
        return None
    verb = command_index.queries_by_tag(view.game).get(action)
    return Question(struct_from_form(verb, values, view)[0]) if verb else None


def answer(view: Campaign, seat: Seat, question: Question) -> Markup:
    return as_dialog(replies.answer(view, question, MOST_LINES), seat)


def as_dialog(blocks: list[Block], seat: Seat) -> Markup:
    return Markup('<article class="report">{}</article>').format(draw(blocks, seat))


def help_or_library_change(view: Campaign, seat: Seat, line: str) -> Markup | None:
    """Carry out a typed line if it is one of these two, and return its report."""
    words = split(line)
    if help := replies.help_in(view, words):
        return as_dialog(help, seat)
    verb = command_index.find(view.game, words)
    if verb is None:
        return None
    if not seat.is_gm:
        raise Refusal("only the GM can change the library.", "Ask the GM.")
    change, options = struct_from_line([verb], words[1:], view, command_index.common_options(verb))
    reply = change.run(view, Caller(_refuse_a_path, _refuse_without_yes))
    blocks = json_text.report(reply.json) if options.get("json") else reply.blocks
    return as_dialog(replies.at_most(blocks, MOST_LINES), seat)


def add_upload(campaign: Campaign, seat: Seat, upload: Path) -> Markup:
    """Add a file that the GM sent to the library. It is the only file that the page can read."""
    reply = AddToLibrary((upload.name,)).run(
        campaign, Caller(lambda _: upload, _refuse_without_yes)
    )
    return as_dialog(list(reply.blocks), seat)


def _refuse_a_path(typed: str) -> Path:
    raise Refusal("the page cannot read the host's files.", "Upload it on the Library page.")


def _refuse_without_yes(what: str) -> None:
    raise Refusal(f"that would remove {what} from the library.", "If you mean to, add --yes.")


def asked_on_the_page(view: Campaign, line: str) -> Question:
    question = replies.question_in(view, split(line))
    if question is None:
        raise BadUsage("that is not one of the questions below.", "This page changes nothing.")
    return question


def page(view: Campaign, seat: Seat, line: str) -> str:
    """Render the page that lists the queries, with the answer to one if it is asked."""
    report = refusal_text = ""
    try:
        if line:
            report = draw(replies.answer(view, asked_on_the_page(view, line), MOST_LINES), seat)
    except Fault:
        raise
    except Refusal as refusal:
        refusal_text = f"{templating.sentence(refusal.cause)} {for_a_page(refusal.advice)}"
    verbs = command_index.verbs_for(view.game, players=view.players)
    return templating.render(
        "ask.html",
        seat=seat,
        name=view.history().table().campaign,
        line=line,
        report=report,
        refusal=refusal_text,
        verbs=list(filter(command_index.is_query, verbs)),
        summary=summary,
    )


def is_heavy(view: Campaign, line: str) -> bool:
    verb = command_index.find(view.game, split(line))
    return bool(verb and command_index.is_query(verb) and verb.command.heavy)
