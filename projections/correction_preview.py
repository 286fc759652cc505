"""What a correction would do, for its dry run: to each later step, and to the table."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.campaign import Done, History
from ledger.core.entry import Step
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Panel
from projections.changes import Change, changes
from projections.countdowns import Clock, clocks
from projections.narration import Told, tell


class StepVersion(Value, omit_defaults=False):
    """A step in words, with what it does to the table."""

    told: Told
    changes: tuple[Change, ...]


class StepComparison(Value, omit_defaults=False):
    entry: int
    was: StepVersion
    now: StepVersion | None  # None if it would be struck

    @property
    def reads_the_same(self) -> bool:
        """Whether it has the same words, and moves the same numbers by as much."""
        if self.now is None or self.now.told != self.was.told:
            return False
        return _moves(self.now) == _moves(self.was)


def _moves(version: StepVersion) -> list[tuple[str, str, int]]:
    return [
        (change.owner, change.label, change.after - change.before)
        for change in version.changes
        if isinstance(change.before, int) and isinstance(change.after, int)
        if change.after != change.before
    ]


class TableDisplay(Value):
    panel: Panel
    clocks: tuple[Clock, ...]

    def without(self, other: "TableDisplay") -> "TableDisplay":
        """Return this table without the values, cards and countdowns that the other has too."""
        differing = {
            part: tuple(x for x in getattr(self.panel, part) if x not in getattr(other.panel, part))
            for part in ("readings", "party", "foes", "underway", "owed")
        }
        clocks = tuple(clock for clock in self.clocks if clock not in other.clocks)
        return TableDisplay(replace(self.panel, **differing), clocks)


class Preview(Value):
    steps: tuple[
        StepComparison, ...
    ]  # the step that is corrected, and the later ones that would differ
    unaffected: tuple[int, ...]  # the later steps that would be decided again, to the same effect
    before: TableDisplay
    after: TableDisplay


def preview(history: History, done: Done) -> Preview:
    """Describe a correction's dry run. `history` does not have the correction."""
    corrected, *later = _redecided(history, done)
    before, after = (
        TableDisplay(history.game.panel(table), clocks(table))
        for table in (done.before, done.after)
    )
    return Preview(
        steps=(corrected, *(step for step in later if not step.reads_the_same)),
        unaffected=tuple(step.entry for step in later if step.reads_the_same),
        before=before,
        after=after,
    )


def _redecided(history: History, done: Done) -> Iterator[StepComparison]:
    """Yield each step that the correction changes, even if only its effects differ."""
    versions: dict[int, Step | None] = dict.fromkeys(done.entry.struck)
    versions |= {step.n: step for step in done.entry.revised}
    table = None
    for entry, old, before, after in history.scenes(min(versions), max(versions)):
        start = table = before if table is None else table
        new = versions.get(entry.n, old)
        for event in new.full_events if new else ():
            table = event.apply(table)
        if entry.n in versions:
            was = StepVersion(
                tell(history, entry, old), tuple(changes(history.game, before, after))
            )
            moved = tuple(changes(history.game, start, table))
            now = StepVersion(tell(history, entry, new), moved) if new else None
            yield StepComparison(entry.n, was, now)
