"""Detects a file's kind from its name and contents, and refuses the kinds that have no reader."""

import io
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import IO, Any, Literal

from ledger.core.refusals import Refusal
from ledger.importers import documents
from ledger.kit.game import Game
from ledger.kit.importing import importers_of

Kind = Literal["table", "party", "json", "foundry text", "roll20", "roll20 archive"]

ZIP = b"PK\x03\x04"
ZIP_INDEX_ENTRY = b"PK\x01\x02"
MOST_WORKBOOK_PARTS = 20_000
MARKDOWN = (".md", ".markdown")
MARKDOWN_TABLE = re.compile(r"^[ |:]*-{3}[ :-]*\|", re.MULTILINE)
TOP = 65_536  # how many characters are searched for most signs of a file's kind
# JSON with over MANY_VALUES values and under LEAST_BYTES_PER_VALUE bytes for each has no room for
# keys, so it cannot be a chat log or a character.
MANY_VALUES = 100_000
LEAST_BYTES_PER_VALUE = 6
LEVELDB_END = bytes.fromhex("57fb808b247547db")
LEVELDB_NAME = re.compile(r"\d{6}\.(ldb|log)|MANIFEST-\d+")

# Hints.
SEE_IMPORT_HELP = "See ledger import --help for what it reads."
AS_A_SHEET = "Put its rolls in a spreadsheet with the columns Who, Die, Face and Total."
UNPACK = "Unpack it, and import the file inside."
IF_ROLLS = "If it has rolls, put them in a spreadsheet with the columns Who, Die, Face and Total."
SAVE_AS = "Save it as .xlsx or .csv first."
FROM_FOUNDRY = (
    "In Foundry, use Export Chat Log. For every face, run this in the browser's console: "
    'foundry.utils.saveDataToFile(JSON.stringify(game.messages), "text/json", "chat.json")'
)
FROM_ROLL20 = 'Open the archive, choose Show on One Page, and save it as "Web Page, Complete".'

# Binary formats that have no reader: magic bytes -> (what to call the format, a hint).
BY_FIRST_BYTES = {
    b"\xd0\xcf\x11\xe0": ("an old Excel workbook, or one with a password", SAVE_AS),
    b"SQLite format": ("a database", "ledger merge takes a campaign. Save other tables as .csv."),
    b"%PDF": ("a PDF", AS_A_SHEET),
    b"{\\rtf": ("a formatted document", "Save it as plain text first."),
    b"\x89PNG": ("a picture", AS_A_SHEET),
    b"\xff\xd8\xff": ("a picture", AS_A_SHEET),
    b"\x1f\x8b": ("a compressed archive", UNPACK),
}
BY_ZIP_MEMBER = {
    "content.xml": ("an OpenDocument file", SAVE_AS),
    "Index/Document.iwa": ("a Numbers or Pages file", SAVE_AS),
    "xl/workbook.bin": ("a binary Excel workbook", SAVE_AS),
    "word/document.xml": ("a Word document", "Save it as plain text first."),
}

JSON_SUFFIXES = ("json", "jsonl", "db")
JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
MARKUP = re.compile(r"\s*<(?:!|\?xml|[a-zA-Z][\w:]*[\s/>])")
ROLL20_MESSAGE = re.compile(r"""class=["']message (?:[\w-]+ )?(?:general|rollresult|private)""")
FOUNDRY_HEADER = re.compile(
    r"^\[(?P<day>\d{1,2}/\d{1,2}/\d{4}),? (?P<time>\d{1,2}:\d\d:\d\d(?:\s?[AP]M)?)\] ?(?P<who>.*)$",
    re.MULTILINE,
)
FOUNDRY_SEPARATOR_OR_ROLL = re.compile(r"^-{20,}\s*$| = .* = ", re.MULTILINE)
ROLL20_PASTE = re.compile(
    r"rolling .*d[\dF%].*\n\s*[({]|^[\d. ]+\n\s*[A-Z][A-Z ]+ \([+-]?\d[\d.+-]*\)\s*$", re.MULTILINE
)
# Text formats that have no reader: identifying pattern -> (what to call the format, a hint).
UNREAD_MARKUP = {
    r"\bmsgdata\b|textchatcontainer": ("a Roll20 archive without its rolls drawn", FROM_ROLL20),
    r"(?:Session|Chat log) started at": ("a Fantasy Grounds chat log", AS_A_SHEET),
    r"chatlog__message": ("a Discord chat export", AS_A_SHEET),
    r"<table|<Workbook": ("a web page or XML file with a table", SAVE_AS),
}
UNREAD_TEXT = {
    r"(?m)^MIME-Version: ": ("a web page saved as a single file", FROM_ROLL20),
    r"(?m)^ ?(?:BOT|APP) ?$|^\[\d{1,2}:\d\d(?:\s?[AP]M)?\] ?[^\n:,;\t]{1,40}: "
    r"| — (?:Today at|Yesterday at|[\d/.]+,?) \d{1,2}:\d\d|^AuthorID,Author,Date,Content": (
        "chat from Discord or the like",
        AS_A_SHEET,
    ),
    r"\A\s*.{0,200}?\b\d+d\d+\w* ?\([*~]*\d+[*~]*[,) ]": ("a dice bot's log", AS_A_SHEET),
}


def is_workbook(file: str, data: bytes) -> bool:
    """Return whether a file is an Excel workbook, and refuse any other known binary format."""
    if data.endswith(LEVELDB_END) or (LEVELDB_NAME.fullmatch(file) and b"\0" in data):
        raise unsupported_file(
            file, "a part of a LevelDB folder, as Foundry 11 and up keep", FROM_FOUNDRY
        )
    for start, (what, hint) in BY_FIRST_BYTES.items():
        if data.startswith(start):
            raise unsupported_file(file, what, hint)
    if not data.startswith(ZIP):
        return False
    if count_zip_members(io.BytesIO(data)) > MOST_WORKBOOK_PARTS:
        raise unsupported_file(file, "a zip archive", UNPACK)
    # A damaged zip is left for the workbook's reader to describe.
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
        for member, (what, hint) in BY_ZIP_MEMBER.items():
            if member in members:
                raise unsupported_file(file, what, hint)
        if not any(member.startswith("xl/") for member in members):
            raise unsupported_file(file, "a zip archive", UNPACK)
    return True


def count_zip_members(file: IO[bytes]) -> int:
    """Estimate the number of files in a zip. `zipfile` would first build an object for each."""
    file.seek(0)
    blocks = iter(partial(file.read, 2**20), b"")
    return sum(block.count(ZIP_INDEX_ENTRY) for block in blocks)


def require_parsable(file: str, data: bytes) -> None:
    """Refuse TOML or JSON that would take too long to parse, before it is even decoded."""
    suffix = _suffix(file)
    if suffix == "toml":
        try:
            documents.require_small_toml(data)
        except Refusal as refusal:
            raise Refusal(f"{file}: {refusal.cause}", "Split it into smaller files.") from None
    elif suffix in JSON_SUFFIXES or JSON.match(data[:1024].decode("ascii", "ignore")):
        count = documents.count_json_values(data)
        if count > MANY_VALUES and len(data) < count * LEAST_BYTES_PER_VALUE:
            raise unsupported_file(
                file, f"JSON with over {MANY_VALUES:,} values and hardly any text", SEE_IMPORT_HELP
            )


def is_markdown_note(file: str, text: str, game: Game[Any]) -> bool:
    """Return whether a file is Markdown prose or a stat block, and not a table to be read."""
    top = text[:TOP]
    # Obsidian's plugins keep a stat block in a fenced block, or in the note's properties.
    languages = "|".join(map(re.escape, ("statblock", game.name, *game.shelves)))
    if re.search(rf"(?m)^[> ]*(?:```|~~~) ?(?:{languages})|^statblock: ", top):
        return True
    if not file.lower().endswith(MARKDOWN):
        return False
    if not MARKDOWN_TABLE.search(top):
        return True
    reader = importers_of(game).library
    labels = reader.stat_block_labels if reader else ()
    return any(re.search(rf"(?i)\b{re.escape(label)}\W*:", top) for label in labels)


def of_text(file: str, text: str, game: Game[Any]) -> Kind:
    """Return the kind of a text file, or refuse it if it is of a kind that has no reader."""
    suffix = _suffix(file)
    is_csv = suffix in ("csv", "tsv")
    top = text[:TOP]
    if "\0" in text:
        raise Refusal(f"{file} is not a text file.", SEE_IMPORT_HELP)
    if suffix == "toml":
        return "party"
    if MARKUP.match(top) and (not is_csv or "<html" in top.lower()):
        if ROLL20_MESSAGE.search(text):
            return "roll20 archive"
        _refuse_if_matching(file, text, UNREAD_MARKUP)
        raise unsupported_file(
            file, "a web page or XML file, and not a Roll20 chat archive", SEE_IMPORT_HELP
        )
    if suffix in JSON_SUFFIXES or JSON.match(top):
        return "json"
    if FOUNDRY_HEADER.search(top[:1024]) and FOUNDRY_SEPARATOR_OR_ROLL.search(top):
        return "foundry text"
    if not is_csv and _has_roll20_roll(text):
        return "roll20"
    if is_markdown_note(file, text, game):
        raise unsupported_file(file, "a Markdown note", homebrew_hint(game), IF_ROLLS)
    _refuse_if_matching(file, top[:4096], UNREAD_TEXT)
    return "table"


def _suffix(file: str) -> str:
    return file.lower().rpartition(".")[2]


def _has_roll20_roll(text: str) -> bool:
    # The pattern is slow on a very long line, so search with a sliding window.
    pieces = (text[start : start + 2048] for start in range(0, len(text), 1024))
    return any(map(ROLL20_PASTE.search, pieces))


def _refuse_if_matching(file: str, text: str, formats: Mapping[str, tuple[str, str]]) -> None:
    for pattern, (what, hint) in formats.items():
        if re.search(pattern, text):
            raise unsupported_file(file, what, hint)


def homebrew_hint(game: Game[Any]) -> str:
    """Return the game's advice on writing library entries by hand, if it has any."""
    reader = importers_of(game).library
    return reader.homebrew_hint if reader else ""


def unsupported_file(file: str, what: str, *hints: str) -> Refusal:
    """Make the refusal for a file of a kind that has no reader."""
    return Refusal(f"{file} is {what}, which cannot be imported.", " ".join(filter(None, hints)))
