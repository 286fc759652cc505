"""Rebuilds the state at any entry, from the nearest snapshot on its path of play."""

from collections.abc import Callable, Iterable
from typing import Any

from ledger.core.commands import Travel
from ledger.core.entry import Step
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Event
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.snapshots import EVERY, Snapshots, StateAt

# A replay of more entries than this looks for cached snapshots, and caches new ones.
LONGEST_UNCACHED_REPLAY = 5 * EVERY
# A replay reads each undo by a query of its own, so it brings a snapshot sooner.
STEPS_PER_TRAVEL = 5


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
    """Return the GM's and the players' states after a step. `table` is the GM's, if known."""
    if table is None:
        table = evolve(state.table, step.n, step.full_events)
    since = state.since + (STEPS_PER_TRAVEL if isinstance(step.command, Travel) else 1)
    if state.public is state.table and not (step.hidden and step.hidden.events):
        return StateAt(table, table, since)
    return StateAt(table, evolve(state.public, step.n, step.events), since)


class Timeline:
    def __init__(self, snapshots: Snapshots, empty: Any) -> None:
        self._snapshots = snapshots
        self._beginning = (0, StateAt(empty, empty, 0))

    def table(self, path: PlayPath, upto: int) -> Any:
        """Return the state after a path's steps up to entry `upto`."""
        start, state = self._starting_point(path, upto)
        table = state.table
        for _, step in path.steps(start + 1, upto):
            table = evolve(table, step.n, step.full_events)
        return table

    def state_at(self, path: PlayPath, upto: int) -> StateAt:
        """Return the state up to entry `upto`, both as the GM and as the players see it."""
        start, state = self._starting_point(path, upto)
        for _, step in path.steps(start + 1, upto):
            state = advance(state, step)
        return state

    def _starting_point(self, path: PlayPath, upto: int) -> tuple[int, StateAt]:
        """Return an entry's number and its state on this path, a short replay before `upto`."""
        start, state = _latest_valid_snapshot(self._snapshots.latest, path, upto) or self._beginning
        if upto - start <= LONGEST_UNCACHED_REPLAY:
            return start, state
        cached = _latest_valid_snapshot(self._snapshots.latest_cached, path, upto)
        if cached and cached[0] > start:
            start, state = cached
        return upto, self._replay_and_cache(path, start, state, upto)

    def _replay_and_cache(self, path: PlayPath, start: int, state: StateAt, upto: int) -> StateAt:
        uncached_steps = 0
        wait_until = 0
        for entry, step in path.steps(start + 1, upto):
            state = advance(state, step)
            uncached_steps += 1
            if uncached_steps >= EVERY and entry.n >= wait_until:
                # A snapshot must hold the state as it was at its entry. If a later correction
                # changed a step replayed so far, `state` differs from that, so cache nothing until
                # the replay has passed the correction.
                corrections = path.corrections_after(entry.n).items()
                wait_until = max(
                    (by for changed, by in corrections if changed <= entry.n), default=0
                )
                if not wait_until:
                    self._snapshots.add_to_cache(entry, state)
                    uncached_steps = 0
        return state


def _latest_valid_snapshot(
    find_latest: Callable[[int], tuple[int, StateAt] | None], path: PlayPath, upto: int
) -> tuple[int, StateAt] | None:
    """Return the latest snapshot on the path that no later correction has outdated."""
    while snapshot := find_latest(upto):
        number, _ = snapshot
        upto = path.latest(number)
        if corrected := path.corrections_after(number):
            upto = min(upto, min(corrected) - 1)
        if upto == number:
            return snapshot
    return None
