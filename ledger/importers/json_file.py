"""Reads a JSON file for `import`: characters that the game knows, or a Foundry chat log."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.importers import file_kinds
from ledger.importers.foundry_chat import json_log
from ledger.importers.model import FileContents, Options, Remark
from ledger.kit.game import Game
from ledger.kit.importing import CharacterReader, Json, importers_of
from ledger.mechanics.names import match

MOST_OBJECTS_PER_DOCUMENT = 5_000
# The start of a file that has one JSON object on each line.
JSON_LINES = re.compile(r'^\s*\{".*\}\s*\n\s*\S', re.MULTILINE)
FOUNDRY_KEYS = {"system", "pages", "_stats"}
CHARACTER_BUILDER_KEYS = {"character", "characters", "traits", "level", "class", "ancestry"}

# line number, or position in the file's list -> the JSON object there
Documents = dict[int, Json]


def read(file: str, text: str, game: Game[Any], options: Options) -> FileContents:
    _require_plausible_size(file, text, game)
    contents = FileContents("Foundry chat log")
    documents = dict(_documents(file, text, contents))
    first = next(iter(documents.values()), {})
    if "hash" in first and "public" in first:
        raise Refusal(
            f"{file} is a campaign's own export.",
            f"ledger new NAME --from {quoted(file)} rebuilds it.",
        )
    importers = importers_of(game)
    reader = importers.characters
    if reader and any(map(reader.recognizes, documents.values())):
        return _read_characters(file, documents, reader, options)
    if documents and not any(map(json_log.is_message, documents.values())):
        raise _unknown_json(file, list(documents.values()), game)
    json_log.read_rolls(documents, importers.foundry_chat, contents)
    return contents


def _require_plausible_size(file: str, text: str, game: Game[Any]) -> None:
    """Refuse a great many objects before parsing them, unless they are messages or actors."""
    objects = text.count("{") + text.count("[")
    messages_and_actors = text.count('"timestamp"') + text.count('"prototypeToken"')
    if objects > file_kinds.MANY_VALUES + messages_and_actors * MOST_OBJECTS_PER_DOCUMENT:
        raise _unknown_json(file, [], game)


def _documents(file: str, text: str, contents: FileContents) -> Iterator[tuple[int, Json]]:
    """Yield each object of a list, or of a file with one on each line, and skip anything else."""
    try:
        whole = msgspec.json.decode(text)
    except json_log.MALFORMED as error:
        if not JSON_LINES.search(text):
            raise Refusal(
                f"{file} is not valid JSON: {error}.", "Export it again, and import it unedited."
            ) from None
        whole = None
    if isinstance(whole, dict):
        whole = whole.get("messages", [whole])
    if isinstance(whole, list):
        contents.unit = "message"
        values = iter(whole)
    else:
        values = map(_decode_line, text.split("\n"))
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            contents.skipped.append(Remark(number, "it is not a whole JSON message"))
        elif value:
            yield number, value


def _decode_line(line: str) -> Any:
    if not line.strip():
        return {}
    try:
        return msgspec.json.decode(line)
    except json_log.MALFORMED:
        return None


def _read_characters(
    file: str, documents: Documents, reader: CharacterReader, options: Options
) -> FileContents:
    contents = FileContents(reader.file_kind, unit="document", takes_answers=bool(reader.settable))
    answers = {}
    if reader.settable:
        for field, value in options.answers:
            answers[match(field, reader.settable, "number to set")] = value
    for number, document in documents.items():
        if not reader.recognizes(document):
            contents.skipped.append(Remark(number, "it is not a character"))
            continue
        try:
            contents.characters.append(reader.read(file, document, answers))
        except KeyError as key:
            raise _misshapen(file, reader, f"it has no {key}") from None
        except (LookupError, AttributeError, TypeError, ValueError, RecursionError):
            raise _misshapen(file, reader, "a field has the wrong type") from None
    return contents


def _misshapen(file: str, reader: CharacterReader, fault: str) -> Refusal:
    return Refusal(
        f"{file} is not shaped like a {reader.file_kind}: {fault}.",
        "Export it again, and import it unedited.",
    )


def _unknown_json(file: str, documents: list[Json], game: Game[Any]) -> Refusal:
    """Refuse JSON that no reader takes, and say what it seems to be."""
    if any(map(_is_foundry_actor, documents)):
        return Refusal(
            f"{file} is a Foundry actor, which a {game.title} campaign cannot import.",
            "Write the party as TOML instead.",
        )
    keys = {key.lower() for document in documents[:50] for key in document}
    if keys & FOUNDRY_KEYS:
        what = "a Foundry document other than a chat log or an actor"
        hint = "If it is for the library, use ledger library add." if game.shelves else ""
        return file_kinds.unsupported_file(file, what, hint or file_kinds.SEE_IMPORT_HELP)
    if keys & CHARACTER_BUILDER_KEYS:
        what = "JSON from some other tool, perhaps a character builder"
        hint = "Write the party as TOML: a [Name] table for each, with the options of ledger add."
    else:
        what = "JSON from some tool other than Foundry"
        hint = file_kinds.IF_ROLLS
    return file_kinds.unsupported_file(file, what, hint, file_kinds.homebrew_hint(game))


def _is_foundry_actor(document: Json) -> bool:
    return "items" in document and ("system" in document or "data" in document)
