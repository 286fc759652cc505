"""Reads the rolls from the JSON messages of a Foundry VTT chat log."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from ledger.core import limits
from ledger.core.text import shortened
from ledger.importers.chat_logs import SessionSplitter, has_dice
from ledger.importers.model import DROPPED, Episode, FileContents, Remark, Roll
from ledger.kit.importing import FoundryChat, FoundryRoll, Json, as_whole, decode_roll
from ledger.mechanics.imported import Face

# Foundry's timestamps are in milliseconds. One up to this value is taken to be in seconds, as
# converted by another tool.
MOST_SECONDS = 10**11
UNNUMBERED_DICE = ("Coin", "FateDie")
MALFORMED = (msgspec.DecodeError, RecursionError, UnicodeError)
DICE_IN_HTML = re.compile(r"inline-result|dice-total")


class Message(NamedTuple):
    when: datetime
    line: int
    data: Json


def is_message(document: Json) -> bool:
    has_chat_key = any(key in document for key in ("speaker", "whisper", "_id", "alias"))
    return "timestamp" in document and has_chat_key


def read_rolls(documents: Mapping[int, Json], system: FoundryChat, contents: FileContents) -> None:
    """Add each message's rolls to `contents`, in order of time, or a remark on why it has none."""
    nights = SessionSplitter()
    messages = _messages(documents, contents)
    for message in sorted(messages, key=lambda message: (message.when, message.line)):
        episode = nights.at(message.when)
        try:
            rolls = list(_rolls(message, episode, system, contents))
        except (*MALFORMED, AttributeError, TypeError, LookupError, ValueError, OverflowError):
            contents.skipped.append(Remark(message.line, "its roll cannot be read"))
            continue
        if rolls:
            contents.rolls += rolls
        elif DICE_IN_HTML.search(str(message.data.get("content"))):
            reason = "its dice are drawn in its text, which is not read"
            contents.skipped.append(Remark(message.line, reason))
        else:
            contents.skipped.append(Remark(message.line, "it is chat, with no roll attached"))


def _messages(documents: Mapping[int, Json], contents: FileContents) -> Iterator[Message]:
    # Foundry's file is a journal: a later line with the same id replaces or deletes the earlier.
    last_line = {str(document.get("_id") or line): line for line, document in documents.items()}
    for line, document in documents.items():
        if last_line[str(document.get("_id") or line)] != line or document.get("$$deleted"):
            contents.skipped.append(Remark(line, "Foundry replaced or deleted this message"))
            continue
        try:
            timestamp = float(document["timestamp"])
            seconds = timestamp / 1000 if timestamp > MOST_SECONDS else timestamp
            yield Message(datetime.fromtimestamp(seconds, UTC), line, document)
        except (KeyError, TypeError, ValueError, OverflowError, OSError):
            contents.skipped.append(Remark(line, "it is not a chat message with a time"))


def _rolls(
    message: Message, episode: Episode, system: FoundryChat, contents: FileContents
) -> Iterator[Roll]:
    data = message.data
    speaker = _plain_text((data.get("speaker") or {}).get("alias") or data.get("alias"))
    for key, title, roll in _stored_rolls(data, system):
        total = as_whole(roll.get("total"))
        formula = _plain_text(roll.get("formula"))
        faces = tuple(_faces(roll, message.line, system, contents))
        if total is None and not faces:
            continue
        is_whole = isinstance(total, int)
        message_id = data.get("_id") or (data["timestamp"], speaker, formula)
        yield Roll(
            line=message.line,
            episode=episode,
            who=speaker or _user(data),
            label=shortened(title or formula, 4 * limits.NAME),
            faces=faces,
            total=int(total) if is_whole else None,
            when=message.when.strftime("%Y-%m-%d %H:%M:%S UTC"),
            remark="" if is_whole or total is None else f"(total: {total})",
            secret=bool(data.get("whisper") or data.get("blind")),
            identity=f"{message_id}/{key}",
            critical=system.is_critical(roll),
        )


def _user(message: Json) -> str:
    """Name the user who sent a message with no speaker. The log may have only their id."""
    user = message.get("author") or message.get("user")
    if isinstance(user, dict):
        user = user.get("name") or user.get("_id")
    name = _plain_text(user)
    return f"User {name}" if name else ""


def _stored_rolls(message: Json, system: FoundryChat) -> Iterable[FoundryRoll]:
    message_title = _plain_text(system.title(message))
    attached = []
    # Older versions of Foundry keep a single `roll`.
    for index, stored in enumerate(message.get("rolls") or filter(None, [message.get("roll")])):
        roll = decode_roll(stored)
        roll_title = (roll.get("options") or {}).get("title")
        titles = filter(None, map(_plain_text, (message_title, roll_title, message.get("title"))))
        best_title = min(titles, key=lambda title: title in system.generic_titles, default="")
        attached.append(FoundryRoll(str(index), best_title, roll))
    return system.rolls(message, message_title, attached)


def _faces(roll: Json, line: int, system: FoundryChat, contents: FileContents) -> Iterator[Face]:
    terms = list(_dice_terms([roll.get("terms"), roll.get("dice")]))
    if not terms and has_dice(str(roll.get("formula"))) and roll.get("total") is not None:
        contents.faces_lost.append(Remark(line, "the log does not hold its faces"))
    position = 0
    for term in terms:
        if term.get("class") in UNNUMBERED_DICE:
            contents.faces_lost.append(Remark(line, "coins and Fate dice have no numbered faces"))
            continue
        role = system.role(roll, term, position)
        position += 1
        sides = as_whole(term.get("faces", term.get("_faces"))) or int(str(term["dice"])[1:])
        # Before Foundry 0.7, a term had `rolls`, and each of those had a `roll`.
        for result in term.get("results") or term.get("rolls") or ():
            face = as_whole(result.get("result", result.get("roll")))
            is_discarded = result.get("discarded") or result.get("rerolled")
            if type(sides) is int and type(face) is int and 1 <= face <= sides <= limits.SIDES:
                is_counted = result.get("active", not is_discarded)
                yield Face(role if is_counted else DROPPED, sides, face)
            else:
                reason = f"{shortened(repr(face), 20)} is not a face of its die"
                contents.faces_lost.append(Remark(line, reason))


def _dice_terms(node: Any) -> Iterator[Json]:
    """Yield the terms of dice in order, including those inside pools and brackets."""
    if isinstance(node, list):
        for child in node:
            yield from _dice_terms(child)
    elif isinstance(node, dict) and _is_dice_term(node):
        yield node
    elif isinstance(node, dict):
        parts = [node.get("terms"), node.get("dice"), node.get("operands")]
        yield from _dice_terms(node.get("rolls") or node.get("roll") or parts)


def _is_dice_term(node: Json) -> bool:
    has_results = "results" in node or "rolls" in node
    has_sides = "faces" in node or "_faces" in node or isinstance(node.get("dice"), str)
    return has_results and has_sides


def _plain_text(markup: object) -> str:
    without_tags = re.sub(r"<[^<>]*>", " ", str(markup or ""))
    return " ".join(html.unescape(without_tags).split())
