"""Like dice that are rolled together, as in 4d6kh3 or 2d6ro1, and what is done with their faces."""

from typing import NamedTuple

from ledger.core.text import signed
from ledger.dice.sources import Dice

# How often one die may explode, and how often it is rerolled before its face is picked outright.
MOST_AGAIN = 20


class Result(NamedTuple):
    total: int
    working: str  # such as "4 + 5 + 3", or "" for a plain number


class Modifiers(NamedTuple):
    """What happens to each die, in this order, before any is dropped."""

    fate: bool = False  # its three faces count -1, 0 and 1
    rerolls: frozenset[int] = frozenset()
    once: bool = False  # a reroll stands, whatever it shows
    explodes: frozenset[int] = frozenset()
    compounds: bool = False  # an explosion adds to its die, and is no die of its own
    floor: int | None = None
    ceiling: int | None = None


PLAIN = Modifiers()


class Term(NamedTuple):
    sign: int
    dice: int
    sides: int
    keep: int
    lowest: bool
    drops: bool = False  # it names how many to drop, so dice from explosions are kept as well
    twists: Modifiers = PLAIN

    @property
    def faces(self) -> list[int]:
        """Those that a die can come to rest on."""
        gone = () if self.twists.once else self.twists.rerolls
        return [face for face in range(1, self.sides + 1) if face not in gone]

    @property
    def top(self) -> int:
        """The most that its kept dice can count, short of exploding."""
        return self.keep * self.worth(self.faces[-1] if self.twists.rerolls else self.sides)

    @property
    def bounds(self) -> tuple[int, int]:
        """Its total lies within these, before its sign."""
        least = self.keep * self.worth(self.faces[0] if self.twists.rerolls else 1)
        return least, self.top * (1 + MOST_AGAIN * bool(self.twists.explodes))

    def worth(self, face: int) -> int:
        twists = self.twists
        if twists.fate:
            return face - 2
        return min(max(face, twists.floor or face), twists.ceiling or self.sides)

    def roll(self, dice: Dice, role: str) -> Result:
        """All of its dice are rolled first, and then those that go again, as at a table."""
        remarks: dict[str, list[int]] = {"rerolled": [], "raised": [], "lowered": []}
        chains = [[face] for face in self._thrown(dice, role, self.dice, remarks["rerolled"])]
        for _ in range(MOST_AGAIN if self.twists.explodes else 0):
            if not (live := [each for each in chains if each[-1] in self.twists.explodes]):
                break
            faces = self._thrown(dice, role, len(live), remarks["rerolled"], "a die exploded")
            for chain, face in zip(live, faces, strict=True):
                chain.append(face)
        for face in (face for chain in chains for face in chain if not self.twists.fate):
            if self.worth(face) != face:
                remarks["raised" if self.worth(face) > face else "lowered"].append(face)
        pool = chains if self.twists.compounds else [[face] for each in chains for face in each]
        worths = [sum(map(self.worth, each)) for each in pool]
        ranked = sorted(range(len(pool)), key=worths.__getitem__, reverse=not self.lowest)
        keep = self.keep + (len(pool) - self.dice) * self.drops
        kept = sorted(ranked[:keep])
        remarks["dropped"] = [worths[index] for index in ranked[keep:]]
        working = "".join(
            (signed(self.sign * self.worth(face)) or " + 0") + "!" * (face in self.twists.explodes)
            for index in kept
            for face in pool[index]
        )
        working += "".join(
            f" ({what} {', '.join(map(str, faces))})" for what, faces in remarks.items() if faces
        )
        return Result(self.sign * sum(worths[index] for index in kept), working)

    def _thrown(
        self, dice: Dice, role: str, count: int, rerolled: list[int], because: str = ""
    ) -> list[int]:
        twists = self.twists
        if twists.fate:
            return [dice.fate(role) for _ in range(count)]

        def one(reason: str) -> int:
            if reason:
                dice.because(reason)
            face = dice.roll(role, self.sides)
            # A face that nobody rolled calls for no more dice.
            return self._calm if dice.stands_in and twists != PLAIN else face

        faces = [one(because) for _ in range(count)]
        for turn in range((1 if twists.once else MOST_AGAIN + 1) if twists.rerolls else 0):
            for at in [at for at, face in enumerate(faces) if face in twists.rerolls]:
                rerolled.append(faces[at])
                if turn < MOST_AGAIN:
                    faces[at] = one(f"a {faces[at]} is rerolled")
                else:
                    # One die over the faces that are left has the chances of rolling on for ever.
                    left = self.faces
                    faces[at] = left[dice.roll(role, len(left)) - 1]
        return faces

    @property
    def _calm(self) -> int:
        lively = self.twists.rerolls | self.twists.explodes
        return next((face for face in range(1, self.sides + 1) if face not in lively), 1)
