"""What Foundry's Export Chat Log saves: plain text, with the sum of each term of a roll."""

import re
from collections.abc import Collection, Iterator

from dateutil import parser

from ledger.core import limits
from ledger.core.text import listed, shortened
from ledger.importers.chat_logs import LABEL, Nights, has_dice
from ledger.importers.file_kinds import FOUNDRY_HEADER
from ledger.importers.model import FileContents, Options, Remark, Roll
from ledger.mechanics.imported import Face
from ledger.mechanics.names import fold, meanings

TOTAL = re.compile(r"-?\d{1,9}(\.\d+)?")
# Daggerheart tags its dice with a letter: Hope, Fear, advantage or disadvantage.
ONE_DIE = re.compile(r"1?d(\d{1,4})([hfad]?)")
ROLES = {"h": "Hope", "f": "Fear"}
THE_GM = re.compile(r"game ?master|dungeon ?master|[gd]m")


def read(text: str, party: Collection[str], duality: bool, options: Options) -> FileContents:
    haul, nights = FileContents("Foundry text export"), Nights()
    for line, header, body in _messages(text):
        try:
            when = parser.parse(f"{header['day']} {' '.join(header['time'].split())}")
        except (ValueError, OverflowError):
            haul.skipped.append(Remark(line, "its time cannot be read"))
            continue
        night, before = nights.at(when), len(haul.rolls)
        for number, each in body:
            parts = each.rsplit(" = ", 2)
            if len(parts) < 3 or not (has_dice(parts[0]) and (total := TOTAL.fullmatch(parts[2]))):
                continue
            label = shortened(parts[0], 4 * limits.NAME)
            roll = Roll(number, night, header["who"], label, when=str(when))
            if total[1]:
                roll.remark = f"(total: {total[0]})"
            else:
                roll.total = int(total[0])
            roll.faces = _faces(number, parts[0], parts[1], duality, haul)
            haul.rolls.append(roll)
        if len(haul.rolls) == before:
            haul.skipped.append(Remark(line, "it is chat, with no roll attached"))
    if options.secret is None:
        _keep_secrets(haul, party)
    if duality:
        haul.notes.append(
            "A roll that starts with two d12s was read as Hope and then Fear. This export has no "
            "damage rolls, titles or sure criticals; a JSON log has them."
        )
    return haul


def _messages(text: str) -> Iterator[tuple[int, re.Match[str], list[tuple[int, str]]]]:
    starts: list[tuple[int, re.Match[str], list[tuple[int, str]]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        tidy = " ".join(line.split())
        if header := FOUNDRY_HEADER.match(tidy):
            starts.append((number, header, []))
        elif starts:
            starts[-1][2].append((number, tidy))
    return iter(starts)


def _faces(
    line: int, formula: str, result: str, duality: bool, haul: FileContents
) -> tuple[Face, ...]:
    """Only a lone die's sum is a face. The better of two would make a fair die look lucky."""
    terms, sums = _terms(formula), _terms(result)
    roles = ["Hope", "Fear"] if duality and terms[:2] == ["1d12", "1d12"] else []
    faces = []
    for term, shown in zip(terms, sums, strict=True) if len(terms) == len(sums) else ():
        die = ONE_DIE.fullmatch(term)
        if die and shown.isdecimal() and 1 <= int(shown[:9]) <= int(die[1]):
            role = roles.pop(0) if roles else ROLES.get(die[2], "")
            faces.append(Face(role, int(die[1]), int(shown[:9])))
    if len(faces) < sum(map(has_dice, terms)):
        haul.faces_lost.append(Remark(line, "the export has only the sum of several dice"))
    return tuple(faces)


def _terms(text: str) -> list[str]:
    """Those at the top level, since a bracket has one sum."""
    text, count = LABEL.sub("", text[: limits.TEXT]).lower(), 1
    while count:
        text, count = re.subn(r"[({][^(){}]*[)}]", lambda f: "<2d2>" * has_dice(f[0]) or "0", text)
    return [term.strip() for term in re.split(r"(?<=\S) +[-+*/] +", text)]


def _keep_secrets(haul: FileContents, party: Collection[str]) -> None:
    """The export does not mark whispers, so what may be the GM's is kept from the players."""
    theirs = {
        who
        for who in {roll.who for roll in haul.rolls}
        if THE_GM.fullmatch(fold(who)) or (party and not meanings(who.partition(" ")[0], party))
    }
    for roll in haul.rolls:
        roll.secret = roll.who in theirs
    names = sorted(filter(None, theirs))
    some = listed(names if len(names) < 7 else [*names[:5], f"{len(names) - 5:,} more"])
    hidden = f" Those of {some}, who may be the GM's, are secrets; the rest are public."
    haul.notes.append(
        "This export does not mark whispered or blind rolls."
        + (hidden if names else " All are public.")
        + " Importing it again with --secret hides them all."
        + " To show them all, undo and add --public." * bool(names)
    )
