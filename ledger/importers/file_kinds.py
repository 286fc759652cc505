"""Tells what kind of file this is, before anything in it is read as a roll."""

import io
import re
import zipfile
from contextlib import suppress
from functools import partial
from typing import IO, Literal

from ledger.core.refusals import Refusal
from ledger.importers import documents

Kind = Literal["table", "party", "foundry", "foundry text", "roll20", "roll20 archive"]

ZIP = b"PK\x03\x04"
ZIP_INDEX_ENTRY = b"PK\x01\x02"
MOST_WORKBOOK_PARTS = 20_000
MARKDOWN = (".md", ".markdown")
# A stat block of an Obsidian plugin, in a fenced block or in a note's properties.
STAT_BLOCK = re.compile(
    r"^[> ]*(?:```|~~~) ?(?:statblock|daggerheart|adversary)|^statblock: ", re.M
)
# JSON with more values than this, and less than a short key for each, is no log or actor.
MANY_VALUES, LEAST_BYTES_A_VALUE = 100_000, 6
LEVELDB_END = bytes.fromhex("57fb808b247547db")
LEVELDB_NAME = re.compile(r"\d{6}\.(ldb|log)|MANIFEST-\d+")

READS = "See ledger import --help for what it reads."
AS_A_SHEET = "Put its rolls in a spreadsheet with the columns Who, Die, Face and Total."
AS_HOMEBREW = (
    "Write adversaries, gear or cards as homebrew: a TOML file in which each starts with a line "
    "like [[adversary]]. ledger library add --help says more."
)
IF_ROLLS = "If it has rolls, put them in a spreadsheet with the columns Who, Die, Face and Total."
SAVE_AS = "Save it as .xlsx or .csv first."
FROM_FOUNDRY = (
    "In Foundry, use Export Chat Log. For every face, run this in the browser's console: "
    'foundry.utils.saveDataToFile(JSON.stringify(game.messages), "text/json", "chat.json")'
)
FROM_ROLL20 = 'Open the archive, choose Show on One Page, and save it as "Web Page, Complete".'

BY_FIRST_BYTES = {
    b"\xd0\xcf\x11\xe0": ("an old Excel workbook, or one with a password", SAVE_AS),
    b"SQLite format": ("a database", "ledger merge takes a campaign. Save other tables as .csv."),
    b"%PDF": ("a PDF", AS_A_SHEET),
    b"{\\rtf": ("a formatted document", "Save it as plain text first."),
    b"\x89PNG": ("a picture", AS_A_SHEET),
    b"\xff\xd8\xff": ("a picture", AS_A_SHEET),
    b"\x1f\x8b": ("a compressed archive", "Unpack it, and import the file inside."),
}
BY_PART = {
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
ROLL20_PASTE = re.compile(
    r"rolling .*d[\dF%].*\n\s*[({]|^[\d. ]+\n\s*[A-Z][A-Z ]+ \([+-]?\d[\d.+-]*\)\s*$", re.MULTILINE
)
# Each is looked for near the top of a file that is of no kind above.
MARKUP_KINDS = {
    r"\bmsgdata\b|textchatcontainer": ("a Roll20 archive without its rolls drawn", FROM_ROLL20),
    r"(?:Session|Chat log) started at": ("a Fantasy Grounds chat log", AS_A_SHEET),
    r"chatlog__message": ("a Discord chat export", AS_A_SHEET),
    r"<table|<Workbook": ("a web page or XML file with a table", SAVE_AS),
    "": ("a web page or XML file, and not a Roll20 chat archive", READS),
}
TEXT_KINDS = {
    r"(?m)^MIME-Version: ": ("a web page saved as a single file", FROM_ROLL20),
    r"(?m)^ ?(?:BOT|APP) ?$|^\[\d{1,2}:\d\d(?:\s?[AP]M)?\] ?[^\n:,;\t]{1,40}: "
    r"| — (?:Today at|Yesterday at|[\d/.]+,?) \d{1,2}:\d\d|^AuthorID,Author,Date,Content": (
        "chat from Discord or the like",
        AS_A_SHEET,
    ),
    r"\A\s*.{0,200}?\b\d+d\d+\w* ?\([*~]*\d+[*~]*[,) ]": ("a dice bot's log", AS_A_SHEET),
}


def is_workbook(file: str, data: bytes) -> bool:
    """Any other file that is not text is refused by name."""
    if data.endswith(LEVELDB_END) or (LEVELDB_NAME.fullmatch(file) and b"\0" in data):
        raise foreign(file, "a part of a LevelDB folder, as Foundry 11 and up keep", FROM_FOUNDRY)
    for start, (what, way) in BY_FIRST_BYTES.items():
        if data.startswith(start):
            raise foreign(file, what, way)
    if not data.startswith(ZIP):
        return False
    if files_in_zip(io.BytesIO(data)) > MOST_WORKBOOK_PARTS:
        raise foreign(file, "a zip archive", "Unpack it, and import the file inside.")
    # A damaged one is left for the workbook's reader to describe.
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
        for part in BY_PART.keys() & parts:
            raise foreign(file, *BY_PART[part])
        if not any(part.startswith("xl/") for part in parts):
            raise foreign(file, "a zip archive", "Unpack it, and import the file inside.")
    return True


def files_in_zip(file: IO[bytes]) -> int:
    """Estimate their number without `zipfile`, which builds an object for each before it tells."""
    file.seek(0)
    return sum(block.count(ZIP_INDEX_ENTRY) for block in iter(partial(file.read, 2**20), b""))


def require_parsable(file: str, data: bytes) -> None:
    """Refuse TOML or JSON that would take too long to parse, before it is even decoded."""
    suffix = file.lower().rpartition(".")[2]
    if suffix == "toml":
        try:
            documents.require_small_toml(data)
        except Refusal as refusal:
            raise Refusal(f"{file}: {refusal.cause}", "Split it into smaller files.") from None
    elif suffix in JSON_SUFFIXES or JSON.match(data[:1024].decode("ascii", "ignore")):
        count = documents.json_values(data)
        if count > MANY_VALUES and len(data) < count * LEAST_BYTES_A_VALUE:
            raise foreign(file, f"JSON with over {MANY_VALUES:,} values and hardly any text", READS)


def is_markdown_note(file: str, text: str) -> bool:
    """A Markdown file that has a table, and no stat block, may be a list that can be read."""
    top = text[:65_536]
    if STAT_BLOCK.search(top):
        return True
    is_statted = re.search(r"(?i)\b(?:Difficulty|Thresholds)\W*:", top)
    has_table = re.search(r"(?m)^[ |:]*-{3}[ :-]*\|", top)
    return file.lower().endswith(MARKDOWN) and bool(is_statted or not has_table)


def of_text(file: str, text: str) -> Kind:
    suffix, top = file.lower().rpartition(".")[2], text[:65_536]
    if "\0" in text:
        raise Refusal(f"{file} is not a text file.", READS)
    if suffix == "toml":
        return "party"
    if MARKUP.match(top) and (suffix not in ("csv", "tsv") or "<html" in top.lower()):
        if ROLL20_MESSAGE.search(text):
            return "roll20 archive"
        raise foreign(file, *next(v for sign, v in MARKUP_KINDS.items() if re.search(sign, text)))
    if suffix in JSON_SUFFIXES or JSON.match(top):
        return "foundry"
    if FOUNDRY_HEADER.search(top[:1024]) and re.search(r"(?m)^-{20,}\s*$| = .* = ", top):
        return "foundry text"
    windows = (text[at : at + 2048] for at in range(0, len(text), 1024))
    if suffix not in ("csv", "tsv") and any(map(ROLL20_PASTE.search, windows)):
        return "roll20"
    if is_markdown_note(file, text):
        raise foreign(file, "a Markdown note", f"{AS_HOMEBREW} {IF_ROLLS}")
    for sign, (what, way) in TEXT_KINDS.items():
        if re.search(sign, top[:4096]):
            raise foreign(file, what, way)
    return "table"


def foreign(file: str, what: str, way: str) -> Refusal:
    return Refusal(f"{file} is {what}, which cannot be imported.", way)
