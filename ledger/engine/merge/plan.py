"""What one copy has that the other lacks.

It compares how each step stands on the two sides, and never replays the other's undos. So a word
that was taken back there is not published here, and a second merge finds nothing to do.
"""

from collections import defaultdict
from typing import NamedTuple

from ledger.core.commands import Decline, Dispute, OnRecord, Redo, Request, Reveal, Undo, Uphold
from ledger.core.entry import Entry, Step
from ledger.core.envelope import digest
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.duplicate_imports import content
from ledger.engine.merge.sides import Side
from ledger.mechanics.imported import ImportRoll


class Load(NamedTuple):
    """One entry to make. With none of the later fields, it is a step or a line of the record."""

    source: int  # the number that it goes by in the other copy
    identity: str
    strikes: tuple[int, ...] = ()  # steps here
    rewrites: tuple[int, int] | None = None  # a step here, and the one there that it becomes
    clash: str = ""  # why it cannot be carried


def gist(step: Step, *, note: bool = True) -> object:
    """What was entered, as against what came of it."""
    faces, command = [(die.sides, die.face) for die in step.full_dice], step.full_command
    if isinstance(command, ImportRoll):
        return content(command), command.remark, command.secret, note and step.full_note
    return command, faces, note and step.full_note


def coined(step: Step) -> list[str]:
    return [name for event in step.full_events for name in event.new_words()]


def has_more_to_show(reader: LogReader, step: Step, with_note: bool) -> bool:
    """Whether a reveal of this step would make anything public."""
    if step.hidden is None:
        return step.withheld
    public = reader.opened(step, reader.reveals(step.n))
    if with_note and step.full_note != public.full_note:
        return True
    return public.withheld and bool(step.hidden.command or step.hidden.events)


class MergePlan:
    def __init__(self, here: Side, there: Side) -> None:
        self.here, self.there = here, there
        self.subjects: dict[int, str] = {}  # by its number there, what a record's line is about
        self.names: dict[str, str] = {}
        self._steps: dict[str, Load] = {}
        self._rewrites: list[Load] = []
        self._strikes: defaultdict[int, list[int]] = defaultdict(list)
        for identity in there.steps:
            self._compare(identity, here.number(identity), there.number(identity))
        rulings = self._rulings()
        self._ruled = {
            number
            for load in rulings
            if load.identity not in here.left
            for number in (*load.strikes, *(load.rewrites or ())[:1])
        }
        self._coming = {load.identity for load in rulings if not load.clash} | self._steps.keys()
        self._coming -= here.left
        about_rulings, about_others = self._record()
        # The other's new steps were played on the past as it corrected it, so that comes first.
        self.every = sorted(about_rulings + rulings, key=_source) + sorted(
            [*self._steps.values(), *about_others], key=_source
        )

    @property
    def loads(self) -> list[Load]:
        """What is to be carried, less what an earlier merge was told to leave."""
        return [each for each in self.every if each.identity not in self.here.left]

    def _compare(self, identity: str, mine: int, theirs: int) -> None:
        here, there = self.here, self.there
        if here.in_force(mine) and there.in_force(theirs):
            self._compare_versions(mine, theirs)
        elif here.in_force(mine):
            if undone := there.took_back(identity, here):
                self._strikes[there.undone_by(undone)].append(mine)
            elif (by := there.struck_by(theirs)) and not here.took_back(there.identity[by], there):
                self._strikes[by].append(mine)
        elif there.in_force(theirs):
            struck = here.struck_by(mine)
            stays_struck = struck and not there.took_back(here.identity[struck], here)
            if stays_struck or here.took_back(identity, there):
                self._mind_a_lost_correction(mine, theirs)
                return
            self._steps[identity] = Load(theirs, identity)

    def _compare_versions(self, mine: int, theirs: int) -> None:
        here, there = self.here, self.there
        ours, others = here.versions(mine), there.versions(theirs)
        own, other = ours[-1], others[-1]
        if own == other and _is_secret_row(there.step(theirs)) > _is_secret_row(here.step(mine)):
            # Both imported it, and only the other's file marked it as a secret.
            load = Load(theirs, digest(f"secret {own}".encode()), rewrites=(mine, theirs))
            self._rewrites += [] if here.took_back(load.identity, there) else [load]
            return
        if own == other:
            if theirs > there.parted:
                new = coined(there.step(theirs)), coined(here.step(mine))
                self.names.update(zip(*new, strict=False))
            return
        if here.took_back(other, there) or gist(here.step(mine)) == gist(there.step(theirs)):
            return
        load = Load(there.corrected_by.get(theirs, theirs), other, rewrites=(mine, theirs))
        if undone := there.took_back(own, here):
            if other in ours:
                travel = there.undone_by(undone)
                load = load._replace(source=travel, identity=there.identity[travel])
        elif other in ours:
            # This copy has moved on from that version, unless the other has redone it since.
            if not (own in others and other != others[0] and there.made(other)):
                return
        elif own not in others:
            by = here.corrected_by.get(mine, mine)
            load = load._replace(clash=f"it corrects this copy's #{mine}, and so does #{by} here.")
        self._rewrites.append(load)

    def _mind_a_lost_correction(self, mine: int, theirs: int) -> None:
        here, there = self.here, self.there
        version = there.versions(theirs)[-1]
        if mine and version not in here.versions(mine) and not here.took_back(version, there):
            clash = f"it corrects this copy's #{mine}, which has been taken back here."
            self._rewrites.append(
                Load(there.corrected_by.get(theirs, theirs), version, clash=clash)
            )

    def _rulings(self) -> list[Load]:
        rewrites = []
        for load in self._rewrites:
            dropped = self._strikes.get(load.source)
            if load.rewrites and dropped and min(dropped) > load.rewrites[0]:
                rewrites.append(load._replace(strikes=tuple(self._strikes.pop(load.source))))
            else:
                rewrites.append(load)
        strikes = [
            Load(source, self.there.identity[source], tuple(sorted(numbers)))
            for source, numbers in self._strikes.items()
        ]
        return strikes + rewrites

    def _record(self) -> tuple[list[Load], list[Load]]:
        """The record's new lines: those about steps that are ruled on, and the others."""
        found: tuple[list[Load], list[Load]] = [], []
        here, there, seen = self.here, self.there, set()
        self._upholding: set[int] = set()
        self._stand_ins: dict[str, int] = {}
        for entry in there.record:
            identity = there.identity[entry.n]
            if isinstance(entry.command, Request):
                about, target, held = "", 0, here.numbers(identity)
            elif aim := self._aim_here(entry):
                about, target = aim
                held = [n for n in here.numbers(identity) if _aim(here.entry(n)) == target]
            else:
                continue
            if (identity, about) not in seen and self._is_wanted(entry, target, held) and not held:
                seen.add((identity, about))
                self.subjects[entry.n] = about
                if identity not in here.left:
                    self._coming.add(identity)
                found[target not in self._ruled].append(Load(entry.n, identity))
        return found

    def _aim_here(self, entry: Entry) -> tuple[str, int] | None:
        """The identity of what a line of the record is about, and its number if it is here already.

        An open dispute is never left behind. If its entry is not carried, it is about the step that
        that entry revised or else, with no identity, about the merge itself.
        """
        here, there = self.here, self.there
        subject = there.entry(_aim(entry))
        identity, is_dispute = there.identity[subject.n], isinstance(entry.command, Dispute)
        held = here.numbers(there.identity[entry.n]) if is_dispute else []
        if held and identity not in self._coming:
            self._stand_ins[identity] = _aim(here.entry(held[-1]))
        may_stand_in = isinstance(entry.command, Dispute | Uphold)
        if may_stand_in and (number := self._stand_ins.get(identity)):
            return here.identity[number], number
        for step in (subject, *subject.revised[:1]) if may_stand_in else (subject,):
            about = there.identity[step.n]
            if about in self._coming:
                return about, 0
            # The record stands even where the merge that brought it was undone.
            on_record = here.numbers(about) if isinstance(step.command, OnRecord) else []
            if number := here.number(about) or max(on_record, default=0):
                return about, number
        return ("", 0) if is_dispute and self._is_open(entry, subject) else None

    def _is_open(self, dispute: Entry, subject: Entry) -> bool:
        """An undo settles a dispute that was raised before it, unless it only passes over."""
        stands = isinstance(subject.command, OnRecord | Undo | Redo)
        is_undone = not stands and self.there.undone_by(subject.n) > dispute.n
        return dispute.n not in self.there.settled and not is_undone

    def _is_wanted(self, entry: Entry, target: int, held: list[int]) -> bool:
        match entry.command:
            case Dispute():
                by = self.there.settled.get(entry.n)
                if by and isinstance(by.command, Uphold):
                    if not any(number in self.here.settled for number in held):
                        self._upholding.add(by.n)
                    return True
                # It would stand open here if the ruling that settled it did not follow.
                return by is None or target in self._ruled
            case Reveal(with_note=with_note) if target:
                # A ruling decides every later step again, which may give it a new secret.
                may_change = any(number <= target for number in self._ruled)
                step = self.here.step(target)
                return may_change or has_more_to_show(self.here.reader, step, with_note)
            case Uphold():
                return entry.n in self._upholding
            case Request():
                # It would stand open here if the step that granted it did not follow.
                by = self.there.answers.get(entry.n)
                return not (by and by.approves) or self.there.identity[by.n] in self._steps
            case Decline():
                return not target or target in self.here.head.pointers.requests
        return True


def _is_secret_row(step: Step) -> bool:
    return isinstance(step.full_command, ImportRoll) and step.full_command.secret


def _source(load: Load) -> int:
    return load.source


def _aim(entry: Entry) -> int:
    return getattr(entry.command, "entry", 0) or 0
