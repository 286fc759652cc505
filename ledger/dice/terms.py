"""One term of a dice expression, such as 4d6kh3 or 2d6ro1, and how it is rolled."""

from typing import NamedTuple

from msgspec import Struct

from ledger.core.text import signed
from ledger.dice.sources import FATE_OFFSET, Dice

# The limit on one die's explosions, and on its rerolls. After this many rerolls, a face is picked
# directly from `final_faces`.
MAX_REPEATS = 20


class Result(NamedTuple):
    total: int
    working: str  # how the total was reached, such as "4 + 5 + 3", or "" for a plain number


class Modifiers(Struct, frozen=True):
    """What happens to each die, in this order, before any die is dropped."""

    fate: bool = False  # the die's three faces count as -1, 0 and 1
    rerolls: frozenset[int] = frozenset()  # the faces that are rerolled
    rerolls_once: bool = False  # the second face stands, whatever it is
    explodes: frozenset[int] = frozenset()  # the faces that explode, that is, add another die
    compounds: bool = False  # an explosion adds to its die, rather than being a die of its own
    minimum: int | None = None  # a lower face counts as this one
    maximum: int | None = None  # a higher face counts as this one


NO_MODIFIERS = Modifiers()


class Term(Struct, frozen=True):
    """Dice of one size that are rolled together."""

    sign: int  # 1 if the term is added, and -1 if it is subtracted
    dice: int
    sides: int
    keep: int  # how many of the dice count
    keeps_lowest: bool
    # The term says how many dice to drop (dl1), rather than how many to keep (kh3). Each
    # explosion then adds one to the number of dice that are kept.
    drops: bool = False
    modifiers: Modifiers = NO_MODIFIERS

    @property
    def final_faces(self) -> list[int]:
        """The faces that a die can show when its rerolls are over."""
        excluded = () if self.modifiers.rerolls_once else self.modifiers.rerolls
        return [face for face in range(1, self.sides + 1) if face not in excluded]

    @property
    def maximum(self) -> int:
        """The highest total, ignoring explosions and `sign`."""
        highest_face = self.final_faces[-1] if self.modifiers.rerolls else self.sides
        return self.keep * self.value(highest_face)

    @property
    def bounds(self) -> tuple[int, int]:
        """A lower and an upper bound on the total, ignoring `sign`."""
        lowest_face = self.final_faces[0] if self.modifiers.rerolls else 1
        highest = self.maximum
        if self.modifiers.explodes:
            highest *= 1 + MAX_REPEATS
        return self.keep * self.value(lowest_face), highest

    def value(self, face: int) -> int:
        """Return the number that a face counts as."""
        modifiers = self.modifiers
        if modifiers.fate:
            return face - FATE_OFFSET
        return min(max(face, modifiers.minimum or face), modifiers.maximum or self.sides)

    def roll(self, dice: Dice, role: str) -> Result:
        """Roll in the order that people do: all of the dice, then rerolls, then explosions."""
        modifiers = self.modifiers
        rerolled: list[int] = []
        # A chain is the face of one die, followed by the faces that its explosions added.
        chains = [[face] for face in self._roll_faces(dice, role, self.dice, rerolled)]
        if modifiers.explodes:
            self._explode(chains, dice, role, rerolled)
            if not modifiers.compounds:
                chains = [[face] for chain in chains for face in chain]

        values = [sum(map(self.value, chain)) for chain in chains]
        best_first = sorted(
            range(len(chains)), key=values.__getitem__, reverse=not self.keeps_lowest
        )
        keep = self.keep
        if self.drops:
            keep += len(chains) - self.dice

        total = 0
        working = ""
        for index in sorted(best_first[:keep]):
            total += values[index]
            for face in chains[index]:
                working += signed(self.sign * self.value(face)) or " + 0"
                if face in modifiers.explodes:
                    working += "!"

        working += _remark("rerolled", rerolled)
        if modifiers.minimum or modifiers.maximum:
            faces = [face for chain in chains for face in chain]
            working += _remark("raised", [face for face in faces if self.value(face) > face])
            working += _remark("lowered", [face for face in faces if self.value(face) < face])
        working += _remark("dropped", [values[index] for index in best_first[keep:]])
        return Result(self.sign * total, working)

    def _explode(self, chains: list[list[int]], dice: Dice, role: str, rerolled: list[int]) -> None:
        """Add a face to each chain that ends in an exploding face, until none does."""
        for _ in range(MAX_REPEATS):
            exploding = [chain for chain in chains if chain[-1] in self.modifiers.explodes]
            if not exploding:
                return
            faces = self._roll_faces(dice, role, len(exploding), rerolled, "a die exploded")
            for chain, face in zip(exploding, faces, strict=True):
                chain.append(face)

    def _roll_faces(
        self, dice: Dice, role: str, count: int, rerolled: list[int], reason: str = ""
    ) -> list[int]:
        """Roll `count` dice and their rerolls. Each face that is replaced goes in `rerolled`."""
        modifiers = self.modifiers
        if modifiers.fate:
            return [dice.fate(role) for _ in range(count)]
        faces = [self._roll_face(dice, role, reason) for _ in range(count)]
        if not modifiers.rerolls:
            return faces
        for attempt in range(1 if modifiers.rerolls_once else MAX_REPEATS + 1):
            for index, face in enumerate(faces):
                if face not in modifiers.rerolls:
                    continue
                rerolled.append(face)
                if attempt < MAX_REPEATS:
                    faces[index] = self._roll_face(dice, role, f"a {face} is rerolled")
                else:
                    # Picking among the final faces gives the same chances as rerolling for ever.
                    final_faces = self.final_faces
                    faces[index] = final_faces[dice.roll(role, len(final_faces)) - 1]
        return faces

    def _roll_face(self, dice: Dice, role: str, reason: str) -> int:
        if reason:
            dice.because(reason)
        face = dice.roll(role, self.sides)
        if dice.gave_placeholder and self.modifiers != NO_MODIFIERS:
            # A placeholder face must not trigger a reroll or an explosion.
            return self._uneventful_face()
        return face

    def _uneventful_face(self) -> int:
        """Return the lowest face that is not rerolled and does not explode, or 1 if none is."""
        eventful = self.modifiers.rerolls | self.modifiers.explodes
        return next((face for face in range(1, self.sides + 1) if face not in eventful), 1)


def _remark(what_happened: str, numbers: list[int]) -> str:
    """Return text such as " (dropped 1, 2)", or "" if there are no numbers."""
    if not numbers:
        return ""
    return f" ({what_happened} {', '.join(map(str, numbers))})"
