"""Who rolled highest for the dice that they rolled, and whether chance explains it."""

from collections import Counter, defaultdict
from typing import Literal

from msgspec.structs import replace

from ledger.core.entry import Die
from ledger.core.vocabulary import Value
from projections import fairness
from projections.fairness import Faces

# A die in this role is taken off the total, so its low faces are the lucky ones.
TAKEN_OFF = "disadvantage"

Verdict = Literal["lucky", "unlucky", "within chance", "too few dice", "no dice"]


class Luck(Value, omit_defaults=False):
    """`mean` is of all their dice, each scaled to `die`, the size that they rolled most."""

    who: str
    dice: int
    rolls_without_dice: int
    rank: int | None = None
    die: str | None = None
    mixed: bool = False
    mean: float | None = None
    expected: float | None = None
    luckier_than: float | None = None  # the share of fair rollers with the same dice
    p: float | None = None
    adjusted_p: float | None = None
    verdict: Verdict = "no dice"


class LuckRanking:
    """Gathers each roller's dice, and ranks them."""

    def __init__(self) -> None:
        self._faces: defaultdict[str, Faces] = defaultdict(lambda: defaultdict(Counter))
        self._without_dice: Counter[str] = Counter()

    def add(self, who: str, die: Die) -> None:
        if die.sides > 1:
            # Where several roll at once, a role starts with whose it is: "Mira's disadvantage".
            taken_off = die.role.rpartition("'s ")[2] == TAKEN_OFF
            face = die.sides + 1 - die.face if taken_off else die.face
            self._faces[who][die.sides][face] += 1

    def add_without_dice(self, who: str) -> None:
        self._without_dice[who] += 1

    def of_table(self) -> Luck | None:
        pooled = fairness.pooled(self._faces.values())
        if not pooled:
            return None
        standing = fairness.percentile(pooled)
        luck = _measured("", pooled, self._without_dice.total(), standing)
        # One more look, beside those at each roller, unless it is the very same look.
        looks = len(self._faces) + (len(self._faces) > 1)
        return _judged(luck, standing, min(1.0, standing.p * looks), looks)

    def ranked(self) -> tuple[Luck, ...]:
        """Everyone from the luckiest down, and then those with no dice on record."""
        standings = {who: fairness.percentile(faces) for who, faces in self._faces.items()}
        order = sorted(standings, key=lambda who: (-standings[who].score, who))
        adjusted = fairness.holm([standings[who].p for who in order])
        ranks: dict[float, int] = {}
        found = []
        for place, (who, p) in enumerate(zip(order, adjusted, strict=True), 1):
            standing = standings[who]
            luck = _measured(who, self._faces[who], self._without_dice[who], standing)
            rank = ranks.setdefault(standing.score, place)
            found.append(replace(_judged(luck, standing, p, len(order)), rank=rank))
        others = (pair for pair in self._without_dice.most_common() if pair[0] not in standings)
        return (*found, *(Luck(who, 0, rolls) for who, rolls in others))


def _measured(who: str, faces: Faces, without_dice: int, standing: fairness.Percentile) -> Luck:
    sides = max(faces, key=lambda size: (faces[size].total(), size))
    return Luck(
        who,
        sum(seen.total() for seen in faces.values()),
        without_dice,
        die=f"d{sides}",
        mixed=len(faces) > 1,
        mean=float(min(max(standing.height * sides + 0.5, 1), sides)),
        expected=(sides + 1) / 2,
        luckier_than=standing.share,
        p=standing.p,
    )


def _judged(luck: Luck, standing: fairness.Percentile, adjusted: float, looks: int) -> Luck:
    verdict: Verdict = "within chance"
    if adjusted < fairness.ALPHA:
        verdict = "lucky" if standing.score > 0 else "unlucky"
    elif standing.least_p * looks >= fairness.ALPHA:
        verdict = "too few dice"  # not even the best of faces could have stood out
    return replace(luck, adjusted_p=adjusted, verdict=verdict)
