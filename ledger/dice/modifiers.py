"""Parses one term of a dice expression with its modifiers, such as 4d6ro1dl1.

A spelling that means different things to different dice bots is refused, with the clear spellings
of each meaning as the hint.
"""

import re
from typing import NoReturn

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.sources import FATE_SIDES
from ledger.dice.terms import MAX_REPEATS, NO_MODIFIERS, Modifiers, Term

EXAMPLES = "Write dice as in 2d6+3, 4d6kh3, 4d6dl1, d6!, 2d6ro1, 4dF or (1d8+2)*2."

# These patterns are compiled on first use, because most commands parse no dice.
DIE = r"(?P<count>\d*)d(?P<sides>\d+|%|f(?![a-z]{3}))"
MODIFIER = (
    r"(?:\s+(?=(?:k[hl]?|d[hl])\d))?"  # only a keep or a drop may come after a space
    r"(?P<name>"
    r"k[hl]?|[dp][hl]|d(?=\d)"  # keep or drop
    r"|r[or]?"  # reroll
    r"|!!?|x|e(?=[\d<>=]|\b)"  # explode
    r"|min?|max?"  # minimum or maximum
    r")"
    r"(?P<comparison>[<>]=?|=)?(?P<number>\d*)"
)
NAMED_SIDES = {"%": 100, "00": 100, "f": FATE_SIDES}

# The stages of a roll, in the order in which their modifiers must be written.
REROLL, EXPLODE, LIMIT, KEEP = range(4)
STAGE_BY_FIRST_CHARACTER = {
    "r": REROLL,
    "!": EXPLODE,
    "x": EXPLODE,
    "e": EXPLODE,
    "m": LIMIT,
    "k": KEEP,
    "d": KEEP,
    "p": KEEP,
}


def parse_term(text: str, position: int) -> tuple[Term, int] | None:
    """Return the term that starts at `position` and where it ends, or None if none starts there."""
    die = re.compile(DIE).match(text, position)
    if die is None:
        return None
    builder = _TermBuilder(die)
    position = die.end()
    while modifier := re.compile(MODIFIER).match(text, position):
        if builder.is_multiplication(modifier):
            break
        builder.add(modifier)
        position = modifier.end()
    return builder.finish(), position


def expected_dice(term: Term) -> float:
    """Estimate how many dice a term rolls, including its rerolls and explosions."""
    modifiers = term.modifiers
    count = float(term.dice)
    if modifiers.rerolls:
        reroll_chance = len(modifiers.rerolls) / term.sides
        if modifiers.rerolls_once:
            count *= 1 + reroll_chance
        else:
            count *= min(MAX_REPEATS, 1 / (1 - reroll_chance))
    if modifiers.explodes:
        faces = term.final_faces
        count *= min(MAX_REPEATS, len(faces) / len(set(faces) - modifiers.explodes))
    return count


class _TermBuilder:
    """Builds a term from its dice, adding and validating one modifier at a time."""

    def __init__(self, die: re.Match[str]) -> None:
        self._text = die[0]  # the term so far, to quote in a refusal
        self._stage = REROLL
        count = int(die["count"] or 1)
        sides = NAMED_SIDES.get(die["sides"]) or int(die["sides"])
        if not 1 <= sides <= limits.SIDES:
            self._refuse_as_impossible(f"a die has 1 to {limits.SIDES:,} sides")
        if not count:
            self._refuse_as_impossible("it rolls zero dice")
        self._term = Term(
            sign=1,
            dice=count,
            sides=sides,
            keep=count,
            keeps_lowest=False,
            drops=True,  # "drop none", so that dice added by explosions are kept too
            modifiers=Modifiers(fate=die["sides"] == "f"),
        )

    def is_multiplication(self, modifier: re.Match[str]) -> bool:
        """Return whether an "x" means "times" rather than "explode".

        Treasure is often printed as 2d6x10, which is clear because a d6 has no 10 to explode on.
        """
        if modifier["name"] != "x" or modifier["comparison"]:
            return False
        if modifier["number"]:
            return int(modifier["number"]) > self._term.sides
        number_or_bracket = re.compile(r"\s*[\d(]")
        return number_or_bracket.match(modifier.string, modifier.end()) is not None

    def add(self, modifier: re.Match[str]) -> None:
        name = modifier["name"]
        comparison = modifier["comparison"] or ""
        number = modifier["number"]
        stage = STAGE_BY_FIRST_CHARACTER[name[0]]
        text_before = self._text
        self._text += modifier[0].strip()

        is_second_keep = stage == self._stage == KEEP
        if stage < self._stage or is_second_keep:
            raise Refusal(
                f"dice bots apply the modifiers in {shortened(self._text)} in different orders.",
                "Write rerolls first, then explosions, then a minimum or maximum, and last one "
                "keep or drop, as in 4d6ro1!kh3.",
            )
        self._stage = stage
        if self._term.modifiers.fate and stage != KEEP:
            self._refuse_as_impossible("Fate dice can only be kept or dropped")
        if comparison and (not number or stage in (LIMIT, KEEP)):
            self._refuse_as_impossible("its last modifier needs a plain number")

        if stage in (REROLL, EXPLODE):
            self._require_unambiguous(text_before, name, comparison, number)
        if stage == REROLL:
            faces = self._matching_faces(comparison, int(number or 1))
            self._add_reroll(faces, once=name == "ro")
        elif stage == EXPLODE:
            faces = self._matching_faces(comparison, int(number or self._term.sides))
            self._add_explosion(faces, compounds=name == "!!")
        elif stage == LIMIT:
            self._add_limit(name, int(number or 0))
        else:
            self._add_keep_or_drop(name, int(number or 1))

    def finish(self) -> Term:
        term = self._term
        if term.modifiers != NO_MODIFIERS and term.modifiers.explodes.issuperset(term.final_faces):
            self._refuse_as_impossible("every face would be rolled again, so it would never end")
        return term

    def _require_unambiguous(
        self, text_before: str, name: str, comparison: str, number: str
    ) -> None:
        """Refuse a reroll or an explosion whose meaning depends on the dice bot."""
        if comparison in ("<", ">"):
            next_number = int(number) + (1 if comparison == ">" else -1)
            clear_name = {"r": "ro", "e": "!"}.get(name, name)
            start = text_before + clear_name + comparison
            self._refuse_as_ambiguous(
                f"{start}={number} to include the {number}",
                f"{start}={next_number} to leave it out",
            )
        if name == "r":
            faces = comparison + (number or "1")
            self._refuse_as_ambiguous(
                f"{text_before}ro{faces} to reroll once",
                f"{text_before}rr{faces} to go on rerolling",
            )
        if name == "e":
            self._refuse_as_ambiguous(
                f"{text_before}!{comparison}{number} to explode again and again"
            )
        if name == "x" and number and not comparison:
            self._refuse_as_ambiguous(
                f"{text_before}*{number} to multiply", f"{text_before}!{number} to explode"
            )

    def _matching_faces(self, comparison: str, number: int) -> frozenset[int]:
        """Return the faces that a condition such as "<=2" or a lone "6" selects."""
        sides = self._term.sides
        first = 1 if comparison == "<=" else max(1, number)
        last = sides if comparison == ">=" else min(number, sides)
        if first > last:
            self._refuse_as_impossible(f"a d{sides} has no such face")
        return frozenset(range(first, last + 1))

    def _add_reroll(self, faces: frozenset[int], *, once: bool) -> None:
        modifiers = self._term.modifiers
        if modifiers.rerolls and modifiers.rerolls_once != once:
            self._refuse_as_impossible("it cannot reroll both once (ro) and repeatedly (rr)")
        modifiers = replace(modifiers, rerolls=modifiers.rerolls | faces, rerolls_once=once)
        self._term = replace(self._term, modifiers=modifiers)

    def _add_explosion(self, faces: frozenset[int], *, compounds: bool) -> None:
        modifiers = self._term.modifiers
        if modifiers.explodes and modifiers.compounds != compounds:
            self._refuse_as_impossible("it cannot explode with both ! and !!")
        modifiers = replace(modifiers, explodes=modifiers.explodes | faces, compounds=compounds)
        self._term = replace(self._term, modifiers=modifiers)

    def _add_limit(self, name: str, face: int) -> None:
        sides = self._term.sides
        if name.startswith("mi"):
            modifiers = replace(self._term.modifiers, minimum=face)
        else:
            modifiers = replace(self._term.modifiers, maximum=face)
        if not face or not (modifiers.minimum or 1) <= (modifiers.maximum or sides) <= sides:
            self._refuse_as_impossible(
                f"a minimum or a maximum must be one of its faces, 1 to {sides}, and the minimum "
                "cannot be above the maximum"
            )
        self._term = replace(self._term, modifiers=modifiers)

    def _add_keep_or_drop(self, name: str, number: int) -> None:
        drops = not name.startswith("k")
        keep = self._term.dice - number if drops else number
        if not 1 <= keep <= self._term.dice:
            self._refuse_as_impossible("it must keep at least one die, and no more than it rolls")
        keeps_lowest = name in ("kl", "dh", "ph")
        self._term = replace(self._term, keep=keep, keeps_lowest=keeps_lowest, drops=drops)

    def _refuse_as_impossible(self, reason: str) -> NoReturn:
        raise Refusal(f"{shortened(self._text)} is impossible: {reason}.", EXAMPLES)

    def _refuse_as_ambiguous(self, *clear_spellings: str) -> NoReturn:
        raise Refusal(
            f"dice bots disagree on what {shortened(self._text)} means.",
            f"Write {', or '.join(clear_spellings)}.",
        )
