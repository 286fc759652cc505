"""Turns each entry of a merge's plan into a submission, with this copy's names and numbers.

This happens just before the entry is written, since the names and numbers depend on the entries
that have been carried before it.
"""

from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.core.commands import (
    Bookkeeping,
    Correct,
    Decline,
    Dispute,
    OnRecord,
    Request,
    Reveal,
    Ruling,
    Strike,
    Uphold,
)
from ledger.core.entry import Carried, Entry
from ledger.core.hooks import Counterparts, KeepsMeaning
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.engine.log import second_tries
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.merge.duplicate_imports import DuplicateImports
from ledger.engine.merge.name_reuse import NameOrigins
from ledger.engine.merge.obstacles import Obstacles
from ledger.engine.merge.plan_steps import as_entered
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.progress import MergeProgress
from ledger.engine.merge.step_words import mentioned_words
from ledger.engine.write import corrections, reveals
from ledger.engine.write.submission import Submission
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.turn import Reroll


class Prepared(NamedTuple):
    """All that a transaction needs to write one carried entry."""

    submission: Submission
    parts: CarriedParts


class SubmissionBuilder:
    """Prepares planned entries. It raises a refusal for one that cannot be carried."""

    def __init__(
        self,
        progress: MergeProgress,
        imports: DuplicateImports,
        origins: NameOrigins,
        obstacles: Obstacles,
        *,
        under_new_rules: bool,
    ) -> None:
        self._progress = progress
        self._there = progress.there
        self._imports = imports
        self._origins = origins
        self._obstacles = obstacles
        self._under_new_rules = under_new_rules

    def prepare(self, planned: PlannedEntry, *, forgive: bool) -> Prepared | None:
        """Return what to write for a planned entry, or None if it is not needed after all."""
        if planned.conflict:
            raise Refusal(planned.conflict)
        source = self._there.entry(planned.source)
        first_made = source.carried.time if source.carried else source.time
        carried = Carried(self._progress.opening.n, source.n, planned.identity, first_made)

        if planned.strikes or planned.rewrite:
            submission, parts = self._prepare_ruling(planned, source, carried, forgive)
        elif isinstance(source.command, OnRecord):
            command = self._record_command(source, planned.subject)
            if command is None:
                return None
            submission, parts = Submission(command), CarriedParts(carried)
        else:
            submission, parts = self._prepare_new_step(source, carried, forgive)

        if isinstance(source.command, Bookkeeping):
            submission = submission._replace(note=source.full_note)
            parts = parts._replace(secret_reason=not source.note)
        submission = submission._replace(by=source.by, approves=self._request_granted_by(source))
        return Prepared(submission, parts)

    def _request_granted_by(self, source: Entry) -> int:
        """Return the number here of the request that an entry granted, or 0 unless it is open."""
        request = self._progress.request_number_here(source.approves)
        return request if request in self._progress.head.pointers.requests else 0

    def _prepare_new_step(self, source: Entry, carried: Carried, forgive: bool) -> Prepared:
        """Prepare a step that this copy lacks, so that it means here what it meant there."""
        progress, number = self._progress, source.n
        if source.repeats or (source.carried and source.carried.again):
            harmless = not second_tries.is_fresh_chance(self._there.reader, source)
            carried = replace(carried, again=True, harmless=harmless)
        submission, parts = self._prepare_current_version(number, carried, forgive)

        their_table, our_table = self._there.table_before(number), progress.table
        progress.names.update(self._origins.character_names(their_table, our_table))
        reused = list(
            self._origins.reused_names(number, their_table, our_table, progress.name_here)
        )
        if reused:
            cause = f"it was about another {listed(reused)}, not the one that this copy has now."
            self._obstacles.doubt(number, cause)

        command = submission.command
        if isinstance(command, KeepsMeaning):
            counterparts = Counterparts(progress.name_here, progress.number_here, is_merge=True)
            command = command.as_meant(their_table, our_table, counterparts)
        # Every character there counts as touched, since one can matter without being mentioned.
        words = {*mentioned_words(self._there.step(number)), *their_table.characters}
        touched = {progress.name_here(name) for name in words & their_table.named()}
        return Prepared(submission._replace(command=command), parts._replace(touched=touched))

    def _prepare_current_version(self, number: int, carried: Carried, forgive: bool) -> Prepared:
        """Prepare the command, dice and note that one of the other copy's steps now has."""
        step = self._there.step(number)
        if step.withheld:
            raise Refusal("it has a secret that is not in that copy.")
        version = self._there.versions(number)[-1]
        if version != carried.hash:
            carried = replace(carried, version=version)
        parts = CarriedParts(
            carried,
            dice=tuple(corrections.available_dice(self._there.entry(number), step)),
            forgiving=forgive or step.forgiven,
            secret_note=not step.note,
            # Shared, not copied, so it gets the names that `_prepare_new_step` adds later.
            names=self._progress.names,
        )
        command = step.full_command
        if isinstance(command, ImportRoll):
            command = self._imports.translate(command, self._progress.table.last_session)
        return Prepared(Submission(command, note=step.full_note), parts)

    def _prepare_ruling(
        self, planned: PlannedEntry, source: Entry, carried: Carried, forgive: bool
    ) -> Prepared:
        """Prepare a strike or a correction of steps that both copies have."""
        under_new_rules = self._under_new_rules
        if isinstance(source.command, Reroll):
            forgive = True  # A reroll always lets later steps leave their costs unpaid.
        elif isinstance(source.command, Ruling):
            # The GM need not agree again to what they agreed to in the other copy.
            forgive = forgive or source.command.forgive
            under_new_rules = under_new_rules or source.command.under_new_rules

        if planned.rewrite is None:
            strike = Strike(planned.strikes[0], planned.strikes[1:], forgive, under_new_rules)
            return Prepared(Submission(strike), CarriedParts(carried))
        instead, parts = self._prepare_current_version(planned.rewrite.theirs, carried, forgive)
        correct = Correct(planned.rewrite.ours, planned.strikes, parts.forgiving, under_new_rules)
        return Prepared(Submission(correct, instead=instead), parts)

    def _record_command(self, source: Entry, subject: str) -> OnRecord | None:
        """Return the command of an entry on the record, with its subject's number here.

        Return None if the entry would do nothing here, as when its subject has been dropped.
        """
        progress = self._progress
        command: Any = source.command
        if isinstance(command, Request):
            # The number is part of the request's line of text, so it cannot be translated.
            if command.about > self._there.last_shared and source.n not in self._there.answered_by:
                raise Refusal("it asks about an entry whose number means another entry here.")
            return command

        number = progress.subject_number(subject)
        if not number:
            if not isinstance(command, Dispute) or source.n in self._there.settled_by:
                return None
            number = progress.opening.n  # An open dispute is put against the merge itself.
        if isinstance(command, Decline) and number not in progress.head.pointers.requests:
            return None
        if isinstance(command, Uphold) and number not in progress.head.pointers.disputed:
            return None
        if isinstance(command, Reveal) and not self._should_reveal(source, subject, number):
            return None
        return replace(command, entry=number)  # type: ignore[no-any-return]

    def _should_reveal(self, source: Entry, subject: str, number: int) -> bool:
        """Return whether a carried reveal would publish anything of step `number` here.

        Refuse if that step is no longer what the GM revealed in the other copy.
        """
        progress, reader = self._progress, self._progress.here.reader
        reveal = source.command
        assert isinstance(reveal, Reveal)
        our_step = reader.status_of(number, progress.head).step or reader.journal.entry(number)
        if not reveals.has_more_to_show(reader, our_step, reveal.with_note):
            return False
        versions = [our_step]
        if progress.has_carried(subject):
            # This merge has just carried the step, so any difference is only in its names.
            versions.append(self._there.step(reveal.entry))
        revealed = reveals.revealed_step(self._there.reader, source)
        entered = [as_entered(version, with_note=reveal.with_note) for version in versions]
        if as_entered(revealed, with_note=reveal.with_note) not in entered:
            raise Refusal(f"it reveals what is #{number} here, but that entry has changed since.")
        return True
