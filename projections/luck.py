"""Ranks the people at the table by luck, and says whether chance explains each one's dice.

Luck is how high someone's dice fell, whatever their modifiers were. Each person is compared with
all the fair rollers who could have rolled the same dice, and is ranked by the share of those whom
they beat. So a long good run outranks one natural 20. A person is called lucky or unlucky only if
fair dice would seldom put anyone at the table that far out. `projections.fairness` has the
arithmetic.
"""

from collections import Counter, defaultdict
from typing import Literal

from msgspec.structs import replace

from ledger.core.entry import Die
from ledger.core.vocabulary import Value
from projections import fairness
from projections.fairness import Faces, Percentile

# A die with this role is subtracted from the total, so its low faces are the lucky ones.
SUBTRACTED_ROLE = "disadvantage"

LuckVerdict = Literal["lucky", "unlucky", "within chance", "too few dice", "no dice"]


class Luck(Value, omit_defaults=False):
    """One person's luck or, if `who` is "", the luck of the whole table."""

    who: str
    dice: int  # how many dice they rolled
    rolls_without_dice: int  # such as bare totals and hands of cards, which cannot be ranked
    rank: int | None = None
    die: str | None = None  # the size that they rolled most, such as "d12"
    mixed: bool = False  # they rolled other sizes too
    mean: float | None = None  # the mean face of all their dice, each scaled to the size of `die`
    expected: float | None = None  # the mean face of a fair `die`
    luckier_than: float | None = None  # the share of fair rollers who do worse with the same dice
    p: float | None = None
    adjusted_p: float | None = None  # `p`, raised to allow for the number of people tested
    verdict: LuckVerdict = "no dice"


class LuckRanking:
    """Collects each person's dice, and then ranks the people."""

    def __init__(self) -> None:
        self._faces: defaultdict[str, Faces] = defaultdict(fairness.no_faces)
        self._rolls_without_dice: Counter[str] = Counter()

    def add(self, who: str, die: Die) -> None:
        if die.sides <= 1:
            return
        # When several people roll at once, the stored role names its owner: "Mira's disadvantage".
        role = die.role.rpartition("'s ")[2]
        face = die.sides + 1 - die.face if role == SUBTRACTED_ROLE else die.face
        self._faces[who][die.sides][face] += 1

    def add_without_dice(self, who: str) -> None:
        self._rolls_without_dice[who] += 1

    def of_table(self) -> Luck | None:
        """Return the luck of everyone's dice taken together, or None if there are no dice."""
        faces = fairness.pooled(self._faces.values())
        if not faces:
            return None
        # Bonferroni correction: the whole group counts as one more test, besides the test of each
        # person. With only one person, the two tests are the same.
        people = len(self._faces)
        test_count = people + 1 if people > 1 else people
        percentile = fairness.percentile(faces)
        luck = _describe("", faces, self._rolls_without_dice.total(), percentile)
        adjusted_p = min(1.0, percentile.p * test_count)
        return _with_verdict(luck, percentile, adjusted_p, test_count)

    def ranked(self) -> tuple[Luck, ...]:
        """Return everyone from the luckiest down, and then those who have no dice on record."""
        percentiles = {who: fairness.percentile(faces) for who, faces in self._faces.items()}
        names = sorted(percentiles, key=lambda who: (-percentiles[who].z_score, who))
        adjusted = fairness.holm([percentiles[who].p for who in names])

        ranking = []
        rank_by_score: dict[float, int] = {}
        for place, (who, adjusted_p) in enumerate(zip(names, adjusted, strict=True), start=1):
            percentile = percentiles[who]
            luck = _describe(who, self._faces[who], self._rolls_without_dice[who], percentile)
            luck = _with_verdict(luck, percentile, adjusted_p, test_count=len(names))
            # People with equal luck share the rank of the first of them.
            rank = rank_by_score.setdefault(percentile.z_score, place)
            ranking.append(replace(luck, rank=rank))

        for who, rolls in self._rolls_without_dice.most_common():
            if who not in percentiles:
                ranking.append(Luck(who, dice=0, rolls_without_dice=rolls))
        return tuple(ranking)


def _describe(who: str, faces: Faces, rolls_without_dice: int, percentile: Percentile) -> Luck:
    """Return someone's figures, without a rank or a verdict."""
    commonest_size = max(faces, key=lambda sides: (faces[sides].total(), sides))
    mean = percentile.scaled_mean * commonest_size + 0.5
    return Luck(
        who=who,
        dice=sum(counts.total() for counts in faces.values()),
        rolls_without_dice=rolls_without_dice,
        die=f"d{commonest_size}",
        mixed=len(faces) > 1,
        # Scaling a larger die down can give a mean just outside the faces of the smaller one.
        mean=float(min(max(mean, 1), commonest_size)),
        expected=(commonest_size + 1) / 2,
        luckier_than=percentile.share,
        p=percentile.p,
    )


def _with_verdict(luck: Luck, percentile: Percentile, adjusted_p: float, test_count: int) -> Luck:
    verdict: LuckVerdict
    if adjusted_p < fairness.ALPHA:
        verdict = "lucky" if percentile.z_score > 0 else "unlucky"
    elif percentile.smallest_p * test_count >= fairness.ALPHA:
        # Even the highest face on every die would have been within chance.
        verdict = "too few dice"
    else:
        verdict = "within chance"
    return replace(luck, adjusted_p=adjusted_p, verdict=verdict)
