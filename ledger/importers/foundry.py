"""Foundry VTT chat logs: a message to a line, or a JSON list of them."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.importers.found import DROPPED, Episode, Haul, Options, Remark, Roll
from ledger.kit.game import Game
from ledger.mechanics.imported import Face

# A night that runs past midnight is still one session.
BREAK = timedelta(hours=6)
# Foundry counts milliseconds; a smaller number has been through a tool that counts seconds.
MOST_SECONDS = 10**11
NOT_NUMBERED = ("Coin", "FateDie")
MALFORMED = (msgspec.DecodeError, RecursionError, UnicodeError)
Json = dict[str, Any]


def read(file: str, text: str, game: Game[Any], options: Options) -> Haul:
    haul = Haul("Foundry chat log")
    records = list(_records(file, text, haul))
    if any({"hash", "public"} <= record.keys() for _, record in records[:1]):
        raise Refusal(
            f"{file} is a campaign's own export.", f"ledger new NAME --from {file} rebuilds it."
        )
    if actors := [
        record for _, record in records if "items" in record and record.keys() & {"system", "data"}
    ]:
        from ledger.importers import foundry_actor

        return foundry_actor.read(file, actors, game, options)
    day, previous = Episode(), None
    for when, line, message in sorted(_messages(records, haul), key=lambda each: each[:2]):
        if previous is None or when - previous >= BREAK:
            day = Episode(str(when.date()), str(when.date()))
        previous = when
        try:
            rolls = list(_rolls(message, line, day, when, haul))
        except (*MALFORMED, AttributeError, TypeError, LookupError, ValueError, OverflowError):
            haul.skipped.append(Remark(line, "its roll cannot be read"))
            continue
        haul.rolls += rolls
        if not rolls:
            haul.skipped.append(Remark(line, "it is chat, with no roll attached"))
    return haul


def _records(file: str, text: str, haul: Haul) -> Iterator[tuple[int, Json]]:
    """In one JSON document, a message's "line" is its place in the list."""
    try:
        whole = msgspec.json.decode(text)
    except MALFORMED as error:
        if not re.search(r'^\s*\{".*\}\s*\n\s*\S', text, re.MULTILINE):
            raise Refusal(
                f"{file} is not sound JSON: {error}.", "Export it again, and import it unedited."
            ) from None
        whole = None
    whole = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
    for line, item in enumerate(whole if isinstance(whole, list) else text.split("\n"), 1):
        try:
            record = (
                item
                if isinstance(whole, list)
                else msgspec.json.decode(item)
                if item.strip()
                else {}
            )
        except MALFORMED:
            record = None
        if not isinstance(record, dict):
            haul.skipped.append(Remark(line, "it is not a whole JSON message"))
        elif record:
            yield line, record


def _messages(records: list[tuple[int, Json]], haul: Haul) -> Iterator[tuple[datetime, int, Json]]:
    # Foundry's file is a journal: a later line with the same id replaces or deletes the earlier.
    latest = {str(record.get("_id") or line): line for line, record in records}
    for line, record in records:
        if latest[str(record.get("_id") or line)] != line or record.get("$$deleted"):
            haul.skipped.append(Remark(line, "Foundry replaced or deleted this message"))
            continue
        try:
            stamp = float(record["timestamp"])
            yield (
                datetime.fromtimestamp(stamp / 1000 if stamp > MOST_SECONDS else stamp, UTC),
                line,
                record,
            )
        except (KeyError, TypeError, ValueError, OverflowError, OSError):
            haul.skipped.append(Remark(line, "it is not a chat message with a time"))


def _rolls(message: Json, line: int, day: Episode, when: datetime, haul: Haul) -> Iterator[Roll]:
    who = _plain((message.get("speaker") or {}).get("alias") or message.get("alias"))
    secret = bool(message.get("whisper") or message.get("blind"))
    for index, stored in enumerate(message.get("rolls") or filter(None, [message.get("roll")])):
        roll = msgspec.json.decode(stored) if isinstance(stored, str) else stored
        faces = []
        for role, sides, face in _faces(roll):
            if type(sides) is type(face) is int and 1 <= face <= sides <= limits.SIDES:
                faces.append(Face(role, sides, face))
            else:
                haul.faces_lost.append(
                    Remark(line, f"{shortened(repr(face), 20)} is not a face of its die")
                )
        total, formula = roll.get("total"), _plain(roll.get("formula"))
        title = _plain(
            message.get("flavor")
            or message.get("title")
            or (roll.get("options") or {}).get("title")
        )
        is_whole = isinstance(total, int | float) and total == int(total)
        yield Roll(
            line,
            day,
            who,
            shortened(title or formula, 4 * limits.NAME),
            tuple(faces),
            int(total) if is_whole else None,
            when.strftime("%Y-%m-%d %H:%M:%S UTC"),
            "" if is_whole or total is None else f"(total: {total})",
            secret,
            f"{message.get('_id') or (message['timestamp'], who, formula)}/{index}",
        )


def _faces(roll: Json) -> Iterator[tuple[str, Any, Any]]:
    # The Hope Die comes first and the Fear Die second; later versions name them.
    duality = ["Hope", "Fear"] if roll.get("class") == "DualityRoll" else []
    for term in _dice([roll.get("terms"), roll.get("dice")]):
        placed = duality.pop(0) if duality else ""
        role = {"HopeDie": "Hope", "FearDie": "Fear"}.get(term.get("class", ""), placed)
        for result in term["results"]:
            yield (
                role if result.get("active", True) else DROPPED,
                term.get("faces", term.get("_faces")),
                result["result"],
            )


def _dice(node: Any) -> Iterator[Json]:
    """Dice terms in order, those inside pools and brackets too."""
    if isinstance(node, list):
        for item in node:
            yield from _dice(item)
    elif isinstance(node, dict) and "results" in node and node.keys() & {"faces", "_faces"}:
        if node.get("class") not in NOT_NUMBERED:
            yield node
    elif isinstance(node, dict):
        inner = (
            node.get("rolls")
            or node.get("roll")
            or [node.get("terms"), node.get("dice"), node.get("operands")]
        )
        yield from _dice(inner)


def _plain(markup: object) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", str(markup or ""))).split())
