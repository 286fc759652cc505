"""Picks the best and the worst of the party's rolls in a stretch of play, for a recap."""

from collections.abc import Collection
from typing import NamedTuple

from ledger.core.entry import Step
from ledger.core.vocabulary import RollEvent, Value
from ledger.mechanics.imported import RollImported

# How well a roll went, by the first word of its `outcome`. Any other word is 0.
GRADES = {
    **dict.fromkeys(("critical", "fantastic"), 2),
    **dict.fromkeys(("success", "full", "hit", "win"), 1),
    **dict.fromkeys(("failure", "bad", "miss", "loss"), -1),
    "terrible": -2,
}

# Only rolls of one kind are compared. A kind is one of these two, or else the sizes of the dice.
Kind = str | tuple[int, ...]
WITH_OUTCOME = "rolls that have an outcome"
TOTAL_ONLY = "rolls that have only a total"


class Standout(Value):
    """A roll that a recap names as the best or the worst."""

    entry: int
    who: str
    text: str


class _RankedRoll(NamedTuple):
    kind: Kind
    # Above 0 if the roll went well, and below 0 if it went badly. None if nothing tells which.
    grade: float | None
    total: int
    entry: int
    event: RollEvent

    @property
    def rank(self) -> tuple[float, int]:
        return self.grade or 0, self.total

    def as_standout(self) -> Standout:
        return Standout(self.entry, self.event.who, self.event.tell())


class _Extremes:
    """The count, the best and the worst of the rolls of one kind. The earlier roll wins a tie."""

    def __init__(self, first_roll: _RankedRoll) -> None:
        self.count = 1
        self.best = first_roll
        self.worst = first_roll

    def add(self, roll: _RankedRoll) -> None:
        self.count += 1
        if roll.rank > self.best.rank:
            self.best = roll
        if roll.rank < self.worst.rank:
            self.worst = roll


class Standouts:
    """Collects the rolls of one step after another. `rolls` counts them all, the GM's too."""

    def __init__(self) -> None:
        self.rolls = 0
        self._by_kind: dict[Kind, _Extremes] = {}

    def add(self, step: Step, party: Collection[str]) -> None:
        for event in step.full_events:
            if not isinstance(event, RollEvent):
                continue
            self.rolls += 1
            # A recap already tells a milestone, such as a death move, in its own place.
            if event.milestone or not (event.who in party or isinstance(event, RollImported)):
                continue
            roll = _grade_roll(step, event)
            if roll is None:
                continue
            if roll.kind in self._by_kind:
                self._by_kind[roll.kind].add(roll)
            else:
                self._by_kind[roll.kind] = _Extremes(roll)

    def best_and_worst(self) -> tuple[Standout | None, Standout | None]:
        """Return the best roll if it went well, and the worst roll if it went badly."""
        if not self._by_kind:
            return None, None
        extremes = self._by_kind[max(self._by_kind, key=self._kind_sort_key)]
        best = extremes.best
        worst = extremes.worst
        if best is worst:
            return None, None
        went_well = best.grade is None or best.grade > 0
        went_badly = worst.grade is None or worst.grade < 0
        return (
            best.as_standout() if went_well else None,
            worst.as_standout() if went_badly else None,
        )

    def _kind_sort_key(self, kind: Kind) -> tuple[bool, bool, int]:
        """Prefer the rolls with an outcome, then the commonest dice, and then bare totals."""
        return kind == WITH_OUTCOME, kind != TOTAL_ONLY, self._by_kind[kind].count


def _grade_roll(step: Step, event: RollEvent) -> _RankedRoll | None:
    """Grade a roll by its outcome, or else by how far its dice are above their average."""
    facts = event.facts()
    total = facts.get("total") or 0
    if outcome := facts.get("outcome"):
        grade = GRADES.get(outcome.partition("-")[0], 0)
        return _RankedRoll(WITH_OUTCOME, grade, total, step.n, event)
    if dice := step.full_dice:
        above_average = sum(die.face - (die.sides + 1) / 2 for die in dice)
        return _RankedRoll(tuple(die.sides for die in dice), above_average, total, step.n, event)
    if facts.get("total") is not None:
        return _RankedRoll(TOTAL_ONLY, None, total, step.n, event)
    return None
