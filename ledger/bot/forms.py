"""Builds the form that a button opens, and reads it when it is submitted."""

from collections.abc import Sequence
from typing import Any

from discord import SelectOption, ui

from ledger.bot.actions import Action
from ledger.bot.markup import LONGEST_CHOICE, MOST_CHOICES, plain_label, utf16_length
from ledger.kit.catalogue import verb_of
from ledger.kit.forms import YES, FormValues
from ledger.kit.inputs import Input

# These limits are Discord's.
MOST_QUESTIONS = 5
LONGEST_TITLE = 45
# With so few questions to a form, all that take yes or no share one list, which has this id.
FLAGS = "-flags"


def form(action: Action, questions: Sequence[Input], id: str) -> ui.Modal:
    """Return the form that asks an action's questions. Those that do not fit are left out."""
    modal = ui.Modal(title=plain_label(action.label, LONGEST_TITLE), custom_id=id, timeout=None)
    flags = [question for question in questions if question.kind in ("flag", "count")]
    others = [question for question in questions if question not in flags]
    for question in others[: MOST_QUESTIONS - bool(flags)]:
        title, hint = _wording(action, question)
        text = plain_label(title, LONGEST_TITLE)
        modal.add_item(ui.Label(text=text, description=hint, component=_box(action, question)))
    if flags:
        modal.add_item(ui.Label(text="Options", component=_flags(action, flags)))
    modal.stop()
    return modal


def answers(data: Any) -> FormValues:
    """Return what a submitted form holds: the text of each box, and the picks from each list."""
    values: FormValues = {}
    for row in data.get("components", ()):
        component = row["component"]
        text = component.get("value")
        values[component["custom_id"]] = [text] if text else list(component.get("values") or ())
    return {name: [YES[0]] for name in values.pop(FLAGS, ())} | values


def _wording(action: Action, question: Input) -> tuple[str, str | None]:
    """Return a question's title, and any hint. A label that is too long for a title is the hint."""
    title, hint = question.label.removesuffix("."), question.hint
    if len(title) > LONGEST_TITLE:
        name = verb_of(action.offer.suggest.command).fields[question.name].label
        title, hint = name[:1].upper() + name[1:], question.label
    return title, plain_label(hint, LONGEST_CHOICE) or None


def _flags(action: Action, flags: Sequence[Input]) -> ui.Select[Any]:
    choices = []
    for flag in flags:
        title, hint = _wording(action, flag)
        label = plain_label(title, LONGEST_CHOICE)
        is_on = bool(flag.filled)
        choices.append(SelectOption(label=label, description=hint, value=flag.name, default=is_on))
    return ui.Select(
        custom_id=FLAGS, options=choices, required=False, min_values=0, max_values=len(choices)
    )


def _box(action: Action, question: Input) -> ui.Item[Any]:
    """Return a list to pick from if the choices fit Discord's limits, and else a text box."""
    options = question.options if question.kind in ("choice", "choices") else {}
    if not (0 < len(options) <= MOST_CHOICES and max(map(utf16_length, options)) <= LONGEST_CHOICE):
        filled = ", ".join(question.filled) or None
        return ui.TextInput(custom_id=question.name, required=question.required, default=filled)
    shown = action.offer.shown
    choices = [
        SelectOption(
            label=plain_label(shown.get(name, name), LONGEST_CHOICE),
            value=text,
            default=text in question.filled,
        )
        for text, name in options.items()
    ]
    return ui.Select(
        custom_id=question.name,
        options=choices,
        placeholder=plain_label(shown.get("", ""), LONGEST_CHOICE) or None,
        required=question.required,
        min_values=int(question.required),
        max_values=len(options) if question.kind == "choices" else 1,
    )
