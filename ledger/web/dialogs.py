"""Renders the dialogs of the live page: a form, a whole sheet, and the search box's list."""

from typing import NamedTuple

from ledger import command_index
from ledger.campaign import Campaign
from ledger.core.commands import Spoken, Undo
from ledger.core.refusals import Refusal
from ledger.kit.amending import MODIFIER_FIELDS
from ledger.kit.catalogue import Verb
from ledger.kit.inputs import Input, inputs
from ledger.mechanics.notes import Note
from ledger.web import buttons, forms, questions, templating
from ledger.web.buttons import Button
from ledger.web.controls import Controls
from ledger.web.forms import Tap
from ledger.web.links import Seat

# A form that has a preview shows only these optional fields. The preview offers the others, such
# as `forgive`, when they would help.
SHOWN_WITH_A_PREVIEW = ("entry", "instead", "with_note")
MOST_NAMES_SHOWN = 6
# The start of a sheet's key, where the sheet is a list of the GM's buttons.
TAB = "tab "


def form(view: Campaign, seat: Seat, tap: Tap) -> str:
    """Render the form that a button opens."""
    verb = forms.verb_for(view.game, tap.action)
    table = view.history().table()
    controls = list(inputs(view.game, table, verb, tap, seat.character, view.library()))
    controls = [questions.with_completions(view, verb, control) for control in controls]
    is_take_back = seat.is_player and verb.command is Undo
    is_previewed = is_take_back or issubclass(verb.command, buttons.PREVIEWED)
    if is_previewed:
        controls = [
            control
            for control in controls
            if control.required or control.name in SHOWN_WITH_A_PREVIEW
        ]
    if tap.corrects:
        controls = _for_a_correction(controls)
    names = [*tap.values.get("by", ()), *tap.values.get("who", ())]
    subtitle = [name for name in names if name != seat.character]
    makes_an_entry = command_index.makes_an_entry(verb)
    return templating.render(
        "form.html",
        tap=tap,
        title=tap.title or verb.title,
        subtitle=", ".join(subtitle),
        help=_summary(verb),
        inputs=controls,
        grave=forms.is_grave(verb),
        makes_an_entry=makes_an_entry,
        takes_a_note=makes_an_entry and not issubclass(verb.command, Spoken | Note),
        previews=bool(is_previewed or tap.corrects),
        texts=view.library().texts([tap.about]) if len(tap.about) > 1 else (),
    )


def _for_a_correction(controls: list[Input]) -> list[Input]:
    """Put first what is most often wrong, the dice and the modifier. Fold long lists of names."""
    dice, modifiers, others = [], [], []
    for control in controls:
        if control.name == "dice":
            dice.append(control)
        elif control.name in MODIFIER_FIELDS and control.kind == "number":
            modifiers.append(control._replace(prominent=True))
        elif control.kind in ("choice", "choices") and len(control.options) > MOST_NAMES_SHOWN:
            others.append(control._replace(prominent=False))
        else:
            others.append(control)
    return [*dice, *modifiers, *others]


def sheet(view: Campaign, seat: Seat, key: str) -> str:
    """Render a whole card or countdown, with the library's texts and this seat's buttons for it."""
    history = view.history()
    table = history.table()
    if seat.is_gm and key.startswith(TAB):
        tab = key.removeprefix(TAB)
        listed = Controls(history, table, None).tabs().get(tab, {})
        return templating.render("tab.html", title=tab, groups=listed)
    panel = view.game.panel(table)
    card = next((card for card in (*panel.party, *panel.foes) if card.key == key), None)
    countdown = key.removeprefix("clock ")
    if card is None and countdown not in table.countdowns:
        raise Refusal("that has left the table.", "The page shows what is there.")
    groups = {}
    links = []
    # The buttons for a player's own character are on their page already.
    if seat.is_gm or (seat.is_player and key != seat.key):
        controls = Controls(history, table, seat.character)
        holder = card.name if card else controls.clock(countdown)
        groups = controls.groups(holder, "due", "roll", "card", "list")
        if seat.is_gm and card and card in panel.party:
            links = controls.walkthroughs(card.name)
    texts = view.library().texts(card.listings) if card else ()
    return templating.render(
        "sheet.html", card=card, clock=countdown, groups=groups, links=links, texts=texts
    )


def text(view: Campaign, seat: Seat, listing: list[str]) -> str:
    """Render the library's text for something on a sheet. `listing` is one of `Card.listings`."""
    texts = view.library().texts([listing]) if len(listing) > 1 else ()
    if not texts:
        raise Refusal("the library has no text for that.", "The GM can add its file.")
    return templating.render("texts.html", title=listing[-1], texts=texts)


def commands(view: Campaign, seat: Seat) -> str:
    """Render the search box's list: this seat's offers, and a form for each of its commands."""
    history = view.history()
    controls = Controls(history, history.table(), seat.character)
    general_forms = [_general_form(verb) for verb in forms.verbs_for(view.game, seat.character)]
    offers = list(controls.everything())
    return templating.render("search_results.html", offers=offers, general_forms=general_forms)


class _GeneralForm(NamedTuple):
    """The search result that opens a command's form with nothing filled in."""

    help: str
    button: Button
    fields: str  # The labels of the fields, which someone may search for.
    takes_text: str  # The command's name if any text at all may follow it, and otherwise "".


def _general_form(verb: Verb) -> _GeneralForm:
    fields = [
        place.field for index, place in enumerate(verb.places) if index not in verb.fixed_places
    ]
    first = fields[0] if fields else None
    takes_any_text = first and first.kind == "text" and not (first.named or first.choices)
    # Running a query by mistake is harmless, so only a command that writes needs `takes_text`.
    takes_any_text = takes_any_text and command_index.makes_an_entry(verb)
    return _GeneralForm(
        help=_summary(verb),
        button=buttons.opening_form(verb.title, Tap(verb.tag)),
        fields=" ".join(field.label for field in verb.fields.values()),
        takes_text=verb.name if takes_any_text else "",
    )


def _summary(verb: Verb) -> str:
    """Return the first paragraph of a command's help."""
    return verb.help.partition("\n\n")[0]
