"""Roll20's chat archive, saved from a browser as a web page."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ledger.core import limits
from ledger.core.text import shortened
from ledger.importers import chat_logs
from ledger.importers.chat_logs import Shown
from ledger.importers.model import DROPPED, FileContents, Remark, Roll
from ledger.importers.roll20_chat.speakers import Talk, settle, sheet_label
from ledger.mechanics.imported import Face

PRIVATE = {"private", "whisper", "gmrollresult", "secret"}
UNSIGNED = {"emote", "desc"}
# Where character sheets put the name of a roll.
TITLES = (
    ".sheet-label, .sheet-rollname, .sheet-roll-name, .sheet-header, .sheet-title, .sheet-name, "
    "caption"
)
TOOLTIP = re.compile(r"Rolling (?P<formula>.*?) = (?P<working>.*)")
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")


class Throw(NamedTuple):
    formula: str
    groups: list[list[Shown]]
    total: float | None
    unused: bool = False


def read(text: str) -> FileContents:
    haul, talk = FileContents("Roll20 archive", unit="message"), Talk()
    for place, message in enumerate(LexborHTMLParser(text).css("div.message"), 1):
        kinds = _classes(message)
        if stamp := _own(message, ".tstamp"):
            talk.stamped(_text(stamp[0]))
        if (by := _own(message, ".by")) or kinds & UNSIGNED:
            talk.speaks(_text(by[0]).removesuffix(":").strip() if by else "")
        found = [*_typed(message), *_inline(message)]
        for index, (label, throws) in enumerate(found):
            roll = talk.roll(place)
            roll.label, roll.when = shortened(label, 4 * limits.NAME), talk.when
            roll.secret |= bool(kinds & PRIVATE)
            if identity := message.attributes.get("data-messageid"):
                roll.identity = f"{identity}/{index}"
            haul.rolls.append(_filled(roll, throws, haul))
        if not found:
            haul.skipped.append(Remark(place, "it is chat or a description, not a roll"))
    return haul


def _filled(roll: Roll, throws: list[Throw], haul: FileContents) -> Roll:
    settle(roll, [each.total for each in throws if each.total is not None and not each.unused])
    for each in throws:
        try:
            faces = chat_logs.roll20_faces(each.formula, each.groups)
        except chat_logs.Unread as why:
            haul.faces_lost.append(Remark(roll.line, str(why)))
        else:
            roll.faces += tuple(
                Face(DROPPED, face.sides, face.face) if each.unused else face for face in faces
            )
    return roll


def _typed(message: LexborNode) -> Iterator[tuple[str, list[Throw]]]:
    """What /roll leaves: the formula, a group for each term's dice, and the total."""
    formulas, totals = _own(message, ".formula"), _own(message, ".rolled")
    if not (formulas and totals):
        return
    formula = _text(formulas[0]).partition("rolling ")[2] or _text(formulas[0])
    groups = [
        [
            Shown(int(_number(die.css_first(".didroll")) or 0), DROPPED in _classes(die))
            for die in group.css(".diceroll")
        ]
        for group in _own(message, ".dicegrouping")
    ]
    if chat_logs.has_dice(formula):
        yield formula, [Throw(formula, groups, _number(totals[0]))]


def _inline(message: LexborNode) -> Iterator[tuple[str, list[Throw]]]:
    """Results with their working in a tooltip. A sheet's two tries side by side are one roll."""

    def pair(node: LexborNode) -> int:
        side = next((each for each in _around(node) if "sheet-adv" in _classes(each)), None)
        return int(side.parent.mem_id if side and side.parent else node.mem_id)

    for _, run in groupby(_own(message, ".inlinerollresult"), pair):
        nodes = list(run)
        throws = [throw for node in nodes if (throw := _throw(node))]
        # One try may have several parts, such as a d20 and a blessing's d4.
        if len({each.formula for each in throws}) == 1:
            yield _title(nodes[0]) or throws[0].formula, throws
        else:
            yield from ((_title(nodes[0]) or each.formula, [each]) for each in throws)


def _throw(node: LexborNode) -> Throw | None:
    markup = node.attributes.get("title") or node.attributes.get("original-title") or ""
    found = TOOLTIP.search(_text(LexborHTMLParser(markup[: limits.TEXT * 10]).body))
    if found is None:
        return None
    # A roll that was made elsewhere comes as its total, with the dice as a label.
    relayed = re.fullmatch(r"-?\d+ ?\[(.*)\]", found["formula"])
    formula = relayed[1] if relayed else found["formula"]
    if not chat_logs.has_dice(formula):
        return None
    unused = any("sheet-grey" in _classes(each) for each in _around(node))
    return Throw(formula, chat_logs.bracketed(found["working"]), _number(node), unused)


def _title(node: LexborNode) -> str:
    is_damage = False
    for each in _around(node):
        is_damage |= "sheet-damage" in _classes(each)
        if (title := each.css_first(TITLES)) and not title.css_first(".inlinerollresult"):
            name = sheet_label(re.sub(r" ?\([\d+. -]*\)$", "", _text(title)))
            return f"{name} damage" if name and is_damage else name
    return ""


def _around(node: LexborNode) -> Iterator[LexborNode]:
    """What a node is within, from the inside out, short of its message."""
    parent = node.parent
    while parent is not None and "message" not in _classes(parent):
        yield parent
        parent = parent.parent


def _own(message: LexborNode, selector: str) -> list[LexborNode]:
    """A message that is never closed holds those after it, and their parts are not its own."""
    found = []
    for node in message.css(selector):
        holder = [node, *_around(node)][-1].parent
        if holder is None or holder.mem_id != message.mem_id:
            break
        found.append(node)
    return found


def _classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").split())


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _number(node: LexborNode | None) -> float | None:
    found = NUMBER.match(_text(node))
    return float(found[0]) if found else None
