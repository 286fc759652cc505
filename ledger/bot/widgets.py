"""Builds Discord's buttons and forms.

`stop()` is called on each view and modal before it is sent, so that discord.py does not keep it in
memory. The bot handles a press or a submitted form from its id alone.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from discord import ButtonStyle, SelectOption, ui

from ledger.bot.markup import plain_label, utf16_length
from ledger.bot.options import LONGEST_CHOICE, MOST_CHOICES
from ledger.bot.pending import PendingButton
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import FormValues
from ledger.kit.inputs import Input

# These limits are Discord's.
MOST_BUTTONS = 25
MOST_QUESTIONS = 5
LONGEST_BUTTON = 80
LONGEST_TITLE = 45
LONGEST_DESCRIPTION = 100


def buttons(dues: Sequence[PendingButton], entry: int) -> Iterator[ui.View]:
    """Yield the buttons, in one view for each message.

    The number `entry` goes into each id, so that the same button gets a new id later in play.
    """
    for start in range(0, len(dues), MOST_BUTTONS):
        view = ui.View(timeout=None)
        for due in dues[start : start + MOST_BUTTONS]:
            style = ButtonStyle.danger if due.suggest.command.grave else ButtonStyle.primary
            text = plain_label(due.label, LONGEST_BUTTON)
            view.add_item(ui.Button(label=text, custom_id=f"{entry}/{due.key}", style=style))
        view.stop()
        yield view


def form(due: PendingButton, button_id: str) -> ui.Modal:
    """Return the form that asks a pressed button's questions."""
    modal = ui.Modal(title=plain_label(due.label, LONGEST_TITLE), custom_id=button_id, timeout=None)
    fields = verb_of(due.suggest.command).fields
    # Required questions come first, so that the limit cuts off only optional ones.
    questions = sorted(due.questions, key=lambda question: not question.required)
    for question in questions[:MOST_QUESTIONS]:
        modal.add_item(
            ui.Label(
                text=plain_label(fields[question.name].label.capitalize(), LONGEST_TITLE),
                description=plain_label(question.label, LONGEST_DESCRIPTION),
                component=_component(question),
            )
        )
    modal.stop()
    return modal


def answers(data: Any) -> FormValues:
    """Return what a submitted form holds: the text of each box, and the picks from each list."""
    values: FormValues = {}
    for row in data.get("components", ()):
        component = row["component"]
        text = component.get("value")
        values[component["custom_id"]] = [text] if text else list(component.get("values") or ())
    return values


def _component(question: Input) -> ui.Item[Any]:
    """Return a list to pick from if the choices fit Discord's limits, and else a text box."""
    options: dict[str, str] = {}
    if question.kind in ("flag", "count"):
        options = {"yes": "yes", "no": "no"}
    elif question.kind in ("choice", "choices"):
        options = question.options
    if 0 < len(options) <= MOST_CHOICES and max(map(utf16_length, options)) <= LONGEST_CHOICE:
        return ui.Select(
            custom_id=question.name,
            options=[
                SelectOption(label=name, value=text, default=text in question.filled)
                for text, name in options.items()
            ],
            required=question.required,
            max_values=len(options) if question.kind == "choices" else 1,
        )
    return ui.TextInput(
        custom_id=question.name,
        required=question.required,
        default=", ".join(question.filled) or None,
    )
