"""Foundry VTT chat logs: a message to a line, or a JSON list of them."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.importers import file_kinds
from ledger.importers.chat_logs import Nights, has_dice
from ledger.importers.model import DROPPED, Episode, FileContents, Options, Remark, Roll
from ledger.kit.game import Game
from ledger.kit.importing.parsers import as_whole
from ledger.mechanics.imported import Face

# Foundry counts milliseconds; a smaller number has been through a tool that counts seconds.
MOST_SECONDS = 10**11
MOST_OBJECTS_A_RECORD = 5_000
NOT_NUMBERED = ("Coin", "FateDie")
MALFORMED = (msgspec.DecodeError, RecursionError, UnicodeError)
# A message's own title is one of these, whatever the roll was for.
GENERIC_TITLES = ("Duality Roll", "Reaction Roll", "Roll")
IN_THE_TEXT = re.compile(r"inline-result|dice-total")
Json = dict[str, Any]


def read(file: str, text: str, game: Game[Any], options: Options) -> FileContents:
    _require_proportion(file, text)
    haul = FileContents("Foundry chat log")
    records = list(_records(file, text, haul))
    if any({"hash", "public"} <= record.keys() for _, record in records[:1]):
        raise Refusal(
            f"{file} is a campaign's own export.", f"ledger new NAME --from {file} rebuilds it."
        )
    if actors := [record for _, record in records if _is_actor(record)]:
        from ledger.games.daggerheart.importers.foundry import actor

        haul = actor.read(file, actors, game, options)
        haul.unit = "document"
        haul.skipped += (
            Remark(line, "it is not an actor") for line, record in records if not _is_actor(record)
        )
        return haul
    if records and not any(_is_message(record) for _, record in records):
        raise _foreign(file, [record for _, record in records])
    nights = Nights()
    for when, line, message in sorted(_messages(records, haul), key=lambda each: each[:2]):
        day = nights.at(when)
        try:
            rolls = list(_rolls(message, line, day, when, haul))
        except (*MALFORMED, AttributeError, TypeError, LookupError, ValueError, OverflowError):
            haul.skipped.append(Remark(line, "its roll cannot be read"))
            continue
        haul.rolls += rolls
        if IN_THE_TEXT.search(str(message.get("content"))) and not rolls:
            haul.skipped.append(Remark(line, "its dice are drawn in its text, which is not read"))
        elif not rolls:
            haul.skipped.append(Remark(line, "it is chat, with no roll attached"))
    return haul


def _require_proportion(file: str, text: str) -> None:
    """Refuse a great many objects, before they are parsed, if few can be messages or actors."""
    objects = text.count("{") + text.count("[")
    records = text.count('"timestamp"') + text.count('"levelData"')
    if objects > file_kinds.MANY_VALUES + records * MOST_OBJECTS_A_RECORD:
        raise _foreign(file, [])


def _is_actor(record: Json) -> bool:
    return "items" in record and bool(record.keys() & {"system", "data"})


def _is_message(record: Json) -> bool:
    return "timestamp" in record and bool(record.keys() & {"speaker", "whisper", "_id", "alias"})


def _foreign(file: str, records: list[Json]) -> Refusal:
    keys = {key.lower() for record in records[:50] for key in record}
    if keys & {"system", "pages", "_stats"}:
        return file_kinds.foreign(
            file,
            "a Foundry document other than a chat log or an actor",
            "ledger library add takes adversaries, weapons, armor and domain cards.",
        )
    if keys & {"character", "characters", "traits", "level", "class", "ancestry"}:
        return file_kinds.foreign(
            file,
            "JSON from some other tool, perhaps a character builder",
            "Write the party as TOML: a [Name] table for each, with the options of ledger add. "
            + file_kinds.AS_HOMEBREW,
        )
    way = f"{file_kinds.IF_ROLLS} {file_kinds.AS_HOMEBREW}"
    return file_kinds.foreign(file, "JSON from some tool other than Foundry", way)


def _records(file: str, text: str, haul: FileContents) -> Iterator[tuple[int, Json]]:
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
    haul.unit = "message" if isinstance(whole, list) else "line"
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


def _messages(
    records: list[tuple[int, Json]], haul: FileContents
) -> Iterator[tuple[datetime, int, Json]]:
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


def _rolls(
    message: Json, line: int, day: Episode, when: datetime, haul: FileContents
) -> Iterator[Roll]:
    alias = _plain((message.get("speaker") or {}).get("alias") or message.get("alias"))
    # With no speaker, the log has only the id of the user who rolled.
    user = message.get("author") or message.get("user")
    user = _plain(user.get("name") or user.get("_id") if isinstance(user, dict) else user)
    for key, title, roll in _stored(message):
        total, formula = as_whole(roll.get("total")), _plain(roll.get("formula"))
        faces = tuple(_faces(roll, line, haul))
        if total is None and not faces:
            continue
        is_whole = isinstance(total, int)
        yield Roll(
            line,
            day,
            alias or (user and f"User {user}"),
            shortened(title or formula, 4 * limits.NAME),
            faces,
            int(total) if is_whole else None,
            when.strftime("%Y-%m-%d %H:%M:%S UTC"),
            "" if is_whole or total is None else f"(total: {total})",
            bool(message.get("whisper") or message.get("blind")),
            f"{message.get('_id') or (message['timestamp'], alias, formula)}/{key}",
            critical=bool((roll.get("options") or {}).get("guaranteedCritical")),
        )


def _stored(message: Json) -> Iterator[tuple[object, str, Json]]:
    """Each roll of a message, with a key and a title. Daggerheart keeps damage beside them."""
    system = message["system"] if isinstance(message.get("system"), dict) else {}
    damage = dict(_damage(system.get("damage")))
    title = _plain(message.get("flavor") or system.get("title"))
    for index, stored in enumerate(message.get("rolls") or filter(None, [message.get("roll")])):
        roll = _decoded(stored)
        own = map(_plain, (title, (roll.get("options") or {}).get("title"), message.get("title")))
        title_here = min(filter(None, own), key=lambda each: each in GENERIC_TITLES, default="")
        if not (damage and roll.get("class") == "DamageRoll"):
            yield index, title_here, roll
    kind = "healing" if system.get("hasHealing") else "damage"
    for key, roll in damage.items():
        track = "" if key.startswith(("main", "hitPoints")) else f" ({key.partition('.')[0]})"
        yield key, (f"{title} {kind}" if title else kind.title()) + track, roll


def _damage(damage: object) -> Iterator[tuple[str, Json]]:
    """As `main` and `resources`, or in the system's first versions as `parts` for each track."""
    if not isinstance(damage, dict):
        return
    for key, stored in (damage | (damage.get("resources") or {})).items():
        is_roll = isinstance(stored, dict) or (isinstance(stored, str) and stored[:1] == "{")
        if key == "resources" or not is_roll:
            continue
        roll = _decoded(stored)
        for index, part in enumerate(roll.get("parts") or [roll] * ("formula" in roll)):
            yield f"{key}.{index}", _decoded(part.get("roll") or part)


def _decoded(stored: Any) -> Json:
    roll: Json = msgspec.json.decode(stored) if isinstance(stored, str) else stored
    return roll


def _faces(roll: Json, line: int, haul: FileContents) -> Iterator[Face]:
    # The Hope Die comes first and the Fear Die second; later versions name them.
    duality = ["Hope", "Fear"] if roll.get("class") == "DualityRoll" else []
    terms = list(_dice([roll.get("terms"), roll.get("dice")]))
    if not terms and has_dice(str(roll.get("formula"))) and roll.get("total") is not None:
        haul.faces_lost.append(Remark(line, "the log does not hold its faces"))
    for term in terms:
        if term.get("class") in NOT_NUMBERED:
            haul.faces_lost.append(Remark(line, "coins and Fate dice have no numbered faces"))
            continue
        placed = duality.pop(0) if duality else ""
        role = {"HopeDie": "Hope", "FearDie": "Fear"}.get(term.get("class", ""), placed)
        sides = as_whole(term.get("faces", term.get("_faces"))) or int(str(term["dice"])[1:])
        # Before Foundry 0.7, a die had `rolls`, and each of those a `roll`.
        for result in term.get("results") or term.get("rolls") or ():
            face = as_whole(result.get("result", result.get("roll")))
            is_out = result.get("discarded") or result.get("rerolled")
            if type(sides) is type(face) is int and 1 <= face <= sides <= limits.SIDES:
                yield Face(role if result.get("active", not is_out) else DROPPED, sides, face)
            else:
                why = f"{shortened(repr(face), 20)} is not a face of its die"
                haul.faces_lost.append(Remark(line, why))


def _dice(node: Any) -> Iterator[Json]:
    """Dice terms in order, those inside pools and brackets too."""
    if isinstance(node, list):
        for item in node:
            yield from _dice(item)
    elif not isinstance(node, dict):
        return
    elif node.keys() & {"results", "rolls"} and (
        node.keys() & {"faces", "_faces"} or isinstance(node.get("dice"), str)
    ):
        yield node
    else:
        inner = (
            node.get("rolls")
            or node.get("roll")
            or [node.get("terms"), node.get("dice"), node.get("operands")]
        )
        yield from _dice(inner)


def _plain(markup: object) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", str(markup or ""))).split())
