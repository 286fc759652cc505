"""Roll20 chat, pasted as text. It names a speaker only when the speaker changes."""

import re
from collections.abc import Sequence

from ledger.importers import chat_logs
from ledger.importers.model import FileContents, Remark, Roll
from ledger.importers.roll20_chat.speakers import Talk, settle, sheet_label

Lines = Sequence[tuple[int, str]]

# A speaker's words follow the colon at once. A spell's "Range: 60 ft" has a space.
SPEAKER = re.compile(r"(?P<name>[^:\d\"“\[][^:]{0,59}):(?: ?(?=rolling )|(?![\s/]))")
SPELL_LINES = {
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
ROLLING = re.compile(r"(?P<whisper>\(To [^)]*\) ?)?rolling (?P<what>.*d[\dF%].*)", re.IGNORECASE)
WORKING = re.compile(r"[\d\s()+\-*/{},.=]*(?:Success(?:es)?)?")
TOTAL = r"-?\d{1,4}(?:\.\d{1,4})?(?: \+ ?-?\d{1,4})*"
TOTALS = re.compile(rf"({TOTAL})(?: ({TOTAL}))?")
SHEET_LABEL = re.compile(r"(?P<label>\D.{0,79}?) ?\((?:[+-]?\d{1,2}(?:\.\d+)?)(?:[+-]\d{1,2})*\)")
DAMAGE = {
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


def read(text: str) -> FileContents:
    haul = FileContents("Roll20 chat")
    lines = [
        (number, tidy)
        for number, line in enumerate(text.split("\n"), 1)
        if (tidy := " ".join(line.split()))
    ]
    talk, at = Talk(), 0
    while at < len(lines):
        number, line = lines[at][0], talk.stamped(lines[at][1])
        speaker = SPEAKER.match(line)
        if (
            speaker
            and speaker["name"].lower() not in SPELL_LINES
            and len(speaker["name"].split()) <= 6
        ):
            talk.speaks(speaker["name"])
            line = line[speaker.end() :]
        roll = talk.roll(number)
        used = _typed(roll, line, lines, at + 1, haul) or _from_sheet(
            roll, line, [text for _, text in lines[at + 1 : at + 3]]
        )
        if used:
            haul.rolls.append(roll)
        elif TOTALS.fullmatch(line) or ROLLING.fullmatch(line[:400]):
            haul.skipped.append(Remark(number, "it may be a roll, but lacks a name or a result"))
        elif line:
            haul.skipped.append(Remark(number, "it is chat or a description, not a roll"))
        at += used or 1
    if not all(roll.faces for roll in haul.rolls):
        haul.notes.append(
            "Rolls from a character sheet are pasted without their faces. The archive has them."
        )
    return haul


def _typed(roll: Roll, line: str, lines: Lines, at: int, haul: FileContents) -> int:
    """ "rolling 2d6+1", then each die's faces in brackets, then "=8". Returns the lines used."""
    found = ROLLING.fullmatch(line[:400])
    if found is None:
        return 0
    parts: list[str] = []
    while at + len(parts) < len(lines) and WORKING.fullmatch(part := lines[at + len(parts)][1]):
        parts.append(part)
        if total := re.search(r"= ?(-?\d{1,9}(?:\.\d+)?)(?: Success(?:es)?)?$", part):
            break
        if part.endswith("=") and at + len(parts) < len(lines):
            parts.append(lines[at + len(parts)][1])
            total = re.fullmatch(r"(-?\d{1,9}(?:\.\d+)?)(?: Success(?:es)?)?", parts[-1])
            break
    else:
        return 0
    roll.label, roll.secret = found["what"], roll.secret or bool(found["whisper"])
    settle(roll, [float(total[1])] if total else [])
    try:
        roll.faces = chat_logs.roll20_faces(found["what"], chat_logs.bracketed(" ".join(parts)))
    except chat_logs.Unread as why:
        haul.faces_lost.append(Remark(roll.line, str(why)))
    return 1 + len(parts)


def _from_sheet(roll: Roll, line: str, after: list[str]) -> int:
    """A total, perhaps a range, then "NATURE (3)"; or a total, then a kind of damage."""
    if not ((totals := TOTALS.fullmatch(line)) and after):
        return 0
    if after[0].lower() in DAMAGE:
        roll.label, used = (
            after[0].title() + (" damage" if after[0].lower() != "healing" else ""),
            2,
        )
    else:
        ranged = (
            len(after) > 1
            and not TOTALS.fullmatch(after[0])
            and re.match(r"\d|self|touch", after[0], re.IGNORECASE)
        )
        if (label := SHEET_LABEL.fullmatch(after[1] if ranged else after[0])) is None:
            return 0
        roll.label, used = sheet_label(label["label"]), 3 if ranged else 2
    settle(roll, [sum(map(float, each.split("+"))) for each in totals.groups() if each])
    return used
