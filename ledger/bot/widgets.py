"""Builds Discord's buttons and lists, and reads their ids.

`stop()` is called on each view before it is sent, so that discord.py does not keep it in memory.
The bot handles a press from its id alone, which is one of these:

    ENTRY/KEY        an action in the channel, drawn when ENTRY was the newest
    ENTRY/KEY/PAGE   an action on a page of a private menu
    menu/PAGE        turns a menu to that page or, with no page, opens a new menu
    do/N/LINE        gives a typed line
    read/CARD/TEXT   shows one of a sheet's texts

A list has such an id as the value of each of its choices.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from discord import ButtonStyle, SelectOption, ui

from ledger.bot.actions import Action, Row, adds_to
from ledger.bot.markup import (
    LONGEST_CHOICE,
    MOST_CHOICES,
    plain_label,
    safe_text,
    split_into_messages,
    utf16_length,
)
from ledger.bot.menu import Menu
from ledger.bot.reply import Reply
from ledger.core.text import shortened

MENU, LINE, READ = "menu", "do", "read"

# These limits are Discord's. The last two are for a whole message.
LONGEST_BUTTON = 80
MOST_COMPONENTS, MOST_CHARACTERS = 40, 4000
# More actions than this under one heading become a list to pick from.
MOST_BUTTONS = 4
# A longer detail goes in small print above the buttons.
LONGEST_DETAIL_ON_A_BUTTON = 30
LONGEST_SMALL_PRINT = 200
LONGEST_TEXT = 1500

Items = list[ui.Item[Any]]


def prompts(rows: Sequence[Row], entry: int) -> list[ui.LayoutView]:
    """Return the channel's buttons, in one view for each message.

    The number `entry` goes into each id, so that the same button gets a new id later in play.
    """
    messages: list[Items] = []
    for number, row in enumerate(_within_a_list(rows)):
        items = _row(row, f"{entry}/{{}}", number, as_list=len(row.actions) > MOST_BUTTONS)
        if messages and _fits(messages[-1] + items):
            messages[-1] += items
        else:
            messages.append(items)
    return [_layout(items) for items in messages]


def menu(page: Menu) -> ui.LayoutView:
    """Return a private menu. Its last rows become lists, until it fits one message."""
    top: Items = [_text(page.lines)]
    if page.pages:
        choices = [
            SelectOption(label=plain_label(name, LONGEST_CHOICE), value=f"{MENU}/{id}")
            for id, name in page.pages.items()
        ]
        top.append(ui.ActionRow(_select("pages", "Go to…", choices)))
    ids = f"{page.entry}/{{}}/{page.page}"
    rows = list(enumerate(_within_a_list(page.rows)))
    drawn = [
        _row(row, ids, number, as_list=len(row.actions) > MOST_BUTTONS) for number, row in rows
    ]
    for number, row in reversed(rows):
        if not _fits([*top, *chain(*drawn)]):
            drawn[number] = [_as_list(row, ids, number)]
    items = [*top, *chain(*drawn)]
    while not _fits(items):
        items.pop()
    return _layout(items)


def under(reply: Reply) -> ui.View:
    """Return the buttons and the list that go under a private reply."""
    view = ui.View(timeout=None)
    for number, (label, line, grave) in enumerate(reply.buttons):
        style = ButtonStyle.danger if grave else ButtonStyle.secondary
        view.add_item(_button(label, f"{LINE}/{number}/{line}", style))
    if reply.opens_menu:
        view.add_item(_menu_button())
    if reply.texts:
        view.add_item(_texts_to_read(*reply.texts))
    view.stop()
    return view


def under_the_table() -> ui.View:
    view = ui.View(timeout=None)
    view.add_item(_menu_button())
    view.stop()
    return view


def _menu_button() -> ui.Button[Any]:
    return _button("What can I do?", f"{MENU}/", ButtonStyle.primary)


def _texts_to_read(card: str, names: Mapping[str, str]) -> ui.Select[Any]:
    choices = [
        SelectOption(label=plain_label(name, LONGEST_CHOICE), value=f"{READ}/{card}/{id}")
        for id, name in names.items()
    ]
    return _select(READ, "Read…", choices)


def _within_a_list(rows: Iterable[Row]) -> Iterator[Row]:
    """Split any row that has more actions than one list can hold."""
    for row in rows:
        for start in range(0, len(row.actions), MOST_CHOICES):
            yield row._replace(actions=row.actions[start : start + MOST_CHOICES])


def _row(row: Row, ids: str, number: int, *, as_list: bool) -> Items:
    """Return a row under its heading. `ids` makes an action's id from its key."""
    heading = shortened(row.heading, LONGEST_SMALL_PRINT)
    title = safe_text(heading, f"{row.owner}:") if row.owner else safe_text("", heading)
    if as_list:
        # A list shows its own heading, but has no bold type to catch its owner's eye.
        return [*([_text([title])] if row.owner else ()), _as_list(row, ids, number)]
    small_print = [
        safe_text(
            shortened(f"{action.label}: {action.offer.detail}", LONGEST_SMALL_PRINT), small=True
        )
        for action in row.actions
        if len(action.offer.detail) > LONGEST_DETAIL_ON_A_BUTTON
    ]
    first, *others = ordered = row.actions
    if others and all(adds_to(other, first) for other in others):
        ordered = (*others, first)
        small_print.append(safe_text(f"Add any of these before {first.label}.", small=True))
    buttons = (
        _button(_label(action), ids.format(action.key), _style(action, row)) for action in ordered
    )
    return [_text([title, *small_print]), ui.ActionRow(*buttons)]


def _as_list(row: Row, ids: str, number: int) -> ui.ActionRow[Any]:
    choices = [
        SelectOption(
            label=plain_label(action.label, LONGEST_CHOICE),
            description=plain_label(action.offer.detail, LONGEST_CHOICE) or None,
            value=ids.format(action.key),
        )
        for action in row.actions
    ]
    placeholder = f"Choose for {row.owner}…" if row.owner else f"{row.heading}…"
    return ui.ActionRow(_select(ids.format(f"list {number}"), placeholder, choices))


def _label(action: Action) -> str:
    detail = action.offer.detail
    is_short = 0 < len(detail) <= LONGEST_DETAIL_ON_A_BUTTON
    return f"{action.label} · {detail}" if is_short else action.label


def _style(action: Action, row: Row) -> ButtonStyle:
    if action.offer.suggest.command.grave:
        return ButtonStyle.danger
    if action.offer.chosen:
        return ButtonStyle.success
    is_due = row.owner or action.offer.place == "due"
    # A lone button of the GM's is a way to overrule, such as dropping a player's hit.
    leads = action is row.actions[0] and (action.owner or len(row.actions) > 1)
    return ButtonStyle.primary if is_due and leads else ButtonStyle.secondary


def _button(label: str, id: str, style: ButtonStyle) -> ui.Button[Any]:
    return ui.Button(label=plain_label(label, LONGEST_BUTTON), custom_id=id, style=style)


def _select(id: str, placeholder: str, choices: list[SelectOption]) -> ui.Select[Any]:
    text = plain_label(placeholder, LONGEST_CHOICE)
    return ui.Select(custom_id=id, placeholder=text, options=choices[:MOST_CHOICES])


def _text(lines: Iterable[str]) -> ui.TextDisplay[Any]:
    return ui.TextDisplay(next(split_into_messages(lines, LONGEST_TEXT), "…"))


def _fits(items: Items) -> bool:
    inner = sum(len(item.children) for item in items if isinstance(item, ui.ActionRow))
    text = "".join(item.content for item in items if isinstance(item, ui.TextDisplay))
    return len(items) + inner <= MOST_COMPONENTS and utf16_length(text) <= MOST_CHARACTERS


def _layout(items: Items) -> ui.LayoutView:
    view = ui.LayoutView(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()
    return view
