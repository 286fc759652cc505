"""Matches the faces that Roll20 shows for a roll with the dice in the roll's formula.

Roll20 shows the working of 2d6+1d20+3 as "(2+5)+(11)+3", with a group in brackets for each term of
dice.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.core import limits
from ledger.importers.chat_logs import LABEL, DiceTerm, dice_terms
from ledger.importers.model import DROPPED
from ledger.mechanics.imported import Face

REROLL = re.compile(r"r(?P<once>o?)(?P<comparison>[<>=]?)(?P<number>\d{0,5})")
# "sd" means "sort descending", and drops nothing.
KEEP_OR_DROP = re.compile(r"(?<!s)(?P<action>[kd])(?P<end>[hl]?)(?P<number>\d{0,4})")
# A plain number in brackets, other than a number of dice as in (2)d6.
BRACKETED_NUMBER = re.compile(r"\((\d{1,9})\)(?!d)")
MAX_DIGITS = 9


class ShownFace(NamedTuple):
    face: int
    dropped: bool = False  # the archive marks dropped dice, but plain text does not


Group = list[ShownFace]


class UnreadableFaces(Exception):
    """The faces of a roll cannot be kept. The message says why, for the report of the import."""


def parse_groups(working: str) -> list[Group]:
    """Return the numbers in each pair of brackets in the text of a roll's working."""
    groups = []
    for text in re.findall(r"\(([^()]*)\)", LABEL.sub("", working)):
        groups.append([ShownFace(int(digits[:MAX_DIGITS])) for digits in re.findall(r"\d+", text)])
    return groups


def match_faces(formula: str, groups: Sequence[Group]) -> tuple[Face, ...]:
    """Return the faces in the groups, each with the size of its die, or raise `UnreadableFaces`."""
    terms = dice_terms(formula)
    groups = list(groups)
    if any(term.size == "f" for term in terms):
        raise UnreadableFaces("Fate dice have no numbered faces")
    if any("!!" in term.modifiers or "!p" in term.modifiers for term in terms):
        raise UnreadableFaces("Roll20 does not show the faces of dice that explode with !! or !p")
    if len(groups) != len(terms):
        # A term such as 0d6 may have no group, or a group with nothing in it but 0.
        terms = [term for term in terms if term.is_rolled]
        groups = [group for group in groups if any(shown.face for shown in group)]
    # The working also repeats each plain number that the formula has in brackets.
    for number in reversed(BRACKETED_NUMBER.findall(formula)):
        if len(groups) > len(terms) and groups[-1] == [ShownFace(int(number))]:
            groups.pop()

    faces: list[Face] = []
    for term, group in zip(terms, groups, strict=False):
        if term.is_rolled:
            faces += _faces_of_term(term, group)
    all_fit = all(1 <= die.face <= die.sides <= limits.SIDES for die in faces)
    if len(groups) != len(terms) or not faces or not all_fit:
        raise UnreadableFaces("its faces do not fit its dice")
    return tuple(faces)


def _faces_of_term(term: DiceTerm, group: Group) -> list[Face]:
    sides = 100 if term.size == "%" else int(term.size)
    faces = [shown.face for shown in group]
    dropped = {index for index, shown in enumerate(group) if shown.dropped}
    if not dropped:
        # Nothing is marked, so work out from the modifiers which dice did not count.
        rerolled = _rerolled_indexes(term, faces)
        dropped = rerolled | _unkept_indexes(term, faces, rerolled)
    return [
        Face(DROPPED if index in dropped else "", sides, face) for index, face in enumerate(faces)
    ]


def _rerolled_indexes(term: DiceTerm, faces: list[int]) -> set[int]:
    """Return the indexes of the faces that were rerolled. A reroll follows the face it replaces."""
    rerolled: set[int] = set()
    if len(faces) <= term.dice:
        return rerolled
    rules = REROLL.findall(term.modifiers)
    for index, face in enumerate(faces[:-1]):
        is_a_reroll = index - 1 in rerolled
        for once, comparison, number in rules:
            if _meets(face, comparison, int(number or 1)) and not (once and is_a_reroll):
                rerolled.add(index)
    return rerolled


def _meets(face: int, comparison: str, number: int) -> bool:
    """Return whether a face meets a condition. In Roll20, < and > include the number itself."""
    if comparison == "<":
        return face <= number
    if comparison == ">":
        return face >= number
    return face == number


def _unkept_indexes(term: DiceTerm, faces: list[int], rerolled: set[int]) -> set[int]:
    """Return the indexes of the faces that a modifier such as kh1 or dl1 leaves out."""
    modifier = KEEP_OR_DROP.search(term.modifiers)
    if modifier is None:
        return set()
    keeps = modifier["action"] == "k"
    number = int(modifier["number"] or 1)
    # A plain k keeps the highest dice, and a plain d drops the lowest.
    highest_first = modifier["end"] == "h" or (keeps and not modifier["end"])
    candidates = [index for index in range(len(faces)) if index not in rerolled]
    ranked = sorted(candidates, key=faces.__getitem__, reverse=highest_first)
    return set(ranked[number:] if keeps else ranked[:number])
