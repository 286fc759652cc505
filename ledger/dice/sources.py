"""Where a rule's dice come from. A rule only ever calls `roll`."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.entry import Die
from ledger.core.refusals import Refusal
from ledger.core.text import counted, listed, shortened

# A card is recorded as a die with one side for each card left in the deck.
CARD = "card"
# A Fate die is recorded as a d3, whose faces stand for minus, blank and plus.
FATE = "Fate"
# The top face of these is printed as 0 or 00.
ZEROED = (10, 100)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
# Combines what the earlier dice came to with the next die's face.
Join = Callable[[Any, int], Hashable]


class NeverRolled(Refusal):
    """A step that is decided again wants a die that it did not have."""


class Dice:
    # Whether there are faces already, as against dice that would only now be rolled.
    given = False
    # Whether the last face was made up, to let a rule go on.
    stands_in = False
    _reason = ""

    def __init__(self) -> None:
        self.rolled: list[Die] = []

    def roll(self, role: str, sides: int) -> int:
        die = self._next(role, sides)
        self.rolled.append(die)
        self._reason = ""
        return die.face

    def fate(self, role: str) -> int:
        return self.roll(role or FATE, 3)

    def roll_together(self, dice: Sequence[tuple[str, int]], join: Join) -> list[int]:
        """Roll these roles and sizes, where only `reduce(join, faces)` decides what follows.

        Odds try one set of faces for each value of that, rather than every set.
        """
        return [self.roll(role, sides) for role, sides in dice]

    def pick(self, role: str, kinds: Sequence[Hashable]) -> int:
        """Roll for the index of one of these things. Odds try only one thing of each kind."""
        return self.roll(role, len(kinds)) - 1

    def because(self, reason: str) -> None:
        """Say why the next die is rolled, as in "Mira is Vulnerable". Only refusals use it."""
        self._reason = reason

    def lacks(self, role: str, sides: int) -> bool:
        """Whether a rule that can do without this die has to."""
        return False

    def report(self, role: str, sides: int, face: int) -> None:
        """Record a die that was rolled elsewhere, as a file reports it."""
        if not 1 <= face <= sides:
            raise _impossible(role, sides, face)
        self.rolled.append(Die(role, sides, face, "imported"))

    @property
    def any_sealed(self) -> bool:
        """Whether the ledger has rolled. From then on a refusal would let someone peek."""
        return any(die.origin == "sealed" for die in self.rolled)

    def finish(self) -> None:
        """Called once the rule has all the dice that it wants."""

    def _next(self, role: str, sides: int) -> Die:
        raise NotImplementedError


class Typed(Dice):
    """The faces of real dice, in the order that the rule asks for them."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self._faces, self.given = list(faces), True
        self._reasons: dict[int, str] = {}

    def fate(self, role: str) -> int:
        if (index := len(self.rolled)) < len(self._faces):
            if (face := self._faces[index]) not in (-1, 0, 1):
                raise Refusal(f"a Fate die cannot show {face!r}.", "Give +, 0 or - for each.")
            self._faces[index] += 2
        return super().fate(role)

    def _next(self, role: str, sides: int) -> Die:
        if role == CARD:
            raise Refusal("cards are not dice.", "Name real cards, or let the ledger deal.")
        # Past the end, let the rule go on, so that the refusal can list every die it wants.
        index = len(self.rolled)
        if self._reason:
            self._reasons[index] = self._reason
        self.stands_in = index >= len(self._faces)
        face = 1 if self.stands_in else self._faces[index]
        if type(face) is int and face == 0 and sides in ZEROED:
            face = sides
        if type(face) is not int or not 1 <= face <= sides:
            raise _impossible(role, sides, face)
        return Die(role, sides, face, "typed")

    def finish(self) -> None:
        wanted = [die for die in self.rolled if die.origin == "typed"]
        if len(wanted) == len(self._faces):
            return
        if not wanted:
            raise Refusal("this rolls no dice, but faces were given.", "Leave out the faces.")
        raise Refusal(
            f"this takes {counted(len(wanted), 'die', 'dice')} ({describe(wanted)}), "
            f"but got {counted(len(self._faces), 'face')}"
            + "".join(map(self._explained, self._reasons))
            + ".",
            "Give one face for each, in that order, or give none and the ledger rolls.",
        )

    def _explained(self, index: int) -> str:
        die = self.rolled[index]
        alike = [at for at, other in enumerate(self.rolled) if other.sides == die.sides]
        place = alike.index(index)
        if len(alike) == 1:
            which = "the"
        else:
            which = f"the {ORDINALS[place]}" if place < len(ORDINALS) else "one"
        return f"; {which} d{die.sides} is because {self._reasons[index]}"


class Recorded(Dice):
    """Dice that were rolled before, for deciding a step again."""

    def __init__(self, pool: Iterable[Die]) -> None:
        self.rolled, self._pool = [], list(pool)
        self.given = bool(self._pool)

    def _next(self, role: str, sides: int) -> Die:
        for at, die in enumerate(self._pool):
            if die.role == role and die.sides == sides:
                return self._pool.pop(at)
        # A die keeps its face if its role changes, as from advantage to disadvantage.
        for at, die in enumerate(self._pool):
            if die.sides == sides and CARD not in (role, die.role):
                return replace(self._pool.pop(at), role=role)
        why = f", because {self._reason}" if self._reason else ""
        raise NeverRolled(
            f"it needs {_name(role, sides, 'a ')} that was never rolled{why}.",
            "Give the corrected command its cards."
            if role == CARD
            else "Give the corrected command all of its faces.",
        )


class Scant(Recorded):
    """Recorded dice that are too few. A die that the rule can spare takes no other's place."""

    def lacks(self, role: str, sides: int) -> bool:
        return not any(die.role == role and die.sides == sides for die in self._pool)


class StandIn(Dice):
    """Takes the place of sealed dice in a trial run, which must not show them."""

    stands_in = True

    def _next(self, role: str, sides: int) -> Die:
        return Die(role, sides, 1, "sealed")


def parse_faces(text: str) -> tuple[int, ...]:
    """Faces as people type them: `9,4`, `9, 4` or `9 4`, and for Fate dice `+,0,-,+` or `+0-+`."""
    words = re.split(r"[\s,;/]+", text.strip(" ,;"))
    signs = "".join(words)
    if len(signs) > 1 and re.fullmatch("0*[+-][0+-]*", signs):
        words = [{"+": "1", "-": "-1"}.get(sign, sign) for sign in signs]
    if len(words) > limits.DICE or not all(re.fullmatch(r"[+-]?\d{1,9}", word) for word in words):
        raise Refusal(
            f"{shortened(text)!r} is not a list of up to {limits.DICE:,} faces.",
            "Give whole numbers, as in 9,4.",
        )
    return tuple(map(int, words))


def were_typed(faces: Sequence[int], dice: Iterable[Die]) -> bool:
    """Whether typing these faces gives the typed ones among these dice."""
    typed = [die for die in dice if die.origin == "typed"]
    return len(faces) == len(typed) and all(
        die.face == (face + 2 if die.role == FATE else face or die.sides * (die.sides in ZEROED))
        for face, die in zip(faces, typed, strict=True)
    )


def describe(dice: Sequence[Die]) -> str:
    if any(die.role == CARD for die in dice):
        return "cards"
    names = [_name(die.role, die.sides) for die in dice[:8]]
    return listed([*names, "more"] if len(dice) > len(names) else names)


def _name(role: str, sides: int, article: str = "") -> str:
    if role == CARD:
        return f"{article}card"
    return f"{article}d{sides} for {role}" if role else f"{article}d{sides}"


def _impossible(role: str, sides: int, face: object) -> Refusal:
    return Refusal(
        f"{_name(role, sides, 'the ')} cannot show {face!r}.", f"Its faces run from 1 to {sides}."
    )
