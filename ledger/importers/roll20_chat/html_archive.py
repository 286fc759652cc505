"""Reads rolls from Roll20's chat archive, saved from a browser as a web page."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ledger.core import limits
from ledger.core.text import shortened
from ledger.importers.chat_logs import has_dice
from ledger.importers.model import DROPPED, FileContents, Remark, Roll
from ledger.importers.roll20_chat.character_sheets import set_total, tidy_label
from ledger.importers.roll20_chat.faces import (
    Group,
    ShownFace,
    UnreadableFaces,
    match_faces,
    parse_groups,
)
from ledger.importers.roll20_chat.speakers import Conversation
from ledger.mechanics.imported import Face

# The CSS classes of messages that not everyone saw, and of messages that have no speaker.
PRIVATE_CLASSES = {"private", "whisper", "gmrollresult", "secret"}
NO_SPEAKER_CLASSES = {"emote", "desc"}
# Where character sheets put the name of a roll.
TITLE_SELECTOR = (
    ".sheet-label, .sheet-rollname, .sheet-roll-name, .sheet-header, .sheet-title, .sheet-name, "
    "caption"
)
# The modifier after the name of a roll, as in "STEALTH (2)".
TRAILING_MODIFIER = re.compile(r" ?\([\d+. -]*\)$")
TOOLTIP = re.compile(r"Rolling (?P<formula>.*?) = (?P<working>.*)")
# A roll relayed from another tool has a formula such as "17 [1d20+5]": the total, then the dice.
RELAYED_FORMULA = re.compile(r"-?\d+ ?\[(?P<dice>.*)\]")
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")
MAX_LABEL_LENGTH = 4 * limits.NAME
MAX_TOOLTIP_LENGTH = 10 * limits.TEXT


class Attempt(NamedTuple):
    """One throw of a formula. A sheet throws twice for a roll that might have advantage."""

    formula: str
    groups: list[Group]
    total: float | None
    is_unused: bool = False  # the sheet greyed it out, because the other attempt counted


class ShownRoll(NamedTuple):
    label: str
    attempts: list[Attempt]


def read(text: str) -> FileContents:
    contents = FileContents("Roll20 archive", unit="message")
    conversation = Conversation()
    for message_number, message in enumerate(LexborHTMLParser(text).css("div.message"), 1):
        _update_conversation(conversation, message)
        shown_rolls = [*_command_rolls(message), *_inline_rolls(message)]
        if not shown_rolls:
            reason = "it is chat or a description, not a roll"
            contents.skipped.append(Remark(message_number, reason))
        for index, (label, attempts) in enumerate(shown_rolls):
            roll = conversation.new_roll(message_number)
            roll.label = shortened(label, MAX_LABEL_LENGTH)
            roll.when = conversation.when
            if _classes(message) & PRIVATE_CLASSES:
                roll.secret = True
            if message_id := message.attributes.get("data-messageid"):
                roll.identity = f"{message_id}/{index}"
            _set_result(roll, attempts, contents.faces_lost)
            contents.rolls.append(roll)
    return contents


def _update_conversation(conversation: Conversation, message: LexborNode) -> None:
    """Take the time and the speaker from a message, where it has them."""
    if timestamps := _select_own(message, ".tstamp"):
        conversation.take_timestamp(_text(timestamps[0]))
    if speakers := _select_own(message, ".by"):
        conversation.set_speaker(_text(speakers[0]).removesuffix(":").strip())
    elif _classes(message) & NO_SPEAKER_CLASSES:
        conversation.set_speaker("")


def _set_result(roll: Roll, attempts: list[Attempt], faces_lost: list[Remark]) -> None:
    """Give a roll its total and its faces. Faces that cannot be read are noted in `faces_lost`."""
    totals = [attempt.total for attempt in attempts if not attempt.is_unused]
    set_total(roll, [total for total in totals if total is not None])
    for attempt in attempts:
        try:
            faces = match_faces(attempt.formula, attempt.groups)
        except UnreadableFaces as error:
            faces_lost.append(Remark(roll.line, str(error)))
            continue
        if attempt.is_unused:
            faces = tuple(Face(DROPPED, die.sides, die.face) for die in faces)
        roll.faces += faces


def _command_rolls(message: LexborNode) -> Iterator[ShownRoll]:
    """Yield the roll of a /roll command, which shows its formula, its dice and its total."""
    formulas = _select_own(message, ".formula")
    totals = _select_own(message, ".rolled")
    if not formulas or not totals:
        return
    heading = _text(formulas[0])
    formula = heading.partition("rolling ")[2] or heading
    groups = [
        [_shown_face(die) for die in group.css(".diceroll")]
        for group in _select_own(message, ".dicegrouping")
    ]
    if has_dice(formula):
        yield ShownRoll(formula, [Attempt(formula, groups, _number(totals[0]))])


def _shown_face(die: LexborNode) -> ShownFace:
    face = int(_number(die.css_first(".didroll")) or 0)
    return ShownFace(face, dropped="dropped" in _classes(die))


def _inline_rolls(message: LexborNode) -> Iterator[ShownRoll]:
    """Yield the rolls that show only a total, and have their working in a tooltip."""
    for _, grouped_nodes in groupby(_select_own(message, ".inlinerollresult"), _pair_id):
        nodes = list(grouped_nodes)
        attempts = [attempt for attempt in map(_read_tooltip, nodes) if attempt]
        if not attempts:
            continue
        title = _title(nodes[0])
        if len({attempt.formula for attempt in attempts}) == 1:
            yield ShownRoll(title or attempts[0].formula, attempts)
        else:
            # Different formulas are separate rolls, such as a d20 and the d4 of a blessing.
            for attempt in attempts:
                yield ShownRoll(title or attempt.formula, [attempt])


def _pair_id(node: LexborNode) -> int:
    """Return an id that two attempts share if a sheet shows them side by side for advantage."""
    for ancestor in _ancestors(node):
        if "sheet-adv" in _classes(ancestor) and ancestor.parent:
            return int(ancestor.parent.mem_id)
    return int(node.mem_id)


def _read_tooltip(node: LexborNode) -> Attempt | None:
    """Return the attempt that an inline result's tooltip describes, or None if it has no dice."""
    markup = node.attributes.get("title") or node.attributes.get("original-title") or ""
    tooltip = TOOLTIP.search(_text(LexborHTMLParser(markup[:MAX_TOOLTIP_LENGTH]).body))
    if tooltip is None:
        return None
    relayed = RELAYED_FORMULA.fullmatch(tooltip["formula"])
    formula = relayed["dice"] if relayed else tooltip["formula"]
    if not has_dice(formula):
        return None
    is_unused = any("sheet-grey" in _classes(ancestor) for ancestor in _ancestors(node))
    return Attempt(formula, parse_groups(tooltip["working"]), _number(node), is_unused)


def _title(node: LexborNode) -> str:
    """Return the name that a character sheet shows nearest to an inline result, or ""."""
    is_damage = False
    for ancestor in _ancestors(node):
        if "sheet-damage" in _classes(ancestor):
            is_damage = True
        title = ancestor.css_first(TITLE_SELECTOR)
        if title and not title.css_first(".inlinerollresult"):
            name = tidy_label(TRAILING_MODIFIER.sub("", _text(title)))
            return f"{name} damage" if name and is_damage else name
    return ""


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the elements that contain a node, innermost first, stopping before its message."""
    parent = node.parent
    while parent is not None and "message" not in _classes(parent):
        yield parent
        parent = parent.parent


def _select_own(message: LexborNode, selector: str) -> list[LexborNode]:
    """Return the elements of a message that match a CSS selector.

    A message whose tag is never closed contains the later messages, whose elements are left out.
    """
    own_nodes = []
    for node in message.css(selector):
        outermost = [node, *_ancestors(node)][-1]
        if outermost.parent is None or outermost.parent.mem_id != message.mem_id:
            break
        own_nodes.append(node)
    return own_nodes


def _classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").split())


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _number(node: LexborNode | None) -> float | None:
    match = NUMBER.match(_text(node))
    return float(match[0]) if match else None
