"""Chooses which of the other copy's disputes, upholds, requests, declines and reveals to carry.

These entries are *on the record*: no undo takes them back. Except for a request, each is about an
earlier entry, its *subject*. An entry is carried if its subject is here already or is being carried
too, and if the entry would still mean something here.

An open dispute is never left behind. If its subject is not carried, the dispute gets a *stand-in*
subject: the step that the real subject revised, or else the entry that opens the merge.
"""

from typing import NamedTuple

from ledger.core.commands import Decline, Dispute, OnRecord, Redo, Request, Reveal, Undo, Uphold
from ledger.core.entry import Entry, Step
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.sides import CopyIndex
from ledger.engine.write.reveals import has_more_to_show


class Subject(NamedTuple):
    """The entry that an entry on the record will be about in this copy."""

    identity: str
    number: int  # its number here, or 0 if it has yet to be carried


# For a request, and for a dispute that is put against the merge itself.
NO_SUBJECT = Subject("", 0)


class RecordComparison:
    """Finds the entries on the record that a merge must write, given its steps and rulings.

    Those `about_ruled_steps` are listed apart from those `about_the_rest`, since they have to be
    written in order with the rulings. A dispute, for example, must precede the strike that settles
    it.
    """

    def __init__(
        self,
        here: CopyIndex,
        there: CopyIndex,
        new_steps: list[PlannedEntry],
        rulings: list[PlannedEntry],
    ) -> None:
        self._here = here
        self._there = there
        self._new_steps = {planned.identity for planned in new_steps}
        self._ruled_steps = _steps_ruled_on(rulings, here.dropped)
        possible_rulings = {ruling.identity for ruling in rulings if not ruling.conflict}
        # The identities of everything that this merge is going to carry.
        self._incoming = (self._new_steps | possible_rulings) - here.dropped
        self._wanted_upholds: set[int] = set()  # by their numbers there
        # disputed entry's identity -> the number here of the subject that an earlier merge gave the
        # dispute
        self._stand_ins: dict[str, int] = {}
        self._planned: set[tuple[str, str]] = set()  # (entry's identity, subject's identity)

        self.about_ruled_steps: list[PlannedEntry] = []
        self.about_the_rest: list[PlannedEntry] = []
        for entry in there.record:
            self._compare(entry)

    def _compare(self, entry: Entry) -> None:
        here = self._here
        identity = self._there.identity[entry.n]
        subject = self._subject_here(entry)
        if subject is None or (identity, subject.identity) in self._planned:
            return
        copies_here = here.all_numbers(identity)
        if not isinstance(entry.command, Request):
            copies_here = [
                number
                for number in copies_here
                if _subject_number(here.entry(number)) == subject.number
            ]
        if isinstance(entry.command, Dispute):
            self._want_its_uphold(entry, copies_here)
        if copies_here or not self._is_wanted(entry, subject):
            return

        self._planned.add((identity, subject.identity))
        planned = PlannedEntry(entry.n, identity, subject=subject.identity)
        if identity not in here.dropped:
            self._incoming.add(identity)
        if subject.number in self._ruled_steps:
            self.about_ruled_steps.append(planned)
        else:
            self.about_the_rest.append(planned)

    def _subject_here(self, entry: Entry) -> Subject | None:
        """Return what an entry will be about in this copy, or None if there is nothing."""
        if isinstance(entry.command, Request):
            return NO_SUBJECT
        their_subject = self._there.entry(_subject_number(entry))
        if not isinstance(entry.command, Dispute | Uphold):
            return self._find_here(their_subject)

        is_dispute = isinstance(entry.command, Dispute)
        if is_dispute:
            self._remember_stand_in(entry, their_subject)
        if stand_in := self._stand_ins.get(self._there.identity[their_subject.n]):
            return Subject(self._here.identity[stand_in], stand_in)
        # A reroll, say, may be carried only as a part of the step that it revised.
        for candidate in (their_subject, *their_subject.revised[:1]):
            if subject := self._find_here(candidate):
                return subject
        if is_dispute and self._is_open(entry, their_subject):
            return NO_SUBJECT
        return None

    def _remember_stand_in(self, dispute: Entry, their_subject: Entry) -> None:
        """If this copy has the dispute already, remember which entry it is against here."""
        subject_identity = self._there.identity[their_subject.n]
        copies_here = self._here.all_numbers(self._there.identity[dispute.n])
        if copies_here and subject_identity not in self._incoming:
            self._stand_ins[subject_identity] = _subject_number(self._here.entry(copies_here[-1]))

    def _find_here(self, theirs: Step) -> Subject | None:
        """Return an entry of the other copy's as a subject, if it is here or is being carried."""
        identity = self._there.identity[theirs.n]
        if identity in self._incoming:
            return Subject(identity, 0)
        number = self._here.number(identity)
        if not number and isinstance(theirs.command, OnRecord):
            # An entry on the record stands even if the merge that carried it was undone.
            number = max(self._here.all_numbers(identity), default=0)
        return Subject(identity, number) if number else None

    def _is_open(self, dispute: Entry, subject: Entry) -> bool:
        """Return whether a dispute is open there. Undoing its subject afterwards settles it too."""
        can_be_undone = not isinstance(subject.command, OnRecord | Undo | Redo)
        if can_be_undone and self._there.undone_by(subject.n) > dispute.n:
            return False
        return dispute.n not in self._there.settled_by

    def _want_its_uphold(self, dispute: Entry, copies_here: list[int]) -> None:
        """Mark the uphold that settled a dispute there for carrying, unless it is settled here."""
        settlement = self._there.settled_by.get(dispute.n)
        is_settled_here = any(number in self._here.settled_by for number in copies_here)
        if settlement and isinstance(settlement.command, Uphold) and not is_settled_here:
            self._wanted_upholds.add(settlement.n)

    def _is_wanted(self, entry: Entry, subject: Subject) -> bool:
        """Return whether an entry that this copy lacks would still mean something here."""
        here, there = self._here, self._there
        match entry.command:
            case Dispute():
                settlement = there.settled_by.get(entry.n)
                if settlement is None or isinstance(settlement.command, Uphold):
                    return True
                # A ruling settled the dispute. Without that ruling, it would stay open here.
                return subject.number in self._ruled_steps
            case Uphold():
                return entry.n in self._wanted_upholds
            case Request():
                answer = there.answered_by.get(entry.n)
                if answer and answer.approves:
                    # Without the step that granted it, the request would stay open here.
                    return there.identity[answer.n] in self._new_steps
                return True
            case Decline() if subject.number:
                return subject.number in here.head.pointers.requests
            case Reveal(with_note=with_note) if subject.number:
                # A ruling decides every later step again, which may give the subject a new secret.
                if any(number <= subject.number for number in self._ruled_steps):
                    return True
                return has_more_to_show(here.reader, here.step(subject.number), with_note)
        return True


def _steps_ruled_on(rulings: list[PlannedEntry], dropped: set[str]) -> set[int]:
    """Return the numbers of the steps here that these rulings will strike or correct."""
    numbers: set[int] = set()
    for ruling in rulings:
        if ruling.identity not in dropped:
            numbers.update(ruling.strikes)
            if ruling.rewrite:
                numbers.add(ruling.rewrite.ours)
    return numbers


def _subject_number(entry: Entry) -> int:
    """Return the number of the entry that this one is about, in its own copy, or 0."""
    return getattr(entry.command, "entry", 0) or 0
