"""Reads the plain text that Foundry's Export Chat Log saves.

A roll there is a line such as `1d20 + 2d4 = 14 + 5 = 19`: the formula, the sum of each of its
terms, and the total.
"""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from dateutil import parser

from ledger.core import limits
from ledger.core.text import listed, shortened
from ledger.importers.chat_logs import LABEL, SessionSplitter, has_dice
from ledger.importers.file_kinds import FOUNDRY_HEADER
from ledger.importers.model import FileContents, Options, Remark, Roll
from ledger.kit.game import Game
from ledger.kit.importing import FoundryChat, importers_of
from ledger.mechanics.imported import Face
from ledger.mechanics.names import abbreviation_matches, fold

TOTAL = re.compile(r"-?\d{1,9}(?P<fraction>\.\d+)?")
ONE_DIE = re.compile(r"1?d(?P<sides>\d{1,4})(?P<suffix>[a-z]?)")
INNERMOST_BRACKET = re.compile(r"[({][^(){}]*[)}]")
GM_NAME = re.compile(r"game ?master|dungeon ?master|[gd]m")


class Message(NamedTuple):
    line: int
    header: re.Match[str]
    body: list[tuple[int, str]]  # (line number, text) pairs


def read(text: str, game: Game[Any], party: Collection[str], options: Options) -> FileContents:
    system = importers_of(game).foundry_chat
    contents = FileContents("Foundry text export", guesses_secrets=True)
    nights = SessionSplitter()
    for message in _messages(text):
        header = message.header
        try:
            when = parser.parse(f"{header['day']} {' '.join(header['time'].split())}")
        except (ValueError, OverflowError):
            contents.skipped.append(Remark(message.line, "its time cannot be read"))
            continue
        episode = nights.at(when)
        rolls = [roll for line in message.body if (roll := _roll(*line, system, contents))]
        for roll in rolls:
            roll.episode = episode
            roll.who = header["who"]
            roll.when = str(when)
        contents.rolls += rolls
        if not rolls:
            contents.skipped.append(Remark(message.line, "it is chat, with no roll attached"))
    if options.secret is None:
        _hide_the_gms_rolls(contents, party)
    if system.text_export_note:
        contents.notes.append(system.text_export_note)
    return contents


def _messages(text: str) -> list[Message]:
    messages: list[Message] = []
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = " ".join(raw_line.split())
        if header := FOUNDRY_HEADER.match(line):
            messages.append(Message(number, header, []))
        elif messages:
            messages[-1].body.append((number, line))
    return messages


def _roll(number: int, line: str, system: FoundryChat, contents: FileContents) -> Roll | None:
    """Return the roll on a line of a message, if it has one."""
    parts = line.rsplit(" = ", 2)
    if len(parts) < 3:
        return None
    formula, sums, written_total = parts
    total = TOTAL.fullmatch(written_total)
    if not total or not has_dice(formula):
        return None
    roll = Roll(number, label=shortened(formula, 4 * limits.NAME))
    if total["fraction"]:
        roll.remark = f"(total: {written_total})"
    else:
        roll.total = int(written_total)
    terms = _terms(formula)
    roll.faces = _faces(terms, _terms(sums), system)
    if len(roll.faces) < sum(map(has_dice, terms)):
        contents.faces_lost.append(Remark(number, "the export has only the sum of several dice"))
    return roll


def _faces(terms: list[str], sums: list[str], system: FoundryChat) -> tuple[Face, ...]:
    """Return the faces of the terms that are a single die.

    A term of several dice shows only its result. Counting the higher of two dice as a face would
    make a fair die look lucky.
    """
    if len(terms) != len(sums):
        return ()
    leading_roles = list(system.leading_roles(terms))
    role_by_suffix = {"": "", **system.die_suffixes}
    faces = []
    for term, term_sum in zip(terms, sums, strict=True):
        die = ONE_DIE.fullmatch(term)
        if not die or die["suffix"] not in role_by_suffix or not term_sum.isdecimal():
            continue
        sides = int(die["sides"])
        face = int(term_sum[:9])
        if 1 <= face <= sides:
            role = leading_roles.pop(0) if leading_roles else role_by_suffix[die["suffix"]]
            faces.append(Face(role, sides, face))
    return tuple(faces)


def _terms(text: str) -> list[str]:
    """Split a formula or its sums into terms. A bracket has one sum, so it is one term."""
    text = LABEL.sub("", text[: limits.TEXT]).lower()
    while INNERMOST_BRACKET.search(text):
        text = INNERMOST_BRACKET.sub(_bracket_placeholder, text)
    return [term.strip() for term in re.split(r"(?<=\S) +[-+*/] +", text)]


def _bracket_placeholder(bracket: re.Match[str]) -> str:
    """Return a placeholder for a bracket. If it had dice, the placeholder has several dice."""
    return "<2d2>" if has_dice(bracket[0]) else "0"


def _hide_the_gms_rolls(contents: FileContents, party: Collection[str]) -> None:
    """Make a secret of every roll that may be the GM's, since the export does not mark whispers."""
    speakers = {roll.who for roll in contents.rolls}
    hidden = {speaker for speaker in speakers if _may_be_the_gm(speaker, party)}
    for roll in contents.rolls:
        roll.secret = roll.who in hidden
    names = sorted(filter(None, hidden))
    if len(names) > 6:
        names = [*names[:5], f"{len(names) - 5:,} more"]
    sentences = ["This export does not mark whispered or blind rolls."]
    if names:
        sentences.append(
            f"The rolls of {listed(names)} may be the GM's, so they are secrets; "
            "the rest are public."
        )
    else:
        sentences.append("All are public.")
    sentences.append("Importing it again with --secret hides them all.")
    if names:
        sentences.append("To show them all, undo and add --public.")
    contents.notes.append(" ".join(sentences))


def _may_be_the_gm(speaker: str, party: Collection[str]) -> bool:
    if GM_NAME.fullmatch(fold(speaker)):
        return True
    first_name = speaker.partition(" ")[0]
    return bool(party) and not abbreviation_matches(first_name, party)
