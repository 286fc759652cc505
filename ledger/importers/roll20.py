"""Roll20 chat, pasted as text. It names a speaker only when the speaker changes."""

import re
from collections.abc import Sequence

from ledger.core import limits
from ledger.importers import values
from ledger.importers.found import Episode, Haul, Remark, Roll
from ledger.mechanics.imported import Face

Lines = Sequence[tuple[int, str]]

STAMP = re.compile(r"(?P<day>[A-Z][a-z]+ \d{1,2}, \d{4})? ?\d{1,2}:\d\d ?[AP]M ?")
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
WHISPER = re.compile(r"\((To|From) ([^)]*\)?)\)", re.IGNORECASE)
ROLLING = re.compile(r"(?P<whisper>\(To [^)]*\) ?)?rolling (?P<what>.*d[\dF%].*)", re.IGNORECASE)
DICE = re.compile(r"(?<![a-z])\d*d(\d{1,5}|F|%)", re.IGNORECASE)
WORKING = re.compile(r"[\d\s()+\-*/{},.=]*")
TOTALS = re.compile(r"-?\d{1,4}(?: \+? ?-?\d{1,4})?")
SHEET_LABEL = re.compile(r"(?P<label>\D.{0,79}?) ?\([+-]?\d{1,2}(?:\.\d+)?\)")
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


def read(text: str) -> Haul:
    haul = Haul("Roll20 chat")
    lines = [
        (number, tidy)
        for number, line in enumerate(text.split("\n"), 1)
        if (tidy := " ".join(line.split()))
    ]
    who, whispered, day, at = "", False, Episode(), 0
    while at < len(lines):
        number, line = lines[at]
        if stamp := STAMP.match(line):
            day, line = values.day(stamp["day"], None) if stamp["day"] else day, line[stamp.end() :]
        speaker = SPEAKER.match(line)
        if (
            speaker
            and speaker["name"].lower() not in SPELL_LINES
            and len(speaker["name"].split()) <= 6
        ):
            whisper, line = WHISPER.fullmatch(speaker["name"]), line[speaker.end() :]
            whispered = whisper is not None
            who = (
                speaker["name"]
                if whisper is None
                else whisper[2]
                if whisper[1].lower() == "from"
                else ""
            )
        roll = Roll(number, day, who, secret=whispered)
        used = _typed(roll, line, lines, at + 1, haul) or _from_sheet(
            roll, line, [text for _, text in lines[at + 1 : at + 3]]
        )
        if used:
            haul.rolls.append(roll)
        elif line:
            haul.skipped.append(Remark(number, "it is chat or a description, not a roll"))
        at += used or 1
    if not all(roll.faces for roll in haul.rolls):
        haul.notes.append(
            "Rolls from a character sheet show only their totals, so they come in without faces."
        )
    return haul


def _typed(roll: Roll, line: str, lines: Lines, at: int, haul: Haul) -> int:
    """ "rolling 2d6+1", then each die's faces in brackets, then "=8". Returns the lines used."""
    found = ROLLING.fullmatch(line[:400])
    if found is None:
        return 0
    parts: list[str] = []
    while at + len(parts) < len(lines) and WORKING.fullmatch(part := lines[at + len(parts)][1]):
        parts.append(part)
        if total := re.search(r"= ?(-?\d{1,9})(\.\d+)?$", part):
            break
        if part.endswith("=") and at + len(parts) < len(lines):
            parts.append(lines[at + len(parts)][1])
            total = re.fullmatch(r"(-?\d{1,9})(\.\d+)?", parts[-1])
            break
    else:
        return 0
    roll.label, roll.secret = found["what"], roll.secret or bool(found["whisper"])
    roll.total = int(total[1]) if total and not total[2] else None
    groups, dice = re.findall(r"\(([^()]*)\)", " ".join(parts)), DICE.findall(found["what"])
    faces = [
        (100 if sides == "%" else int(sides), int(face[:9]))
        for sides, group in zip(dice, groups, strict=False)
        if sides.upper() != "F"
        for face in re.findall(r"\d+", group)
    ]
    if len(groups) == len(dice) and all(
        1 <= face <= sides <= limits.SIDES for sides, face in faces
    ):
        roll.faces = tuple(Face("", sides, face) for sides, face in faces)
    else:
        haul.faces_lost.append(Remark(roll.line, "its faces do not fit its dice"))
    return 1 + len(parts)


def _from_sheet(roll: Roll, line: str, after: list[str]) -> int:
    """A total, perhaps a range, then "NATURE (3)"; or a total, then a kind of damage."""
    if not TOTALS.fullmatch(line) or not after:
        return 0
    totals = [int(each) for each in re.findall(r"-?\d+", line)]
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
        roll.label, used = (
            label["label"].title() if label["label"].isupper() else label["label"],
            3 if ranged else 2,
        )
    if len(totals) == 1 or "+" in line:
        roll.total = sum(totals)
    else:
        # The sheet always rolls twice, and the chat does not say which counted.
        roll.remark = f"(totals: {totals[0]} and {totals[1]})"
    return used
