"""Compares each step of the other copy's with the same step here, for a merge's plan.

| Here         | There              | The plan                                                 |
|--------------|--------------------|----------------------------------------------------------|
| not in force | in force           | Carry the step, unless this copy took it back            |
| in force     | undone or struck   | Strike it, unless this copy has undone that same strike  |
| in force     | in another version | Correct it, unless this copy's version is the later one  |

A step is *in force* unless it was undone or struck (removed by the GM's `strike`). Each correction
of a step makes a new *version* of it.
"""

from collections import defaultdict

from ledger.core.entry import Step
from ledger.core.envelope import digest
from ledger.engine.merge.duplicate_imports import row_content
from ledger.engine.merge.planned_entry import PlannedEntry, Rewrite
from ledger.engine.merge.sides import CopyIndex
from ledger.engine.merge.step_words import new_words
from ledger.mechanics.imported import ImportRoll


def as_entered(step: Step, *, with_note: bool = True) -> object:
    """Return a value for comparing what was entered in two steps, whatever events came of it."""
    command = step.full_command
    note = step.full_note if with_note else ""
    if isinstance(command, ImportRoll):
        return row_content(command), command.remark, command.secret, note
    faces = [(die.sides, die.face) for die in step.full_dice]
    return command, faces, note


class StepComparison:
    """Finds the `new_steps` and the `rulings` (strikes and corrections) that a merge must write.

    `ours` and `theirs` are always one step's numbers here and there, with 0 for a missing step.
    """

    def __init__(self, here: CopyIndex, there: CopyIndex) -> None:
        self._here = here
        self._there = there
        self._corrections: list[PlannedEntry] = []
        # number of the entry that took steps back there -> the numbers here of those steps
        self._strikes: defaultdict[int, list[int]] = defaultdict(list)
        self.new_steps: list[PlannedEntry] = []
        self.names: dict[str, str] = {}  # name there -> name here
        for identity in there.step_identities():
            self._compare(identity)
        self.rulings = self._combine_rulings()

    def _compare(self, identity: str) -> None:
        here, there = self._here, self._there
        ours, theirs = here.number(identity), there.number(identity)
        if here.is_in_force(ours) and there.is_in_force(theirs):
            self._compare_versions(ours, theirs)
        elif here.is_in_force(ours):
            if source := self._find_their_removal(identity, theirs):
                self._strikes[source].append(ours)
        elif there.is_in_force(theirs):
            if self._is_removed_here(identity, ours):
                self._check_for_lost_correction(ours, theirs)
            else:
                self.new_steps.append(PlannedEntry(theirs, identity))

    def _find_their_removal(self, identity: str, theirs: int) -> int:
        """Return the entry that undid or struck a step there, or 0 if we should keep the step."""
        here, there = self._here, self._there
        if undone := there.took_back(identity, here):
            return there.undone_by(undone)
        strike = there.struck_by(theirs)
        if strike and not here.took_back(there.identity[strike], there):
            return strike
        return 0

    def _is_removed_here(self, identity: str, ours: int) -> bool:
        """Return whether this copy undid a step, or struck it with a strike that still stands."""
        here, there = self._here, self._there
        strike = here.struck_by(ours)
        if strike and not there.took_back(here.identity[strike], here):
            return True
        return bool(here.took_back(identity, there))

    def _check_for_lost_correction(self, ours: int, theirs: int) -> None:
        """Plan a conflict if the other copy has corrected a step that this copy has taken back."""
        here, there = self._here, self._there
        version = there.versions(theirs)[-1]
        if ours and version not in here.versions(ours) and not here.took_back(version, there):
            source = there.corrected_by.get(theirs, theirs)
            conflict = f"it corrects this copy's #{ours}, which has been taken back here."
            self._corrections.append(PlannedEntry(source, version, conflict=conflict))

    def _compare_versions(self, ours: int, theirs: int) -> None:
        """Compare a step that is in force in both copies."""
        here, there = self._here, self._there
        version = there.versions(theirs)[-1]
        if version != here.versions(ours)[-1]:
            if correction := self._correction_for(ours, theirs):
                self._corrections.append(correction)
        elif _is_secret_row(there.step(theirs)) and not _is_secret_row(here.step(ours)):
            # Both copies imported the row, but only the other copy's file marked it as secret. No
            # entry there stands for that difference, so the correction's identity is derived.
            identity = digest(f"secret {version}".encode())
            if not here.took_back(identity, there):
                rewrite = Rewrite(ours, theirs)
                self._corrections.append(PlannedEntry(theirs, identity, rewrite=rewrite))
        elif theirs > there.last_shared:
            # An earlier merge carried this step, which may have numbered an adversary differently.
            their_names, our_names = new_words(there.step(theirs)), new_words(here.step(ours))
            self.names.update(zip(their_names, our_names, strict=False))

    def _correction_for(self, ours: int, theirs: int) -> PlannedEntry | None:
        """Return the correction that gives a step their version, or None to keep ours."""
        here, there = self._here, self._there
        our_versions, their_versions = here.versions(ours), there.versions(theirs)
        our_version, their_version = our_versions[-1], their_versions[-1]
        if here.took_back(their_version, there):
            return None
        if as_entered(here.step(ours)) == as_entered(there.step(theirs)):
            return None

        source = there.corrected_by.get(theirs, theirs)
        correction = PlannedEntry(source, their_version, rewrite=Rewrite(ours, theirs))
        we_had_theirs = their_version in our_versions
        they_had_ours = our_version in their_versions

        if undone := there.took_back(our_version, here):
            if not we_had_theirs:
                return correction
            # They went back to an earlier version by an undo, so it is the undo that is carried.
            undo = there.undone_by(undone)
            return correction._replace(source=undo, identity=there.identity[undo])
        if we_had_theirs:
            # We have moved on from their version, unless they have since returned to it from ours.
            is_their_correction = their_version != their_versions[0] and there.originated(
                their_version
            )
            return correction if they_had_ours and is_their_correction else None
        if they_had_ours:
            return correction
        our_correction = here.corrected_by.get(ours, ours)
        conflict = f"it corrects this copy's #{ours}, and so does #{our_correction} here."
        return correction._replace(conflict=conflict)

    def _combine_rulings(self) -> list[PlannedEntry]:
        """Return the strikes and corrections. A correction that dropped steps stays one entry."""
        corrections = []
        for correction in self._corrections:
            struck = self._strikes.get(correction.source)
            if correction.rewrite and struck and min(struck) > correction.rewrite.ours:
                del self._strikes[correction.source]
                correction = correction._replace(strikes=tuple(struck))
            corrections.append(correction)
        strikes = [
            PlannedEntry(source, self._there.identity[source], strikes=tuple(sorted(numbers)))
            for source, numbers in self._strikes.items()
        ]
        return strikes + corrections


def _is_secret_row(step: Step) -> bool:
    return isinstance(step.full_command, ImportRoll) and step.full_command.secret
