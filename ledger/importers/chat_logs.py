"""What the readers of chat logs share: nights from times, and faces from a roll's working."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from ledger.core import limits
from ledger.importers.model import DROPPED, Episode
from ledger.mechanics.imported import Face

# A night that runs past midnight is still one session.
BREAK = timedelta(hours=6)
# Players' clocks differ a little, and summer time ends.
DRIFT = timedelta(hours=1)

LABEL = re.compile(r"\[[^\[\]]*\]")
DICE = re.compile(r"(?<![a-z\d])(\d{0,4})d(\d{1,5}|f(?![a-z]{3})|%)([a-z!<>=\d]*)")
REROLL = re.compile(r"r(o?)([<>=]?)(\d{0,5})")
KEEP = re.compile(r"(?<!s)([kd])([hl]?)(\d{0,4})")


class Nights:
    """Tells each message's session, given the messages in order."""

    def __init__(self) -> None:
        self.night = Episode()
        self._last: datetime | None = None
        self._dated, self._undated = "", 0

    def at(self, when: datetime) -> Episode:
        if not self._dated or self._last is None or not -DRIFT <= when - self._last < BREAK:
            self._dated, self._undated = str(when.date()), 0
            self.night = Episode(self._dated, self._dated)
        self._last = when
        return self.night

    def at_time(self, clock: time) -> Episode:
        """Roll20 leaves the date off its latest messages, so only a jump shows a new night."""
        last = self._last
        when = datetime.combine(last or datetime(2000, 1, 1), clock)
        if last and when < last - DRIFT:
            when += timedelta(days=1)
        if last and when - last >= BREAK:
            self._undated += 1
            title = f"Undated night {self._undated}" + f" after {self._dated}" * bool(self._dated)
            self.night = Episode(title, title)
        self._last = when
        return self.night


class Shown(NamedTuple):
    face: int
    dropped: bool = False


class Unread(Exception):
    """Why a roll's faces cannot be kept."""


def has_dice(formula: str) -> bool:
    return any(_is_rolled(*found[:2]) for found in _dice(formula))


def roll20_faces(formula: str, groups: Sequence[Sequence[Shown]]) -> tuple[Face, ...]:
    """`groups` has the faces in each of the working's brackets, one for each term of dice."""
    dice, groups = _dice(formula), list(groups)
    if any(sides == "f" for _, sides, _ in dice):
        raise Unread("Fate dice have no numbered faces")
    if any("!!" in rest or "!p" in rest for _, _, rest in dice):
        raise Unread("Roll20 shows sums, not faces, for its kind of exploding dice")
    if len(groups) != len(dice):
        dice = [each for each in dice if _is_rolled(*each[:2])]
        groups = [group for group in groups if any(face for face, _ in group)]
    # The working also repeats any plain number that was written in brackets.
    for number in re.findall(r"\((\d{1,9})\)(?!d)", formula)[::-1]:
        if len(groups) > len(dice) and groups[-1] == [Shown(int(number))]:
            groups.pop()
    faces: list[Face] = []
    for (count, size, rest), group in zip(dice, groups, strict=False):
        sides = 100 if size == "%" else int(size)
        if _is_rolled(count, size):
            gone = {at for at, each in enumerate(group) if each.dropped}
            gone = gone or _dropped([face for face, _ in group], int(count or 1), rest)
            faces += (Face(DROPPED * (at in gone), sides, e.face) for at, e in enumerate(group))
    fit = all(1 <= each.face <= each.sides <= limits.SIDES for each in faces)
    if len(groups) != len(dice) or not (fit and faces):
        raise Unread("its faces do not fit its dice")
    return tuple(faces)


def bracketed(working: str) -> list[list[Shown]]:
    groups = re.findall(r"\(([^()]*)\)", LABEL.sub("", working))
    return [[Shown(int(face[:9])) for face in re.findall(r"\d+", group)] for group in groups]


def _dice(formula: str) -> list[tuple[str, str, str]]:
    return DICE.findall(LABEL.sub(" ", formula.lower()))


def _is_rolled(count: str, sides: str) -> bool:
    """Character sheets write 0d0 or 0d6 for a die that is switched off."""
    return int(count or 1) > 0 and sides.strip("0") != ""


def _dropped(faces: list[int], count: int, modifiers: str) -> set[int]:
    """Where the text does not mark them. Roll20's < and > count the number itself in."""
    gone: set[int] = set()
    for at, face in enumerate(faces[:-1] if len(faces) > count else ()):
        for once, test, number in REROLL.findall(modifiers):
            limit = int(number or 1)
            fits = face <= limit if test == "<" else face >= limit if test == ">" else face == limit
            if fits and not (once and at - 1 in gone):
                gone.add(at)
    if found := KEEP.search(modifiers):
        keeps, number = found[1] == "k", int(found[3] or 1)
        highest = found[2] == "h" or (keeps and not found[2])
        left = (at for at in range(len(faces)) if at not in gone)
        ranked = sorted(left, key=faces.__getitem__, reverse=highest)
        gone.update(ranked[number:] if keeps else ranked[:number])
    return gone
