"""What opens over the table: a form, a whole sheet, and the list that the search box sifts."""

from typing import NamedTuple

import msgspec

from ledger.campaign import Campaign
from ledger.core.commands import Approve, Undo
from ledger.core.refusals import Refusal
from ledger.kit.catalogue import Verb
from ledger.web import buttons, forms, templating
from ledger.web.buttons import Button
from ledger.web.controls import Controls
from ledger.web.forms import Tap
from ledger.web.links import Seat

SHOWN_WITH_A_PREVIEW = ("entry", "instead", "with_note")


def form(view: Campaign, seat: Seat, tap: Tap) -> str:
    verb, table = forms.verb_for(view.game, tap.action), view.history().table()
    takes_back = seat.is_player and verb.command is Undo
    inputs = list(forms.inputs(view.game, table, tap, seat.character, view.library()))
    is_previewed = takes_back or issubclass(verb.command, (*buttons.PREVIEWED, Approve))
    if is_previewed:
        # The preview offers the others, when they are of use.
        inputs = [each for each in inputs if each.required or each.name in SHOWN_WITH_A_PREVIEW]
    about = (word for name in ("by", "who") for word in tap.values.get(name, ()))
    return templating.render(
        "form.html",
        tap=tap,
        title=tap.title or buttons.title(verb),
        about=[name for name in about if name != seat.character],
        help=verb.help.partition("\n\n")[0],
        inputs=inputs,
        grave=verb.command.grave,
        previews=bool(is_previewed or tap.corrects),
    )


def sheet(view: Campaign, seat: Seat, key: str) -> str:
    """All of a card or a countdown, with the library's texts and whatever the seat can do to it."""
    history = view.history()
    panel = view.game.panel(history.table())
    card = next((each for each in (*panel.party, *panel.foes) if each.key == key), None)
    clock = key.removeprefix("clock ")
    if card is None and clock not in history.table().countdowns:
        raise Refusal("that has left the table.", "The page shows what is there.")
    groups = {}
    if seat.is_gm or (seat.is_player and key != seat.key):  # their own are on the page
        name = card.name if card else Controls.clock(clock)
        groups = Controls(history, history.table(), seat.character).groups(
            name, "due", "roll", "card", "list"
        )
    texts = view.library().texts(card.listings) if card else ()
    return templating.render("sheet.html", card=card, clock=clock, groups=groups, texts=texts)


def commands(view: Campaign, seat: Seat) -> str:
    """Every offer to this seat, and a form for every command that it may give."""
    history = view.history()
    controls = Controls(history, history.table(), seat.character)
    whole = [_whole_form(verb) for verb in forms.verbs_for(view.game, seat.character)]
    return templating.piece("found", list(controls.everything()), whole)


class _WholeForm(NamedTuple):
    help: str
    button: Button
    fields: str  # their names, which are words that someone may search for
    takes_text: str  # the command's name, if any words at all may follow it


def _whole_form(verb: Verb) -> _WholeForm:
    button = Button(
        buttons.title(verb), "", msgspec.json.encode(Tap(verb.tag)).decode(), True, False
    )
    first = next(
        (place.field for at, place in enumerate(verb.places) if at not in verb.plain), None
    )
    is_free = first and first.kind == "text" and not (first.named or first.choices)
    return _WholeForm(
        verb.help.partition("\n\n")[0],
        button,
        " ".join(field.label for field in verb.fields.values()),
        verb.name if is_free else "",
    )
