"""Rebuilds the state at any entry, from the nearest snapshot on its path of play."""

from collections.abc import Iterable
from typing import Any

from ledger.core.entry import Step
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Event
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.snapshots import Snapshots, StateAt


def evolve(table: Any, number: int, events: Iterable[Event]) -> Any:
    """Return the state after the events of entry `number`."""
    try:
        for event in events:
            table = event.apply(table)
    except (LookupError, AttributeError, TypeError, ValueError):
        # The events that a rule yields can always be applied, so these were forged.
        raise Damaged(number, "has events that do not fit the entries before it") from None
    return table.after_step(number)


def advance(state: StateAt, step: Step, table: Any = None) -> StateAt:
    """Return both versions of the state after a step. Pass `table` if the GM's is known already."""
    if table is None:
        table = evolve(state.table, step.n, step.full_events)
    if state.public is state.table and not (step.hidden and step.hidden.events):
        return StateAt(table, table, state.since + 1)
    return StateAt(table, evolve(state.public, step.n, step.events), state.since + 1)


class Timeline:
    def __init__(self, snapshots: Snapshots, empty: Any) -> None:
        self._snapshots = snapshots
        self._empty = empty

    def table(self, path: PlayPath, upto: int) -> Any:
        """Return the state after a path's steps up to entry `upto`."""
        start, state = self._starting_point(path, upto)
        table = state.table
        for _, step in path.steps(start + 1, upto):
            table = evolve(table, step.n, step.full_events)
        return table

    def moment(self, path: PlayPath, upto: int) -> StateAt:
        """Return what `table` does, together with the players' version of it."""
        start, state = self._starting_point(path, upto)
        for _, step in path.steps(start + 1, upto):
            state = advance(state, step)
        return state

    def _starting_point(self, path: PlayPath, upto: int) -> tuple[int, StateAt]:
        """Return the latest snapshot on the path that no later correction has outdated."""
        while snapshot := self._snapshots.latest(upto):
            number, _ = snapshot
            upto = path.latest(number)
            if corrected := path.corrections_after(number):
                upto = min(upto, min(corrected) - 1)
            if upto == number:
                return snapshot
        return 0, StateAt(self._empty, self._empty, 0)
