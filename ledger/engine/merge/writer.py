"""Writes a merge: the entry that opens it, and then each entry of its plan.

When an entry cannot be carried, the writer records why and goes on to the next. The GM then learns
of every obstacle in one refusal, and the caller's transaction discards what was written.
"""

from collections.abc import Collection
from typing import NamedTuple

from ledger.core.commands import Merge, OnRecord, Ruling
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Fault, Refusal
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.merge.duplicate_imports import DuplicateImports
from ledger.engine.merge.leaks import describe_leak
from ledger.engine.merge.name_reuse import NameOrigins
from ledger.engine.merge.obstacles import Obstacles
from ledger.engine.merge.plan import MergePlan
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.progress import MergeProgress
from ledger.engine.merge.results import Divergence
from ledger.engine.merge.step_words import new_words
from ledger.engine.merge.submissions import SubmissionBuilder
from ledger.engine.write import corrections
from ledger.engine.write.entry_writer import Written
from ledger.engine.write.submission import Submission
from ledger.engine.write.transaction import Transaction


class MergeOptions(NamedTuple):
    """What the GM asks of a merge. `drop` and `keep` hold entry numbers of the other copy's."""

    source: str  # the other copy's name
    drop: Collection[int] = ()
    keep: Collection[int] = ()
    forgive: bool = False
    under_new_rules: bool = False
    note: str = ""
    by: str = ""


class MergeWriter:
    """Writes one merge. Call `ask_about_duplicates`, and then `carry_all`."""

    def __init__(
        self,
        transaction: Transaction,
        plan: MergePlan,
        imports: DuplicateImports,
        options: MergeOptions,
    ) -> None:
        """Start the merge by writing the entry that opens it."""
        self._transaction = transaction
        self._plan = plan
        self._options = options
        self.dropped = [planned for planned in plan.entries if planned.source in options.drop]

        dropped_identities = tuple(dict.fromkeys(planned.identity for planned in self.dropped))
        command = Merge(options.source, plan.here.last_shared, dropped_identities)
        submission = Submission(command, note=options.note, by=options.by)
        opening = transaction.write(submission, carried_parts=CarriedParts()).entry

        self._progress = MergeProgress(plan, opening)
        self._obstacles = Obstacles(options.keep)
        self._origins = NameOrigins(
            plan.here, plan.there, {*plan.here.dropped, *dropped_identities}
        )
        self._builder = SubmissionBuilder(
            self._progress,
            imports,
            self._origins,
            self._obstacles,
            under_new_rules=options.under_new_rules,
        )

    def name_here(self, their_name: str) -> str:
        return self._progress.name_here(their_name)

    def ask_about_duplicates(self, duplicates: dict[int, int]) -> None:
        """Make the GM keep or drop each step in `duplicates` (number there -> number here)."""
        for theirs, ours in duplicates.items():
            if theirs not in self._options.drop:
                cause = f"it may be the same as #{ours} here, and would then count twice."
                self._obstacles.doubt(theirs, cause)

    def carry_all(self, apart: Divergence) -> tuple[Entry, ...]:
        """Write the plan and return all of the merge's entries, or raise `Unmergeable`."""
        for planned in self._plan.entries:
            if planned.source in self._options.drop:
                continue
            try:
                self._carry(planned)
            except Fault:
                raise
            except Refusal as refusal:
                self._obstacles.block(planned.source, refusal)
                self._check_whether_forgiving_helps(planned)
        if self._obstacles.causes:
            raise self._obstacles.refusal(apart)
        return tuple(self._progress.entries)

    def _carry(self, planned: PlannedEntry) -> None:
        """Write one entry. Ask the GM about it if a roll's outcome changed or a secret leaked."""
        written = self._write(planned, forgive=self._options.forgive)
        if written is None:
            return
        entry = written.entry
        self._progress.add(entry, written.after.table)
        if not isinstance(entry.command, OnRecord | Ruling):
            their_step = self._plan.there.step(planned.source)
            self._progress.names.update(zip(new_words(their_step), new_words(entry), strict=False))
            self._origins.add(entry)
            if _roll_outcomes(entry) != _roll_outcomes(their_step):
                cause = "its roll would have another outcome in this copy."
                self._obstacles.doubt(planned.source, cause)
        if leak := describe_leak(self._progress, planned, written.before.public):
            cause = f"here it would show the players {leak}, which it did not in that copy."
            self._obstacles.doubt(planned.source, cause)

    def _write(self, planned: PlannedEntry, *, forgive: bool) -> Written | None:
        prepared = self._builder.prepare(planned, forgive=forgive)
        if prepared is None:
            return None
        return self._transaction.write(
            prepared.submission, joined=True, carried_parts=prepared.parts
        )

    def _check_whether_forgiving_helps(self, refused: PlannedEntry) -> None:
        """Try a refused entry with `--forgive`, so that it is suggested only if it would work."""
        obstacles = self._obstacles
        if self._options.forgive or obstacles.forgiving_would_help:
            return
        if len(obstacles.causes) > corrections.MAX_CAUSES_LISTED:
            return  # Each try takes time, and the refusal will not list this entry.
        try:
            self._transaction.atomically(lambda: self._write(refused, forgive=True), keep=False)
        except Refusal:
            return
        obstacles.forgiving_would_help = True


def _roll_outcomes(step: Step) -> list[object]:
    return [event.facts().get("outcome") for event in step.full_events if event.is_roll]
