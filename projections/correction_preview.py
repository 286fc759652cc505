"""Works out what a correction would do to each later step and to the table, for its dry run.

A step is an entry of play, such as a roll, and the table is the game's state. To strike a step is
to play on as if it had never happened.
"""

from collections.abc import Iterator, Sequence
from typing import Self, TypeVar

from msgspec.structs import replace

from ledger.campaign import Done, History
from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Panel
from ledger.mechanics.table import Table
from projections.changes import Change, changes
from projections.countdowns import Clock, clocks
from projections.narration import Told, tell

T = TypeVar("T")


class StepVersion(Value, omit_defaults=False):
    """One version of a step in words, with the changes that it makes to the table."""

    told: Told
    changes: tuple[Change, ...]


class StepComparison(Value, omit_defaults=False):
    """A step as it is, and as it would be after the correction."""

    entry: int
    was: StepVersion
    now: StepVersion | None  # None if the step would be struck

    @property
    def reads_the_same(self) -> bool:
        """Return whether both versions have the same words, and move each number by as much."""
        if self.now is None or self.now.told != self.was.told:
            return False
        return _amounts_moved(self.now) == _amounts_moved(self.was)


class TableDisplay(Value):
    """What a screen shows of the table in one state."""

    panel: Panel
    clocks: tuple[Clock, ...]

    def without(self, other: Self) -> "TableDisplay":
        """Return this display without the values, cards and countdowns that `other` has too."""
        panel = replace(
            self.panel,
            readings=_except(self.panel.readings, other.panel.readings),
            party=_except(self.panel.party, other.panel.party),
            foes=_except(self.panel.foes, other.panel.foes),
            underway=_except(self.panel.underway, other.panel.underway),
            owed=_except(self.panel.owed, other.panel.owed),
        )
        return TableDisplay(panel, _except(self.clocks, other.clocks))


class Preview(Value):
    """The result of a correction's dry run."""

    steps: tuple[StepComparison, ...]  # the corrected step, and the later steps that would differ
    unaffected: tuple[int, ...]  # the later steps that would be decided again, to the same effect
    before: TableDisplay
    after: TableDisplay


def preview(history: History, done: Done) -> Preview:
    """Describe the dry run of a correction. `history` must not contain the correction."""
    corrected, *later = _compare_steps(history, done.entry)
    return Preview(
        steps=(corrected, *(step for step in later if not step.reads_the_same)),
        unaffected=tuple(step.entry for step in later if step.reads_the_same),
        before=TableDisplay(history.game.panel(done.before), clocks(done.before)),
        after=TableDisplay(history.game.panel(done.after), clocks(done.after)),
    )


def _compare_steps(history: History, correction: Entry) -> Iterator[StepComparison]:
    """Yield each step that a correction changes, even if only the step's effects differ.

    This replays the story as it is, and builds up the corrected state alongside it.
    """
    # entry number -> the step's new version, or None if the step is struck
    new_steps: dict[int, Step | None] = dict.fromkeys(correction.struck)
    new_steps |= {step.n: step for step in correction.revised}

    new_after: Table | None = None
    for entry, old_step, old_before, old_after in history.replayed_steps(
        min(new_steps), max(new_steps)
    ):
        # Up to the first step that changes, the two stories have the same state.
        new_before = old_before if new_after is None else new_after
        new_step = new_steps.get(entry.n, old_step)
        new_after = _apply(new_step, new_before) if new_step else new_before
        if entry.n in new_steps:
            was = _version(history, entry, old_step, old_before, old_after)
            now = _version(history, entry, new_step, new_before, new_after) if new_step else None
            yield StepComparison(entry.n, was, now)


def _apply(step: Step, table: Table) -> Table:
    for event in step.full_events:
        table = event.apply(table)
    return table


def _version(
    history: History, entry: Entry, step: Step, before: Table, after: Table
) -> StepVersion:
    return StepVersion(tell(history, entry, step), tuple(changes(history.game, before, after)))


def _amounts_moved(version: StepVersion) -> list[tuple[str, str, int]]:
    """Return the owner, the label and the difference for each number that a step changes."""
    return [
        (change.owner, change.label, change.after - change.before)
        for change in version.changes
        if isinstance(change.before, int) and isinstance(change.after, int)
        if change.after != change.before
    ]


def _except(items: Sequence[T], unwanted: Sequence[T]) -> tuple[T, ...]:
    return tuple(item for item in items if item not in unwanted)
