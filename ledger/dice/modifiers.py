"""Reads one term of a roll, such as 4d6ro1dl1. What dice bots disagree on is refused."""

import re
from typing import NoReturn

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.terms import MOST_AGAIN, PLAIN, Modifiers, Term

EXAMPLES = "Write dice as in 2d6+3, 4d6kh3, 4d6dl1, d6!, 2d6ro1, 4dF or (1d8+2)*2."

DIE = r"(?P<count>\d*)d(?P<sides>\d+|%|f(?![a-z]{3}))"
MODIFIER = (
    r"(?:\s+(?=(?:k[hl]?|d[hl])\d))?"
    r"(?P<name>k[hl]?|[dp][hl]|d(?=\d)|r[or]?|!!?|x|e(?=[\d<>=]|\b)|min?|max?)"
    r"(?P<test>[<>]=?|=)?(?P<number>\d*)"
)
STAGES = {"r": 0, "!": 1, "x": 1, "e": 1, "m": 2, "k": 3, "d": 3, "p": 3}


def read_term(source: str, at: int) -> tuple[Term, int] | None:
    """The dice that start here, and where they end."""
    if (die := re.compile(DIE).match(source, at)) is None:
        return None
    reader, at = _Reader(die), die.end()
    while (found := re.compile(MODIFIER).match(source, at)) and not reader.multiplies(found):
        reader.take(found)
        at = found.end()
    return reader.finished(), at


def expected_dice(term: Term) -> float:
    """About how many dice it rolls, with those that go again."""
    twists, count = term.twists, float(term.dice)
    if twists.rerolls:
        share = len(twists.rerolls) / term.sides
        count *= 1 + share if twists.once else min(MOST_AGAIN, 1 / (1 - share))
    if twists.explodes:
        faces = term.faces
        count *= min(MOST_AGAIN, len(faces) / len(set(faces) - twists.explodes))
    return count


class _Reader:
    def __init__(self, die: re.Match[str]) -> None:
        self._text, self._stage = die[0], 0
        count, named = int(die["count"] or 1), {"%": 100, "00": 100, "f": 3}
        sides = named.get(die["sides"]) or int(die["sides"])
        if not 1 <= sides <= limits.SIDES:
            self._impossible(f"a die has 1 to {limits.SIDES:,} sides")
        if not count:
            self._impossible("it rolls zero dice")
        self._term = Term(1, count, sides, count, False, True, Modifiers(fate=die["sides"] == "f"))

    def multiplies(self, found: re.Match[str]) -> bool:
        """As treasure is printed: 2d6x10. A d6 has no 10 to explode on."""
        bare = found["name"] == "x" and not found["test"]
        if bare and not found["number"]:
            return bool(re.compile(r"\s*[\d(]").match(found.string, found.end()))
        return bare and int(found["number"]) > self._term.sides

    def take(self, found: re.Match[str]) -> None:
        name, test, number = found["name"], found["test"] or "", found["number"]
        before, stage = self._text, STAGES[name[0]]
        self._text += found[0].strip()
        if stage < self._stage or stage == self._stage == STAGES["k"]:
            raise Refusal(
                f"dice bots take the parts of {shortened(self._text)} in different orders.",
                "Write rerolls, explosions, a minimum and then one keep or drop: 4d6ro1!kh3.",
            )
        self._stage = stage
        if stage < STAGES["k"] and self._term.twists.fate:
            self._impossible("Fate dice can only be kept or dropped")
        if (test and not number) or (stage >= STAGES["m"] and test):
            self._impossible("it needs a plain number at its end")
        if stage <= STAGES["!"]:
            self._require_clear(before, name, test, number)
            self._again(name, test, number)
        elif stage == STAGES["m"]:
            self._limit(name, number)
        else:
            self._keep(name, int(number or 1))

    def finished(self) -> Term:
        term = self._term
        if term.twists != PLAIN and not set(term.faces) - term.twists.explodes:
            self._impossible("every face would be rolled again, so it would never end")
        return term

    def _require_clear(self, before: str, name: str, test: str, number: str) -> None:
        if test in ("<", ">"):
            other = int(number) + (1 if test == ">" else -1)
            start = before + {"r": "ro", "e": "!"}.get(name, name) + test
            self._unclear(
                f"{start}={number} to count the {number} in", f"{start}={other} to leave it out"
            )
        if name == "r":
            faces = test + (number or "1")
            self._unclear(
                f"{before}ro{faces} to reroll once", f"{before}rr{faces} to go on rerolling"
            )
        if name == "e":
            self._unclear(f"{before}!{test}{number} to explode again and again")
        if name == "x" and number and not test:
            self._unclear(f"{before}*{number} to multiply", f"{before}!{number} to explode")

    def _again(self, name: str, test: str, number: str) -> None:
        twists, sides, rerolls = self._term.twists, self._term.sides, name[0] == "r"
        face = int(number) if number else 1 if rerolls else sides
        first, last = 1 if test == "<=" else face, sides if test == ">=" else face
        if not (faces := frozenset(range(max(1, first), min(last, sides) + 1))):
            self._impossible(f"a d{sides} has no such face")
        if rerolls:
            mixed = twists.rerolls and twists.once != (name == "ro")
            twists = twists._replace(rerolls=twists.rerolls | faces, once=name == "ro")
        else:
            mixed = twists.explodes and twists.compounds != (name == "!!")
            twists = twists._replace(explodes=twists.explodes | faces, compounds=name == "!!")
        if mixed:
            self._impossible("its dice can go again in only one way")
        self._term = self._term._replace(twists=twists)

    def _limit(self, name: str, number: str) -> None:
        twists, sides = self._term.twists, self._term.sides
        face = int(number or 0)
        twists = twists._replace(floor=face) if name[1] == "i" else twists._replace(ceiling=face)
        if not face or not (twists.floor or 1) <= (twists.ceiling or sides) <= sides:
            self._impossible(f"a minimum or a maximum is one of its faces, 1 to {sides}")
        self._term = self._term._replace(twists=twists)

    def _keep(self, name: str, number: int) -> None:
        drops = name[0] != "k"
        keep = self._term.dice - number if drops else number
        if not 1 <= keep <= self._term.dice:
            self._impossible("it must keep from one die to all it rolls")
        lowest = name[1:] == ("h" if drops else "l")
        self._term = self._term._replace(keep=keep, lowest=lowest, drops=drops)

    def _impossible(self, why: str) -> NoReturn:
        raise Refusal(f"{shortened(self._text)} is impossible: {why}.", EXAMPLES)

    def _unclear(self, *ways: str) -> NoReturn:
        raise Refusal(
            f"dice bots disagree on what {shortened(self._text)} means.",
            f"Write {', or '.join(ways)}.",
        )
