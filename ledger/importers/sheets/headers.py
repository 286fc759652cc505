"""Recognises the words that people put at the top of a column.

A field is a kind of information that a column can hold, such as "who" or "total". The patterns
here are matched against a header after `normalize`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.importers.model import Options
from ledger.importers.sheets import cell_values
from ledger.importers.sheets.sheet import MAX_COLUMNS

# The header is looked for in this many rows at the top of a sheet.
ROWS_TO_SEARCH = 50

# field -> its usual headers. If a table has several of them, the first one listed is used.
HEADERS: dict[str, tuple[str, ...]] = {
    "who": (
        "character",
        "character name",
        "char",
        "pc",
        "actor",
        "roller",
        "rolled by",
        "who",
        "name",
        "speaker",
        "player",
        "player name",
        "user",
        "username",
        "author",
    ),
    "label": (
        "type of roll",
        "roll type",
        "type",
        "skill",
        "check",
        "trait",
        "ability",
        "action",
        "kind",
        "label",
        "reason",
        "for",
        "what",
    ),
    "face": (
        "natural roll",
        "natural value",
        "natural",
        "nat",
        "nat roll",
        "natural result",
        "face",
        "faces",
        "die face",
        "raw",
        "raw roll",
        "die roll",
        "dice roll",
        "die result",
        "die value",
        "unmodified",
    ),
    "total": (
        "total roll",
        "total value",
        "total",
        "roll total",
        "total result",
        "final",
        "final result",
        "sum",
    ),
    "hope": ("hope die", "hope roll", "hope d12", "hope dice", "hope"),
    "fear": ("fear die", "fear roll", "fear d12", "fear dice", "fear"),
    "die": (
        "die",
        "die type",
        "dice type",
        "die size",
        "dice size",
        "sides",
        "dice",
        "formula",
        "expression",
    ),
    "is-d20": ("is d20", "is-d20", "was d20"),
    "episode": (
        "episode",
        "ep",
        "session",
        "session number",
        "session no",
        "episode number",
        "game",
        "night",
    ),
    "date": ("date", "day", "session date", "timestamp", "datetime", "date time", "when"),
    "time": ("time", "timecode"),
    "note": ("notes", "note", "comment", "comments", "remarks", "description"),
    "secret": ("secret",),
    # These two are in the ledger's own CSV export.
    "receipt": ("receipt",),
    "all-dice": ("all dice",),
    # These two are never guessed, and can only be chosen with --column.
    "times": (),
    "skip": (),
}
# The fields that hold what was rolled. The other fields describe the roll.
RESULT_FIELDS = ("face", "total", "hope", "fear", "all-dice")

# A header such as "Roll" or "Result", which could stand over faces, totals or even labels.
AMBIGUOUS = re.compile(
    r"(?:(?:roll|dice) )?(?:results?|values?|rolls|outcome)|roll|rolled|number|number rolled"
)
# One of several dice, such as "Die 1" or "Second roll".
NUMBERED_DIE = re.compile(
    r"(?:die|dice|roll|face|throw) ?(?:\d{1,3}|[a-f]|one|two|three|four|five|six)"
    r"|(?:first|second|third|1st|2nd|3rd) (?:die|dice|roll)"
)
# One die of a given size, such as the d6 in "Red d6".
SIZED_DIE = re.compile(r"(?<![a-z\d])1?d(\d{1,4})(?!\d)")
# How often a result came up.
TALLY = re.compile(r"counts?|freq(?:uency)?|times(?: rolled)?|tally|occurrences|observed")
MODIFIER = re.compile(r"\b(?:mod|modifiers?|bonus)\b")
# Numbers that are often kept beside rolls, but are not rolls.
NOT_A_ROLL = re.compile(
    r"\b(?:id|index|row|no|num|number|trial|unnamed|count|freq\w*|hours?|minutes?|seconds?|years?"
    r"|months?|weeks?|rounds?|turns?|level|dc|difficulty|mod|modifiers?|bonus|average|avg|mean"
    r"|expected|percent|total|sum|hp|xp|gold|age|price|kills)\b"
)


class KnownHeader(NamedTuple):
    field: str
    rank: int  # its place among the field's headers, where 0 is the most preferred


KNOWN_HEADERS = {
    header: KnownHeader(field, rank)
    for field, usual_headers in HEADERS.items()
    for rank, header in enumerate(usual_headers)
}


def normalize(header: str) -> str:
    """Reduce a header to lower-case words: "TypeOfRoll" and "TYPE_OF_ROLL" give "type of roll"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold()
    text = re.sub(r"\bd(?:%|00\b)", "d100", text)
    return " ".join(re.findall(r"[^\W_]+", text))


def look_up(header: str) -> KnownHeader | None:
    """Find a header's field, ignoring a remark in brackets, as in "Total (with modifiers)"."""
    before_brackets = header.partition("(")[0]
    return KNOWN_HEADERS.get(normalize(header)) or KNOWN_HEADERS.get(normalize(before_brackets))


def die_size(header: str) -> int | None:
    """Return the size of the die whose faces a header announces, or None.

    "d20", "Red d6" and "d20 roll" announce faces, but "d20+5" and "d20 total" do not.
    """
    name = normalize(header)
    die = SIZED_DIE.search(name)
    if not die or NOT_A_ROLL.search(name) or re.search(r"\d ?\+ ?\d", header):
        return None
    return int(die[1]) or None


def count_known_headers(cells: Sequence[str], options: Options) -> int:
    """Count the cells of a row that look like headers, or that --column names."""
    cells = cells[:MAX_COLUMNS]
    chosen_names = {normalize(header) for _, header in options.columns if not header.isdecimal()}
    known_words = 0
    dice = 0
    for cell in cells:
        name = normalize(cell)
        if look_up(cell) or name in chosen_names or AMBIGUOUS.fullmatch(name):
            known_words += 1
        if re.fullmatch(r"d\d+", name):
            dice += 1
    # A row such as "Hope, 9" is data: one known word beside a number is a value, not a header.
    if known_words < 2 and not chosen_names and any(map(cell_values.is_result, cells)):
        return 0
    return known_words + dice
