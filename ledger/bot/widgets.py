"""Buttons and forms. They are stopped before they are sent, so that discord.py keeps none."""

from collections.abc import Iterator, Sequence
from typing import Any

from discord import ButtonStyle, SelectOption, ui

from ledger.bot.markup import label, size
from ledger.bot.options import CHOICE, MOST_CHOICES
from ledger.bot.pending import Due
from ledger.mechanics.replacing import Replaces

MOST_BUTTONS, MOST_QUESTIONS = 25, 5
BUTTON, TITLE = 80, 45


def buttons(dues: Sequence[Due], entry: int) -> Iterator[ui.View]:
    """A view for each message. `entry` tells these from the same buttons at another time."""
    for start in range(0, len(dues), MOST_BUTTONS):
        view = ui.View(timeout=None)
        for due in dues[start : start + MOST_BUTTONS]:
            style = ButtonStyle.danger if due.suggest.command.grave else ButtonStyle.primary
            text, name = label(due.label, BUTTON), f"{entry}/{due.key}"
            view.add_item(ui.Button(label=text, custom_id=name, style=style))
        view.stop()
        yield view


def form(due: Due, name: str) -> ui.Modal:
    modal = ui.Modal(title=label(due.label, TITLE), custom_id=name, timeout=None)
    for field, choices in due.questions[:MOST_QUESTIONS]:
        choices = ["yes", "no"] if field.kind == "flag" else choices
        item: ui.Item[Any] = ui.TextInput(custom_id=field.name, required=field.required)
        about = label(field.ask.help, CHOICE) if field.ask else None
        if isinstance(held := due.suggest.fields[field.name], Replaces):
            item = ui.TextInput(custom_id=field.name, required=False, default=", ".join(held))
            about = label(held.label, CHOICE)
        elif 0 < len(choices) <= MOST_CHOICES and max(map(size, choices)) <= CHOICE:
            options = [SelectOption(label=each) for each in choices]
            most = len(options) if field.kind == "many" else 1
            item = ui.Select(
                custom_id=field.name, options=options, required=field.required, max_values=most
            )
        text = label(field.label.capitalize(), TITLE)
        modal.add_item(ui.Label(text=text, description=about, component=item))
    modal.stop()
    return modal


def answers(data: Any) -> dict[str, str]:
    """What a form came back with, by field."""
    items = (row["component"] for row in data.get("components", ()))
    return {x["custom_id"]: x.get("value") or ",".join(x.get("values") or ()) for x in items}
