"""The best and the worst roll of a stretch of play."""

from collections.abc import Collection
from typing import NamedTuple

from ledger.core.entry import Step
from ledger.core.vocabulary import RollEvent, Value
from ledger.mechanics.imported import RollImported

# How well a roll went, by the first word of its `outcome`. Any other word, or none, is 0.
GRADES = {
    **dict.fromkeys(("critical", "fantastic"), 2),
    **dict.fromkeys(("success", "full", "hit", "win"), 1),
    **dict.fromkeys(("failure", "bad", "miss", "loss"), -1),
    "terrible": -2,
}


class Standout(Value):
    entry: int
    who: str
    text: str


class _Ranked(NamedTuple):
    merit: tuple[int, int, int]
    step: int
    event: RollEvent


class Standouts:
    """Only like is set against like: the rolls with an outcome, or else the commonest dice."""

    def __init__(self) -> None:
        self.rolls = 0
        self._groups: dict[tuple[int, ...] | None, tuple[int, _Ranked, _Ranked]] = {}

    def add(self, step: Step, party: Collection[str]) -> None:
        for event in step.full_events:
            if not isinstance(event, RollEvent):
                continue
            self.rolls += 1
            # A milestone is told in its own place.
            if event.milestone or not (event.who in party or isinstance(event, RollImported)):
                continue
            facts = event.facts()
            outcome, total = facts.get("outcome"), facts.get("total") or 0
            if outcome:
                group, merit = None, (GRADES.get(outcome.partition("-")[0], 0), total, 0)
            elif dice := step.full_dice:
                group = tuple(die.sides for die in dice)
                merit = (0, sum(die.face for die in dice), total)
            elif facts.get("total") is not None:
                group, merit = (), (0, total, 0)
            else:
                continue
            new = _Ranked(merit, step.n, event)
            count, best, worst = self._groups.get(group, (0, new, new))
            self._groups[group] = (
                count + 1,
                new if merit > best.merit else best,
                new if merit < worst.merit else worst,
            )

    def best_and_worst(self) -> tuple[Standout, Standout] | tuple[None, None]:
        if not self._groups:
            return None, None
        commonest = max(self._groups.items(), key=lambda item: (item[0] != (), item[1][0]))[1]
        _, best, worst = self._groups.get(None, commonest)
        if best is worst:
            return None, None
        return _told(best), _told(worst)


def _told(roll: _Ranked) -> Standout:
    return Standout(roll.step, roll.event.who, roll.event.tell())
