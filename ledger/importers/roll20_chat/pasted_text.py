"""Reads rolls from Roll20's chat, copied and pasted as text. A roll takes several lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.importers.model import FileContents, Remark, Roll
from ledger.importers.roll20_chat.character_sheets import set_total, tidy_label
from ledger.importers.roll20_chat.faces import UnreadableFaces, match_faces, parse_groups
from ledger.importers.roll20_chat.speakers import Conversation

# A speaker's words come straight after the colon, whereas a spell's "Range: 60 ft" has a space.
SPEAKER = re.compile(r"(?P<name>[^:\d\"“\[][^:]{0,59}):(?: ?(?=rolling )|(?![\s/]))")
MAX_WORDS_IN_NAME = 6
# The headings in the description of a spell, which can look like speakers.
SPELL_HEADINGS = {
    "range",
    "target",
    "duration",
    "components",
    "casting time",
    "class",
    "save",
    "damage",
    "attack",
    "at higher levels",
    "spell save dc",
}

# A /roll command is shown as "rolling 2d6+1", then lines of working, then "=8".
ROLLING = re.compile(r"(?P<whisper>\(To [^)]*\) ?)?rolling (?P<formula>.*d[\dF%].*)", re.IGNORECASE)
MAX_ROLLING_LENGTH = 400
WORKING = re.compile(r"[\d\s()+\-*/{},.=]*(?:Success(?:es)?)?")
COMMAND_TOTAL = re.compile(r"(?P<total>-?\d{1,9}(?:\.\d+)?)(?: Success(?:es)?)?")
ENDS_WITH_TOTAL = re.compile(rf"= ?{COMMAND_TOTAL.pattern}$")

# A roll from a character sheet is shown as one or two totals, then a label such as "NATURE (3)".
SHEET_TOTAL = r"-?\d{1,4}(?:\.\d{1,4})?(?: \+ ?-?\d{1,4})*"
SHEET_TOTALS = re.compile(rf"({SHEET_TOTAL})(?: ({SHEET_TOTAL}))?")
SHEET_LABEL = re.compile(r"(?P<label>\D.{0,79}?) ?\((?:[+-]?\d{1,2}(?:\.\d+)?)(?:[+-]\d{1,2})*\)")
# The start of an attack's range, such as "80/320" or "Touch", which comes before its label.
ATTACK_RANGE = re.compile(r"\d|self|touch", re.IGNORECASE)
# A roll for damage or healing has one of these in the place of a label.
DAMAGE_TYPES = {
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "healing",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "sneak",
    "thunder",
}


class Working(NamedTuple):
    """The lines that follow "rolling ...", up to and including the total."""

    lines: list[str]
    total: float | None


def read(text: str) -> FileContents:
    line_numbers = []
    lines = []
    for line_number, line in enumerate(text.split("\n"), 1):
        if words := line.split():
            line_numbers.append(line_number)
            lines.append(" ".join(words))

    contents = FileContents("Roll20 chat")
    conversation = Conversation()
    index = 0
    while index < len(lines):
        line = _take_speaker(conversation, conversation.take_timestamp(lines[index]))
        roll = conversation.new_roll(line_numbers[index])
        index += 1
        lines_used = _read_command_roll(roll, line, lines, index, contents.faces_lost)
        if not lines_used:
            lines_used = _read_sheet_roll(roll, line, lines[index : index + 2])
        if lines_used:
            contents.rolls.append(roll)
            index += lines_used
        elif SHEET_TOTALS.fullmatch(line) or ROLLING.fullmatch(line[:MAX_ROLLING_LENGTH]):
            reason = "it may be a roll, but lacks a name or a result"
            contents.skipped.append(Remark(roll.line, reason))
        elif line:
            contents.skipped.append(Remark(roll.line, "it is chat or a description, not a roll"))
    if not all(roll.faces for roll in contents.rolls):
        contents.notes.append(
            "Pasted chat does not show the faces of rolls from a character sheet. "
            "To get those, import Roll20's chat archive instead."
        )
    return contents


def _take_speaker(conversation: Conversation, line: str) -> str:
    """Note the speaker at the start of a line, if any, and return the rest of the line."""
    speaker = SPEAKER.match(line)
    if speaker is None:
        return line
    name = speaker["name"]
    if name.lower() in SPELL_HEADINGS or len(name.split()) > MAX_WORDS_IN_NAME:
        return line
    conversation.set_speaker(name)
    return line[speaker.end() :]


def _read_command_roll(
    roll: Roll, line: str, lines: Sequence[str], next_index: int, faces_lost: list[Remark]
) -> int:
    """Fill in `roll` if `line` starts a /roll command, whose working is at `lines[next_index]`.

    Return the number of further lines that the roll takes, or 0 if this is no such roll.
    """
    rolling = ROLLING.fullmatch(line[:MAX_ROLLING_LENGTH])
    if rolling is None:
        return 0
    working = _find_working(lines, next_index)
    if working is None:
        return 0
    roll.label = rolling["formula"]
    if rolling["whisper"]:
        roll.secret = True
    if working.total is not None:
        set_total(roll, [working.total])
    try:
        roll.faces = match_faces(rolling["formula"], parse_groups(" ".join(working.lines)))
    except UnreadableFaces as error:
        faces_lost.append(Remark(roll.line, str(error)))
    return len(working.lines)


def _find_working(lines: Sequence[str], start: int) -> Working | None:
    """Return the working that begins at `lines[start]`, or None if it never reaches an "="."""
    for index in range(start, len(lines)):
        line = lines[index]
        if not WORKING.fullmatch(line):
            return None
        if total := ENDS_WITH_TOTAL.search(line):
            return Working(list(lines[start : index + 1]), float(total["total"]))
        if line.endswith("=") and index + 1 < len(lines):
            # The total is on a line of its own.
            total = COMMAND_TOTAL.fullmatch(lines[index + 1])
            return Working(list(lines[start : index + 2]), float(total["total"]) if total else None)
    return None


def _read_sheet_roll(roll: Roll, line: str, next_lines: list[str]) -> int:
    """Fill in `roll` if `line` holds the totals of a roll from a character sheet.

    Return the number of further lines that the roll takes, or 0 if this is no such roll.
    """
    totals = SHEET_TOTALS.fullmatch(line)
    if totals is None or not next_lines:
        return 0
    next_line = next_lines[0]
    lines_used = 1
    if next_line.lower() == "healing":
        roll.label = "Healing"
    elif next_line.lower() in DAMAGE_TYPES:
        roll.label = f"{next_line.title()} damage"
    else:
        is_range = ATTACK_RANGE.match(next_line) and not SHEET_TOTALS.fullmatch(next_line)
        if is_range and len(next_lines) > 1:
            lines_used = 2
        label = SHEET_LABEL.fullmatch(next_lines[lines_used - 1])
        if label is None:
            return 0
        roll.label = tidy_label(label["label"])
    # A total may be shown as a sum, such as "7 + 3".
    set_total(roll, [sum(map(float, total.split("+"))) for total in totals.groups() if total])
    return lines_used
