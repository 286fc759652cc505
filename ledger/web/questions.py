"""Answers the page's requests that make no entry: queries, help, and library changes."""

from pathlib import Path

from markupsafe import Markup

from ledger import command_index, replies
from ledger.campaign import Campaign
from ledger.core.hints import for_a_page
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.kit.catalogue import Verb, verb_of
from ledger.kit.forms import FormValues, struct_from_form
from ledger.kit.inputs import Input
from ledger.kit.lines import struct_from_line
from ledger.kit.report import Block, Heading
from ledger.kit.split import split
from ledger.library_changes import Caller
from ledger.replies import Question
from ledger.reports import json_text
from ledger.reports.help import summary
from ledger.web import templating
from ledger.web.example_questions import examples_by_query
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
    blocks = replies.answer(view, question, MOST_LINES)
    return as_dialog(blocks, seat, verb_of(type(question.query)).title)


def as_dialog(blocks: list[Block], seat: Seat, title: str = "Answer") -> Markup:
    """Draw a report for the dialog. If its only heading comes first, that replaces `title`."""
    headings = [block for block in blocks if isinstance(block, Heading)]
    if len(headings) == 1 and headings[0] is blocks[0]:
        title = headings[0].text
        blocks = blocks[1:]
    return templating.render_macro("report.html", "dialog", title, draw(blocks, seat))


def help_or_library_change(view: Campaign, seat: Seat, line: str) -> Markup | None:
    """Run a typed line if it asks for help or changes the library, and return its report."""
    words = split(line)
    if help := replies.help_in(view, words):
        return as_dialog(help, seat, "Help")
    verb = command_index.find(view.game, words)
    if verb is None:
        return None
    if not seat.is_gm:
        raise Refusal("only the GM can change the library.", "Ask the GM.")
    change, options = struct_from_line([verb], words[1:], view, command_index.common_options(verb))
    reply = change.run(view, PAGE_CALLER)
    blocks = json_text.report(reply.json) if options.get("json") else reply.blocks
    return as_dialog(replies.at_most(blocks, MOST_LINES), seat, "Library")


def _refuse_a_path(typed: str) -> Path:
    raise Refusal("the page cannot read the host's files.", "Upload it on the Prepare page.")


def _refuse_without_yes(what: str) -> None:
    raise Refusal(f"that would remove {what} from the library.", "If you mean to, add --yes.")


PAGE_CALLER = Caller(_refuse_a_path, _refuse_without_yes, is_terminal=False)


def page(view: Campaign, seat: Seat, line: str) -> str:
    """Render the Ask page, which lists the queries, and answers `line` if there is one."""
    report = ""
    refusal_text = ""
    try:
        if line:
            report = draw(_answer_without_writing(view, line), seat)
    except Fault:
        raise
    except Refusal as refusal:
        refusal_text = f"{templating.sentence(refusal.cause)} {for_a_page(refusal.advice)}"
    return templating.render(
        "ask.html",
        seat=seat,
        name=view.history().table().campaign,
        line=line,
        report=report,
        refusal=refusal_text,
        examples=examples_by_query(view, seat.character),
        summary=summary,
    )


def _answer_without_writing(view: Campaign, line: str) -> list[Block]:
    words = split(line)
    if help := replies.help_in(view, words):
        return help
    question = replies.question_in(view, words)
    if question is None:
        raise BadUsage("that is not one of the questions below.", "This page changes nothing.")
    return replies.answer(view, question, MOST_LINES)


def is_heavy(view: Campaign, line: str) -> bool:
    """Return whether a line asks a query that needs a process of its own."""
    try:
        verb = command_index.find(view.game, split(line))
    except Refusal:
        # The line cannot be parsed, and the Ask page will say why.
        return False
    return bool(verb and command_index.is_query(verb) and verb.command.heavy)


def with_completions(view: Campaign, verb: Verb, form_input: Input) -> Input:
    """Give a plain box in a query's form the words that a terminal would offer for it."""
    if not command_index.is_query(verb) or form_input.kind != "text" or form_input.options:
        return form_input
    # What is offered can depend on a name in an earlier box, which has not been filled in yet.
    words: list[str] = []
    for character in view.history().table().characters:
        words += verb.command.completions(view, form_input.name, [character]) or ()
    words += verb.command.completions(view, form_input.name, []) or ()
    return form_input._replace(options={word: word for word in words})
