"""Rebuilds the state at any entry, from the nearest snapshot on its path of play."""

from collections.abc import Iterable
from typing import Any

from ledger.core.entry import Step
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Event
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.snapshots import Snapshots, StateAt


def evolve(table: Any, number: int, events: Iterable[Event]) -> Any:
    try:
        for event in events:
            table = event.apply(table)
    except (LookupError, AttributeError, TypeError, ValueError):
        # The events that a rule yields always fit, so these were forged.
        raise Damaged(number, "has events that do not fit the entries before it") from None
    return table.after_step(number)


def advance(moment: StateAt, step: Step, table: Any = None) -> StateAt:
    """The moment after a step. `table` saves work where the caller has the new state already."""
    if table is None:
        table = evolve(moment.table, step.n, step.full_events)
    if moment.public is moment.table and not (step.hidden and step.hidden.events):
        return StateAt(table, table, moment.since + 1)
    return StateAt(table, evolve(moment.public, step.n, step.events), moment.since + 1)


class Timeline:
    def __init__(self, snapshots: Snapshots, empty: Any) -> None:
        self._snapshots = snapshots
        self._empty = empty

    def table(self, path: PlayPath, upto: int) -> Any:
        """The state on this path after its steps up to a number."""
        number, moment = self._start(path, upto)
        table = moment.table
        for _, step in path.steps(number + 1, upto):
            table = evolve(table, step.n, step.full_events)
        return table

    def moment(self, path: PlayPath, upto: int) -> StateAt:
        number, moment = self._start(path, upto)
        for _, step in path.steps(number + 1, upto):
            moment = advance(moment, step)
        return moment

    def _start(self, path: PlayPath, upto: int) -> tuple[int, StateAt]:
        """The latest snapshot on the path that no later correction reaches behind."""
        while found := self._snapshots.latest(upto):
            number = found[0]
            upto = path.latest(number)
            reached = (step for step, (_, by) in path.revised.items() if by > number)
            upto = min(upto, min(reached, default=upto + 1) - 1)
            if upto == number:
                return found
        return 0, StateAt(self._empty, self._empty, 0)
