"""The sources of a rule's dice: faces that were typed in, dice from the log, and placeholders.

A rule is handed a `Dice`, and works in the same way whichever source that is. The dice that the
ledger rolls for itself are in `sealed`. A *step* is a stored command with its dice and events. It
is *decided again* when its rule is rerun on the recorded dice, as after a correction.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.entry import Die
from ledger.core.refusals import Refusal
from ledger.core.text import counted, listed, shortened

# The role of a card. A card is recorded as a die with one side for each card left in the deck.
CARD = "card"
# The role of a Fate die. It is recorded as a d3, whose faces 1, 2 and 3 stand for -1, 0 and 1.
FATE = "Fate"
FATE_SIDES = 3
FATE_OFFSET = 2
# The sizes of dice whose highest face is printed as 0 or 00.
SIZES_WITH_A_ZERO = (10, 100)

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MAX_DICE_DESCRIBED = 8

# A function that combines the value of the dice so far with the face of the next die.
Join = Callable[[Any, int], Hashable]


class NeverRolled(Refusal):
    """A step that is being decided again needs a die that it did not roll the first time."""


class Dice:
    """The base class of every source of dice. A subclass implements `_next`.

    A die's role says what it is for, such as "Hope", and may be empty. `rolled` lists the dice
    that have been handed out.
    """

    # Whether the faces existed before the rule ran, because they were typed in or recorded.
    given = False
    # Whether the latest face was a placeholder, which was made up to let the rule continue.
    gave_placeholder = False
    _reason = ""

    def __init__(self) -> None:
        self.rolled: list[Die] = []

    def roll(self, role: str, sides: int) -> int:
        """Roll one die, and return its face."""
        die = self._next(role, sides)
        self.rolled.append(die)
        self._reason = ""
        return die.face

    def fate(self, role: str) -> int:
        """Roll one Fate die, and return its face as a d3's."""
        return self.roll(role or FATE, FATE_SIDES)

    def roll_together(self, dice: Sequence[tuple[str, int]], join: Join) -> list[int]:
        """Roll a die for each (role, sides), and return the faces.

        The rule promises that what happens next depends only on `reduce(join, faces)`. Counting
        the odds can then try one set of faces for each such value, rather than every set.
        """
        return [self.roll(role, sides) for role, sides in dice]

    def pick(self, role: str, kinds: Sequence[Hashable]) -> int:
        """Roll for an index into `kinds`. Counting the odds tries equal items only once."""
        return self.roll(role, len(kinds)) - 1

    def because(self, reason: str) -> None:
        """Say why the next die is rolled, as in "Mira is Vulnerable". Only refusals show this."""
        self._reason = reason

    def lacks(self, role: str, sides: int) -> bool:
        """Return whether an optional die is unavailable, so that the rule must do without it."""
        return False

    def report(self, role: str, sides: int, face: int) -> None:
        """Record a die that was rolled elsewhere and imported from a file."""
        if not 1 <= face <= sides:
            raise _impossible_face(role, sides, face)
        self.rolled.append(Die(role, sides, face, "imported"))

    @property
    def any_sealed(self) -> bool:
        """Whether the ledger has rolled a die. A refusal after that could give its face away."""
        return any(die.origin == "sealed" for die in self.rolled)

    def finish(self) -> None:
        """Run any final check. This is called when the rule has all of the dice that it needs."""

    def _next(self, role: str, sides: int) -> Die:
        raise NotImplementedError


class Typed(Dice):
    """The faces of real dice, typed in the order in which the rule asks for them."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self.given = True
        self._faces = list(faces)
        self._reasons: dict[int, str] = {}  # index in `rolled` -> why that die is needed

    def fate(self, role: str) -> int:
        index = len(self.rolled)
        if index < len(self._faces):
            face = self._faces[index]
            if face not in (-1, 0, 1):
                raise Refusal(f"a Fate die cannot show {face!r}.", "Give +, 0 or - for each die.")
            self._faces[index] += FATE_OFFSET
        return super().fate(role)

    def _next(self, role: str, sides: int) -> Die:
        if role == CARD:
            raise Refusal(
                "this deals cards, so it cannot use the faces of dice.",
                "Name the real cards that were dealt, or let the ledger deal.",
            )
        index = len(self.rolled)
        if self._reason:
            self._reasons[index] = self._reason
        # If too few faces were typed, the rule continues on placeholders, so that `finish` can
        # list every die that it needs.
        self.gave_placeholder = index >= len(self._faces)
        face = 1 if self.gave_placeholder else self._faces[index]
        # A Python caller can pass anything, and isinstance would accept a bool.
        if type(face) is not int:
            raise _impossible_face(role, sides, face)
        if face == 0 and sides in SIZES_WITH_A_ZERO:
            face = sides
        if not 1 <= face <= sides:
            raise _impossible_face(role, sides, face)
        return Die(role, sides, face, "typed")

    def finish(self) -> None:
        """Refuse if the rule asked for more dice, or for fewer, than were typed."""
        needed = [die for die in self.rolled if die.origin == "typed"]
        if len(needed) == len(self._faces):
            return
        if not needed:
            raise Refusal("this rolls no dice, but faces were given.", "Leave out the faces.")
        reasons = "".join(f"; {self._explain_die(index)}" for index in self._reasons)
        raise Refusal(
            f"this takes {counted(len(needed), 'die', 'dice')} ({describe(needed)}), "
            f"but got {counted(len(self._faces), 'face')}{reasons}.",
            "Give one face for each die, in that order, or give none to have the ledger roll.",
        )

    def _explain_die(self, index: int) -> str:
        """Say why a die is needed, as in "the second d6 is because a die exploded"."""
        sides = self.rolled[index].sides
        same_size = [position for position, die in enumerate(self.rolled) if die.sides == sides]
        place = same_size.index(index)
        if len(same_size) == 1:
            which = "the"
        elif place < len(ORDINALS):
            which = f"the {ORDINALS[place]}"
        else:
            which = "one"
        return f"{which} d{sides} is because {self._reasons[index]}"


class Recorded(Dice):
    """Hands out dice that were rolled earlier, so that a step can be decided again."""

    def __init__(self, pool: Iterable[Die]) -> None:
        self.rolled = []
        self._unused = list(pool)
        self.given = bool(self._unused)

    def _next(self, role: str, sides: int) -> Die:
        for index, die in enumerate(self._unused):
            if die.role == role and die.sides == sides:
                return self._unused.pop(index)
        # A die keeps its face if its role changes, as from advantage to disadvantage.
        for index, die in enumerate(self._unused):
            if die.sides == sides and CARD not in (role, die.role):
                return replace(self._unused.pop(index), role=role)
        reason = f", because {self._reason}" if self._reason else ""
        missing = "its cards" if role == CARD else "all of its faces"
        raise NeverRolled(
            f"it needs a {_die_name(role, sides)} that was never rolled{reason}.",
            f"Give the corrected command {missing}.",
        )


class RecordedWithoutExtras(Recorded):
    """Recorded dice, for a step that now asks for more dice than it rolled.

    An optional die is left out unless a die with the same role and sides was recorded. So an
    optional die never uses up a recorded die that the rule needs for something else.
    """

    def lacks(self, role: str, sides: int) -> bool:
        return not any(die.role == role and die.sides == sides for die in self._unused)


class Continued(Dice):
    """Hands out a step's recorded dice, each for its own role, and any others from `fresh`."""

    def __init__(self, recorded: Iterable[Die], fresh: Dice) -> None:
        super().__init__()
        self._unused = list(recorded)
        self._fresh = fresh

    def _next(self, role: str, sides: int) -> Die:
        for index, die in enumerate(self._unused):
            if die.role == role and die.sides == sides:
                return self._unused.pop(index)
        return Die(role, sides, self._fresh.roll(role, sides), "sealed")


class PlaceholderDice(Dice):
    """Rolls only 1s. A trial run uses these, so that it cannot reveal the ledger's next roll."""

    gave_placeholder = True

    def _next(self, role: str, sides: int) -> Die:
        return Die(role, sides, 1, "sealed")


def parse_faces(text: str) -> tuple[int, ...]:
    """Parse typed faces: `9,4`, `9, 4` or `9 4`, and for Fate dice `+,0,-,+` or `+0-+`."""
    if re.fullmatch(r"\d{1,9},\d{1,9}", text):  # By far the most common case.
        return tuple(map(int, text.split(",")))
    words = re.split(r"[\s,;/]+", text.strip(" ,;"))
    symbols = "".join(words)
    are_fate_symbols = len(symbols) > 1 and re.fullmatch("0*[+-][0+-]*", symbols)
    if are_fate_symbols:
        words = [{"+": "1", "0": "0", "-": "-1"}[symbol] for symbol in symbols]
    if len(words) > limits.DICE or not all(re.fullmatch(r"[+-]?\d{1,9}", word) for word in words):
        raise Refusal(
            f"{shortened(text)!r} is not a list of up to {limits.DICE:,} faces.",
            "Give whole numbers, as in 9,4.",
        )
    return tuple(map(int, words))


def were_typed(faces: Sequence[int], dice: Iterable[Die]) -> bool:
    """Return whether `faces` are the faces that were typed in for these recorded dice."""
    typed_dice = [die for die in dice if die.origin == "typed"]
    if len(faces) != len(typed_dice):
        return False
    return all(map(_is_typed_as, typed_dice, faces))


def _is_typed_as(die: Die, typed_face: int) -> bool:
    if die.role == FATE:
        return die.face == typed_face + FATE_OFFSET
    if typed_face == 0 and die.sides in SIZES_WITH_A_ZERO:
        return die.face == die.sides
    return die.face == typed_face


def describe(dice: Sequence[Die]) -> str:
    """List dice without their faces, as in "d12 for Hope and d12 for Fear"."""
    if any(die.role == CARD for die in dice):
        return "cards"
    names = [_die_name(die.role, die.sides) for die in dice[:MAX_DICE_DESCRIBED]]
    if len(dice) > MAX_DICE_DESCRIBED:
        names.append("more")
    return listed(names)


def _die_name(role: str, sides: int) -> str:
    if role == CARD:
        return "card"
    return f"d{sides} for {role}" if role else f"d{sides}"


def _impossible_face(role: str, sides: int, face: object) -> Refusal:
    return Refusal(
        f"the {_die_name(role, sides)} cannot show {face!r}.", f"Its faces run from 1 to {sides}."
    )
