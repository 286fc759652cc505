"""Carries out a tap, a form or a typed line from the page.

Nothing here checks permissions. `campaign` is already restricted to the sender's seat (their role),
and refuses any command that the seat may not give.
"""

from itertools import islice
from typing import Annotated, Any, Literal

from markupsafe import Markup
from msgspec import Meta, Struct

from ledger import command_index
from ledger.campaign import Campaign, Done, DrawTaken, NextDraw, Submission
from ledger.core import limits
from ledger.core.commands import Bookkeeping, Correct
from ledger.core.entry import Entry
from ledger.core.hints import Adjust, Give, Suggest, Terminal
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.core.text import listed, shortened, visible
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Command, Text
from ledger.kit.catalogue import CommonInForms, verb_of
from ledger.kit.forms import FormValues, from_form, struct_from_form
from ledger.kit.lines import Parsed
from ledger.kit.secret_flag import require_no_stray_secret
from ledger.kit.split import split
from ledger.mechanics.list_replacement import Replaces
from ledger.mechanics.sessions import EndSession
from ledger.replies import Question
from ledger.reports import answer as answer_report
from ledger.reports import json_text
from ledger.reports.changes import in_words
from ledger.reports.unknown_command import with_a_suggestion
from ledger.web import buttons, forms, questions, templating
from ledger.web.links import Seat
from projections.answer import answer
from projections.feed import feed_item
from projections.result_card import result_card

RetryId = Annotated[str, Meta(min_length=8, max_length=64)]
# A roll that is more than this many entries behind the table is not sent again by itself.
MOST_RIVALS = 30
# The labels of the options that can let a refused correction go ahead.
OVERRIDE_LABELS = {
    "forgive": "Forgive: keep later play that is now short of a cost or a die",
    "under_new_rules": "Go on under today's rules",
}


class Request(Struct, forbid_unknown_fields=True):
    """What the browser sends. It has either an `action` with its `values`, or a typed `line`."""

    id: RetryId
    action: str = ""
    values: FormValues = {}
    salt: Annotated[str, Meta(max_length=limits.NAME)] = ""
    draw: NextDraw | None = None
    line: Text = ""
    corrects: int = 0  # The entry to correct, by replacing its command with this one.
    seen: int = 0  # If this is set, the command is refused unless that entry is still the newest.
    # "recall" writes nothing. It asks what became of an earlier request with this id.
    mode: Literal["do", "preview", "recall"] = "do"


def act(campaign: Campaign, seat: Seat, request: Request) -> dict[str, Any] | Question:
    """Carry out a request, at most once for its id, and return the JSON answer.

    A query is returned unanswered, since it may take long, and other writes wait for this thread.
    """
    # Prefixing the seat's key stops the ids of different seats from colliding.
    retry_id = f"{seat.key}:{request.id}"
    if entry := campaign.entry_with_id(retry_id):
        return _answer(campaign, seat, campaign.recall(entry.n)._replace(repeated=True))
    if request.mode == "recall":
        return {"entry": None}
    if request.mode == "do":
        if question := questions.question_in(
            campaign, request.line, request.action, request.values
        ):
            return question
        if report := questions.help_or_library_change(campaign, seat, request.line):
            return {"report": report}
    parsed = _parse(campaign, seat, request)
    submission = Submission.of(parsed)._replace(confirm=True)
    if request.mode == "preview":
        return {"html": _preview(campaign, seat, request, submission)}
    submission = submission._replace(id=retry_id)
    if seat.is_gm and (parsed.dry_run or parsed.json or parsed.players):
        return {"report": _run_with_terminal_options(campaign, seat, parsed, submission)}
    if parsed.dry_run:
        raise Refusal("a player's page makes no dry runs.", "Leave that option out.")
    try:
        return _answer(campaign, seat, _submit(campaign, request, submission))
    except DrawTaken:
        if request.draw and (rivals := _rolls_by_other_players(campaign, seat, request.draw)):
            return {"rivals": rivals}
        raise


def _rolls_by_other_players(view: Campaign, seat: Seat, named: NextDraw) -> list[str]:
    """Return the public bytes of the rolls that took a named draw and those after it.

    The phone checks them, and rolls again by itself. There are none if anything else moved the
    dice on, such as the GM's roll, since a host could use that to discard a roll unseen.
    """
    history = view.history()
    rivals: list[Entry] = []
    for entry in islice(history.entries_back(1, history.newest.n, undone=True), MOST_RIVALS):
        position = entry.position
        if (position.seal, position.cuts) != (named.seal, named.cuts):
            return []
        if position.draw <= named.draw:
            return [history.public_bytes(rival.n).decode() for rival in reversed(rivals)]
        if entry.draw:
            if not entry.draw.value or entry.seat <= 0 or str(entry.seat) == seat.key:
                return []
            rivals.append(entry)
    return []


def _run_with_terminal_options(
    campaign: Campaign, seat: Seat, parsed: Parsed, submission: Submission
) -> Markup:
    """Give a command of the GM's that has --dry-run, --json or --players, and report in full."""
    if parsed.players and parsed.dry_run:
        raise Refusal("a dry run is not for the players.", "Leave out --players or --dry-run.")
    done = campaign.submit(submission, dry_run=parsed.dry_run, overheard=parsed.players)
    view = campaign.for_players() if parsed.players else campaign
    if parsed.json:
        return questions.as_dialog(list(json_text.report(answer_report.as_json(view, done))), seat)
    return questions.as_dialog(list(answer_report.whole_answer(view, done)), seat)


def refused(text: str, refusal: Refusal, seat: Seat) -> str:
    """Render a refusal, with buttons for the commands that it suggests."""
    suggested = buttons.suggested(refusal.next, gm=seat.is_gm)
    return templating.render("refusal.html", text=text, buttons=suggested)


def _answer(campaign: Campaign, seat: Seat, done: Done) -> dict[str, Any]:
    result = answer(campaign, done)
    history = campaign.history()
    # The page shows what the table is waiting for anyway, so the answer does not repeat that.
    on_the_page = campaign.game.panel(done.after).owed
    advice = [
        (owed, buttons.suggested(owed.options, gm=seat.is_gm))
        for owed in (*result.reminders, *result.owed)
        if owed not in on_the_page and not owed.holder
    ]
    card = result_card(history, history.entry(done.entry.n))
    has_ended_a_session = isinstance(done.entry.command, EndSession)
    return {
        "entry": done.entry.n,
        "text": visible(result.told.text),
        "changes": in_words(result.changes),
        "html": templating.render(
            "answer.html", result=result, card=card, advice=advice, has_recap=has_ended_a_session
        ),
        # The browser checks these exact bytes for the draw (sealed random number) that it asked
        # for, and for the salt that it mixed in.
        "public": history.public_bytes(done.entry.n).decode(),
        "hash": done.entry.hash,
    }


def _submit(campaign: Campaign, request: Request, submission: Submission) -> Done:
    submission = submission._replace(salt=request.salt, draw=request.draw)
    if not request.seen:
        return campaign.submit(submission)

    def submit_if_nothing_is_new() -> Done:
        if campaign.entry().n != request.seen:
            raise Refusal("play has moved on since that was shown.", "Look again, and then tap.")
        return campaign.submit(submission)

    return campaign.atomically(submit_if_nothing_is_new)


def _parse(campaign: Campaign, seat: Seat, request: Request) -> Parsed:
    if not request.line:
        return _parse_form(campaign, seat, request)
    words = split(request.line)
    if words and not campaign.game.catalogue.family(words[0]):
        cause = f"the page has no command called {shortened(words[0])!r}."
        cause = with_a_suggestion(cause, words[0], command_index.families(campaign.game))
        raise BadUsage(cause, Terminal("ledger --help"))
    return campaign.parse(words)


def _parse_form(campaign: Campaign, seat: Seat, request: Request) -> Parsed:
    verb = forms.command_for(campaign.game, request.action)
    catalogue = campaign.game.catalogue
    values = dict(request.values)
    # This hidden input names the lists that the form opened with already filled in.
    prefilled_lists = values.pop("replaces", [])
    if not request.corrects:
        parsed = from_form(verb, values, catalogue, campaign, seat.character)
        _require_no_list_wiped(campaign, parsed.command, prefilled_lists)
        return parsed
    # One form has both the new command's fields and the correction's own, such as `forgive`. The
    # form's note says why the correction was made, so the note goes to the correction.
    own_names = (*fields_of(Correct), *fields_of(CommonInForms))
    own_values = {name: values.pop(name) for name in own_names if name in values}
    own_values["entry"] = [str(request.corrects)]
    correction, options = struct_from_form(verb_of(Correct), own_values, campaign, CommonInForms)
    replacement = from_form(verb, values, catalogue, campaign, seat.character)
    if not getattr(replacement.command, "secret", False):
        require_no_stray_secret(own_values.get("note", ()))
    return Parsed(correction, instead=replacement, **options)


def _require_no_list_wiped(campaign: Campaign, command: Command, prefilled: list[str]) -> None:
    """Refuse a blank list that would replace a list on a sheet, unless the user emptied it.

    A form that is opened from the search box cannot prefill the list, so a blank there is a
    mistake.
    """
    table = campaign.history().table()
    who = getattr(command, "who", None)
    if not isinstance(who, str) or who not in table.characters:
        return
    for offer in campaign.game.offers(table, who):
        suggest = offer.suggest
        if not _matches_suggestion(command, suggest):
            continue
        for name, old_list in suggest.fields.items():
            if isinstance(old_list, Replaces) and not (getattr(command, name) or name in prefilled):
                raise Refusal(
                    f"with nothing filled in, {who} would lose {listed(old_list)}.",
                    Suggest(suggest.command, "Say what to keep", **suggest.fields),
                )


def _matches_suggestion(command: Command, suggest: Suggest) -> bool:
    """Return whether a command is the suggested one, with all the values that were suggested."""
    return type(command) is suggest.command and all(
        getattr(command, name, None) == value for name, value in suggest.given.items()
    )


def _preview(campaign: Campaign, seat: Seat, request: Request, submission: Submission) -> str:
    """Render the dry run of a command such as `strike` or `undo`, or its refusal with remedies."""
    if not isinstance(submission.command, Bookkeeping):
        raise Refusal("only a ruling has a preview.", "Give the command itself.")
    result = refusal = None
    try:
        result = answer(campaign, campaign.submit(submission, dry_run=True))
    except Fault:
        raise
    except Refusal as error:
        refusal = error
    advice = refusal.advice if refusal else ()
    # The options that the refusal advises get checkboxes, and so do those that are ticked already.
    ticked_drops = [str(number) for number in getattr(submission.command, "drop", ())]
    drops = list(ticked_drops)
    options = set(request.values)
    for piece in advice:
        if isinstance(piece, Give):
            drops += map(str, piece.values.get("drop", ()))
            options.update(field.name for field in piece.fields)
    history = campaign.history()
    return templating.render(
        "preview.html",
        result=result,
        refusal=refusal,
        hints=[piece for piece in advice if not (drops and isinstance(piece, Adjust))],
        buttons=buttons.suggested(refusal.next, gm=False) if refusal and seat.is_player else [],
        drops={number: feed_item(history, history.entry(int(number))).told for number in drops},
        dropped=ticked_drops,
        overrides={name: label for name, label in OVERRIDE_LABELS.items() if name in options},
        chosen=request.values,
    )
