"""A tap, a form or a typed line, as a command. The campaign decides if the seat may give it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ledger.campaign import Campaign, Done, NextDraw, Submission
from ledger.core import limits
from ledger.core.commands import Bookkeeping, Correct
from ledger.core.hints import Adjust, Give, Suggest
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.core.text import listed, visible
from ledger.core.usage import fields_of
from ledger.core.vocabulary import Command, Text
from ledger.kit.lines import Parsed, build, require_no_stray_secret
from ledger.kit.split import split
from ledger.mechanics.replacing import Replaces
from ledger.web import buttons as taps
from ledger.web import forms, templating
from ledger.web.links import Seat
from ledger.wording.table import in_words
from projections.answer import answer
from projections.feed import item

RetryId = Annotated[str, Meta(min_length=8, max_length=64)]
WAYS_OUT = {
    "forgive": "Forgive: keep later play that is now short of a cost or a die",
    "under_new_rules": "Go on under today's rules",
}


class Request(Struct, forbid_unknown_fields=True):
    id: RetryId
    action: str = ""
    values: forms.Words = {}
    salt: Annotated[str, Meta(max_length=limits.NAME)] = ""
    draw: NextDraw | None = None
    line: Text = ""  # in place of an action
    corrects: int = 0  # the entry that should have been this command
    seen: int = 0  # the newest entry, for a command whose meaning would change with another
    # To recall is to ask what became of this id, and to write nothing.
    mode: Literal["do", "preview", "recall"] = "do"


def is_heavy(line: str) -> bool:
    """Whether a typed line may keep a processor busy for long enough that others would notice."""
    command = next((word for word in split(line) if not word.startswith("-")), "")
    return command.lower() == "odds"


def is_for_the_shell(campaign: Campaign, request: Request) -> bool:
    """Whether a typed line is one that only the terminal's own code can answer, as `odds` is."""
    if not request.line or request.mode != "do":
        return False
    try:
        typed = campaign.parse(split(request.line))
    except BadUsage:
        return True
    return typed.json or typed.players or typed.dry_run


def act(campaign: Campaign, seat: Seat, request: Request) -> dict[str, Any]:
    # One seat's id can never stand for another's.
    retry_id = f"{seat.key}:{request.id}"
    if entry := campaign.entry_with_id(retry_id):
        done = campaign.recall(entry.n)._replace(repeated=True)
    elif request.mode == "recall":
        return {"entry": None}
    else:
        submission = _submission(campaign, seat, request)
        if request.mode == "preview":
            return {"html": _preview(campaign, seat, request, submission)}
        done = _submit(campaign, request, submission._replace(id=retry_id))
    said, history = answer(campaign, done), campaign.history()
    standing = campaign.game.panel(done.after).owed
    advice = [each for each in (*said.reminders, *said.owed) if each not in standing]
    return {
        "entry": done.entry.n,
        "text": visible(said.told.text),
        "changes": in_words(said.changes),
        "html": templating.render(
            "answer.html",
            said=said,
            item=item(history, history.entry(done.entry.n)),
            advice=[(each.text, taps.suggested(each.options, gm=seat.is_gm)) for each in advice],
        ),
        # The entry's exact bytes, for the browser to check its draw and salt against.
        "public": history.public_bytes(done.entry.n).decode(),
        "hash": done.entry.hash,
    }


def refused(text: str, refusal: Refusal, seat: Seat) -> str:
    """A refusal, with its advice as buttons."""
    buttons = taps.suggested(refusal.next, gm=seat.is_gm)
    return templating.render("refusal.html", text=text, buttons=buttons)


def _submit(campaign: Campaign, request: Request, submission: Submission) -> Done:
    submission = submission._replace(salt=request.salt, draw=request.draw)
    if not request.seen:
        return campaign.submit(submission)

    def if_nothing_is_new() -> Done:
        if campaign.entry().n != request.seen:
            raise Refusal("play has moved on since that was shown.", "Look again, and then tap.")
        return campaign.submit(submission)

    return campaign.atomically(if_nothing_is_new)


def _submission(campaign: Campaign, seat: Seat, request: Request) -> Submission:
    if request.line:
        typed = campaign.parse(split(request.line))
        if typed.dry_run:
            raise Refusal("a player's page makes no dry runs.", "Leave that option out.")
        return Submission.of(typed)._replace(confirm=True)
    values = dict(request.values)
    note = " ".join(values.pop("note", [])).strip()
    if "secret" not in values:
        require_no_stray_secret([note])
    shown_filled = values.pop("replaces", [])
    if not request.corrects:
        parsed = _parsed(campaign, seat, request.action, values)
        _require_nothing_wiped(campaign, parsed.command, shown_filled)
        return Submission.of(parsed)._replace(note=note, confirm=True)
    # The ruling's own options come in the same form as the command that it puts in.
    own = {name: values.pop(name) for name in fields_of(Correct) if name in values}
    own |= {"entry": [str(request.corrects)], "instead": ["+0"]}
    ruling = _parsed(campaign, seat, "correct", own).command
    instead = Submission.of(_parsed(campaign, seat, request.action, values))
    return Submission(ruling, note=note, instead=instead)


def _require_nothing_wiped(campaign: Campaign, command: Command, shown_filled: list[str]) -> None:
    """A command's general form cannot open filled in, so a blank list there is a slip."""
    table, who = campaign.history().table(), getattr(command, "who", None)
    if not isinstance(who, str) or who not in table.characters:
        return
    for offer in campaign.game.offers(table, who):
        suggest = offer.suggest
        if suggest.command is not type(command) or any(
            getattr(command, name, None) != value for name, value in suggest.given.items()
        ):
            continue
        for name, held in suggest.fields.items():
            if isinstance(held, Replaces) and not (getattr(command, name) or name in shown_filled):
                raise Refusal(
                    f"with nothing filled in, {who} would lose {listed(held)}.",
                    Suggest(suggest.command, "Say what to keep", **suggest.fields),
                )


def _parsed(campaign: Campaign, seat: Seat, action: str, values: forms.Words) -> Parsed:
    verb = forms.verb_for(campaign.game, action)
    form = forms.whole_form(verb, seat.character)
    given = forms.words(verb, form, values)
    if missing := sorted(forms.needed(verb) - given.keys() - form.given.keys()):
        raise Refusal(f"the {verb.fields[missing[0]].label} is missing.", "Choose or fill it in.")
    return build(campaign.game.catalogue, verb, given, campaign, **form.given)


def _preview(campaign: Campaign, seat: Seat, request: Request, submission: Submission) -> str:
    """What a ruling or a take-back would do, or why it cannot be and the ways round that."""
    if not isinstance(submission.command, Bookkeeping):
        raise Refusal("only a ruling has a preview.", "Give the command itself.")
    said = refusal = None
    try:
        said = answer(campaign, campaign.submit(submission, dry_run=True))
    except Fault:
        raise
    except Refusal as error:
        refusal = error
    advice = refusal.advice if refusal else ()
    gives = [each for each in advice if isinstance(each, Give)]
    dropped = [*map(str, getattr(submission.command, "drop", ()))]
    drops = [*dropped, *(str(n) for each in gives for n in each.values.get("drop", ()))]
    advised = {field.name for each in gives for field in each.fields} | request.values.keys()
    history = campaign.history()
    return templating.render(
        "preview.html",
        said=said,
        refusal=refusal,
        hints=[each for each in advice if not isinstance(each, Adjust) or not drops],
        buttons=taps.suggested(refusal.next, gm=False) if refusal and seat.is_player else [],
        drops={n: item(history, history.entry(int(n))).told for n in dict.fromkeys(drops)},
        dropped=dropped,
        ways={name: label for name, label in WAYS_OUT.items() if name in advised},
        chosen=request.values,
    )
