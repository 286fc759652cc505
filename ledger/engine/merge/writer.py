"""Writes the entries of a merge, one for each thing that is carried."""

from collections.abc import Collection, Iterable
from contextlib import suppress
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
    Secret,
    Strike,
    Uphold,
)
from ledger.core.entry import Carried, Entry, Step
from ledger.core.envelope import digest
from ledger.core.hooks import Counterparts, KeepsMeaning
from ledger.core.refusals import Fault, Refusal, RulesChanged
from ledger.core.text import listed, numbered
from ledger.engine.log import second_tries
from ledger.engine.merge.carried import CarriedParts, mentioned, words_in
from ledger.engine.merge.duplicate_imports import Twins
from ledger.engine.merge.name_reuse import Namesakes
from ledger.engine.merge.plan import Load, MergePlan, coined, gist, has_more_to_show
from ledger.engine.merge.results import Apart, Unmergeable
from ledger.engine.write import corrections, reveals
from ledger.engine.write.submission import Submission
from ledger.engine.write.transaction import Transaction
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.turn import Reroll

MOST_NAMED = 8
DIGITS = "0123456789"


class MergeOptions(NamedTuple):
    source: str  # what the other copy is called
    drop: Collection[int] = ()
    keep: Collection[int] = ()
    forgive: bool = False
    under_new_rules: bool = False
    note: str = ""
    by: str = ""


class MergeWriter:
    def __init__(
        self,
        transaction: Transaction,
        plan: MergePlan,
        twins: Twins,
        wishes: MergeOptions,
        first: Entry,
    ) -> None:
        self._transaction, self._reader, self._wishes = transaction, transaction.reader, wishes
        self._here, self._there, self._names = plan.here, plan.there, dict(plan.names)
        self._subjects, self._twins = plan.subjects, twins
        self._placed: dict[str, int] = {}  # the entries that have been carried, by identity
        self._doubts: dict[int, str] = {}  # each stops the merge until the GM keeps or drops it
        self._table = self._reader.table(first)
        dropped = {*plan.here.left, *getattr(first.command, "left", ())}
        self._namesakes = Namesakes(self._reader, plan.here, plan.there, dropped)
        self._forgivable = self._drifted = False
        self.entries = [first]
        self.impossible: dict[int, str] = {}

    def named_here(self, name: str) -> str:
        """What something of the other copy's is called in this one."""
        characters = self._table.characters
        if name in self._names or name in characters:
            return self._names.get(name, name)
        return next((now for now in characters if name in characters[now].formerly), name)

    def doubt(self, doubled: dict[int, int]) -> None:
        for number, mine in doubled.items():
            if number not in self._wishes.drop:
                self._ask(
                    number, f"it may be the same as #{mine} here, and would then count twice."
                )

    def _ask(self, number: int, why: str) -> None:
        if number not in self._wishes.keep:
            self._doubts[number] = self.impossible[number] = why

    def carry(self, load: Load) -> None:
        try:
            self._write(load, self._wishes.forgive)
        except Fault:
            raise
        except Refusal as refusal:
            if self._doubts.pop(load.source, None) or load.source not in self.impossible:
                self.impossible[load.source] = refusal.cause
            self._drifted |= isinstance(refusal, RulesChanged)
            if not (self._wishes.forgive or self._forgivable or len(self.impossible) > MOST_NAMED):
                self._forgivable = self._would_be_forgiven(load)

    def refusal(self, apart: Apart) -> Unmergeable:
        named = sorted(self.impossible.items())
        numbers = [number for number, _ in named]
        reasons = " ".join(f"#{number}: {cause}" for number, cause in named[:MOST_NAMED])
        blocked = [number for number in numbers if number not in self._doubts]
        verdict = "can no longer happen here" if blocked == numbers else "cannot be merged unasked"
        advice = [
            f"Add --drop {_option(numbers)} to leave {'them' if named[1:] else 'it'} behind"
            + (", or first correct what is in the way here." if blocked else "."),
            f"Add --keep {_option(self._doubts)} to carry that all the same."
            if self._doubts
            else "",
            f"Add --forgive {corrections.FORGIVING}." if self._forgivable else "",
            "Add --yes to go on under today's rules." if self._drifted else "",
        ]
        cause = f"{numbered(numbers)} of {apart.source} {verdict}. {reasons}"
        return Unmergeable(cause, *advice, apart=apart, impossible=dict(named))

    def _would_be_forgiven(self, load: Load) -> bool:
        def attempt() -> None:
            if found := self._parcel(load, forgive=True):
                self._transaction.write(found[0], joined=True, cargo=found[1])

        with suppress(Refusal):
            self._transaction.atomically(attempt, keep=False)
            return True
        return False

    def _write(self, load: Load, forgive: bool) -> None:
        if not (found := self._parcel(load, forgive)):
            return
        entry, before, after, _ = self._transaction.write(found[0], joined=True, cargo=found[1])
        self.entries.append(entry)
        self._table = after.table
        self._placed.setdefault(load.identity, entry.n)
        if not isinstance(entry.command, OnRecord | Ruling):
            there = coined(self._there.step(load.source))
            self._names.update(zip(there, coined(entry), strict=False))
            self._namesakes.note(entry)
            if _outcomes(entry) != _outcomes(self._there.step(load.source)):
                self._ask(load.source, "its roll would have another outcome here than it had.")
        if more := self._published_only_here(load, entry, before.public):
            self._ask(load.source, f"here it would show the players {more}, and there it did not.")

    def _published_only_here(self, load: Load, entry: Entry, public: Any) -> str:
        """What a carried entry makes public beyond what it did in the other copy, or ""."""
        if isinstance(entry.command, Reveal):
            return self._revealed_only_here(load, entry, public)
        if isinstance(entry.command, OnRecord):
            return ""
        if isinstance(entry.command, Ruling):
            # A ruling decides this copy's later steps again, which the other never saw.
            versions = (self._reader.version(s.n, self.entries[-2]) for s in entry.revised)
            known = {*public.named(), *(word for old in versions if old for word in _public(old))}
            if load.rewrites:
                known |= set(_public(entry.revised[0]))
            known |= {
                word for step in self._there.entry(load.source).revised for word in _public(step)
            }
            kinds = {word.rstrip(DIGITS) for word in known}
            new = (word for step in entry.revised for word in _public(step))
            return listed(word for word in new if word.rstrip(DIGITS) not in kinds)
        step = self._there.step(load.source)
        if isinstance(step.command, Secret) and not isinstance(entry.command, Secret):
            return "" if self._there.reader.reveal_of(step) else "all of it"
        return listed(_public(entry)[len(_public(step)) :])

    def _revealed_only_here(self, load: Load, reveal: Entry, public: Any) -> str:
        """The table's secrets that a step holds as it came out here, and did not hold there."""
        there = mentioned(self._revealed(self._there.entry(load.source)))
        known = {*words_in(public), *there, *map(self.named_here, there)}
        shown = [step for _, step in reveals.shown_by(self._reader, reveal)]
        if not (new := {word for step in shown for word in mentioned(step)} - known):
            return ""
        before = self._reader.table(self._reader.journal.entry(shown[0].n - 1))
        return listed(sorted(new.intersection(words_in(before))))

    def _parcel(self, load: Load, forgive: bool) -> tuple[Submission, CarriedParts] | None:
        """What to write for a load, or None if there turns out to be no need."""
        if load.clash:
            raise Refusal(load.clash)
        source = self._there.entry(load.source)
        earlier = source.carried
        carried = Carried(
            self.entries[0].n, source.n, load.identity, earlier.time if earlier else source.time
        )
        if load.strikes or load.rewrites:
            submission, cargo = self._ruling(load, source, carried, forgive)
        elif isinstance(source.command, Request):
            submission, cargo = (
                Submission(self._request(source, source.command)),
                CarriedParts(carried),
            )
        elif isinstance(source.command, OnRecord):
            if not (command := self._on_record(source)):
                return None
            submission, cargo = Submission(command), CarriedParts(carried)
        else:
            again = bool(source.repeats or (earlier and earlier.again))
            harmless = again and not second_tries.is_fresh_chance(self._there.reader, source)
            carried = replace(carried, again=again, harmless=harmless)
            submission, cargo = self._new_step(source.n, carried, forgive)
        if isinstance(source.command, Bookkeeping):
            submission = submission._replace(note=source.full_note)
            cargo = cargo._replace(secret_reason=not source.note)
        asked = self._number_here(self._there.identity[source.approves])
        approves = asked if asked in self.entries[-1].pointers.requests else 0
        return submission._replace(by=source.by, approves=approves), cargo

    def _number_here(self, identity: str) -> int:
        return self._placed.get(identity) or max(self._here.numbers(identity), default=0)

    def _step_here(self, number: int) -> int:
        """The number here of a step of the other copy's, or 0."""
        return self._held(self._there.identity[number])

    def _held(self, identity: str) -> int:
        return self._placed.get(identity) or self._here.number(identity)

    def _request(self, source: Entry, request: Request) -> Request:
        if request.about > self._there.parted and source.n not in self._there.answers:
            raise Refusal("it asks about an entry by a number that is another's here.")
        return request

    def _new_step(
        self, number: int, carried: Carried, forgive: bool
    ) -> tuple[Submission, CarriedParts]:
        submission, cargo = self._step(number, carried, forgive)
        there = self._there.table_before(number)
        self._names |= self._namesakes.characters(there, self._table)
        if others := list(self._namesakes.mistaken(number, there, self._table, self.named_here)):
            self._ask(number, f"it was about another {listed(others)} than this copy now has.")
        command = submission.command
        if isinstance(command, KeepsMeaning):
            counterparts = Counterparts(self.named_here, self._step_here, is_merge=True)
            command = command.as_meant(there, self._table, counterparts)
        touched = {*mentioned(self._there.step(number)), *there.characters}
        reach = {self.named_here(name) for name in touched & there.named()}
        return submission._replace(command=command), cargo._replace(reach=reach)

    def _step(
        self, number: int, carried: Carried, forgive: bool
    ) -> tuple[Submission, CarriedParts]:
        step, version = self._there.step(number), self._there.versions(number)[-1]
        if step.withheld:
            raise Refusal("it has a secret that is not in that copy.")
        dice = tuple(corrections.pool_of(self._there.entry(number), step))
        carried = replace(carried, version="" if version == carried.hash else version)
        cargo = CarriedParts(
            carried, dice, forgive or step.forgiven, not step.note, names=self._names
        )
        command = step.full_command
        if isinstance(command, ImportRoll):
            command = self._twins.as_kept_here(command, self._table.last_session)
        return Submission(command, note=step.full_note), cargo

    def _ruling(
        self, load: Load, source: Entry, carried: Carried, forgive: bool
    ) -> tuple[Submission, CarriedParts]:
        # What the GM agreed to there need not be agreed to again.
        ruled = source.command
        forgive |= isinstance(ruled, Reroll) or (isinstance(ruled, Ruling) and ruled.forgive)
        anew = self._wishes.under_new_rules or getattr(ruled, "under_new_rules", False)
        if not load.rewrites:
            strike = Strike(load.strikes[0], load.strikes[1:], forgive, anew)
            return Submission(strike), CarriedParts(carried)
        instead, cargo = self._step(load.rewrites[1], carried, forgive)
        correct = Correct(load.rewrites[0], load.strikes, cargo.forgiving, anew)
        return Submission(correct, instead=instead), cargo

    def _on_record(self, source: Entry) -> OnRecord | None:
        command: Any = source.command
        about, head = self._subjects[source.n], self.entries[-1]
        number = self._held(about) or self._on_the_record(about)
        if not number:
            if not isinstance(command, Dispute) or source.n in self._there.settled:
                return None
            number = self.entries[0].n
        if isinstance(command, Decline) and number not in head.pointers.requests:
            return None
        if isinstance(command, Uphold) and number not in head.pointers.disputed:
            return None
        if isinstance(command, Reveal):
            step = self._reader.standing(number, head).step or self._reader.journal.entry(number)
            if not has_more_to_show(self._reader, step, command.with_note):
                return None
            alike = [step, self._there.step(command.entry)] if about in self._placed else [step]
            shown = gist(self._revealed(source), note=command.with_note)
            if shown not in [gist(each, note=command.with_note) for each in alike]:
                raise Refusal(f"it reveals what is #{number} here, but not as that now stands.")
        return replace(command, entry=number)  # type: ignore[no-any-return]

    def _on_the_record(self, identity: str) -> int:
        number = self._number_here(identity)
        return number if number and isinstance(self._here.entry(number).command, OnRecord) else 0

    def _revealed(self, reveal: Entry) -> Step:
        reader, part = self._there.reader, digest(reveal.disclosed.encode())
        versions = reveals.versions(reader, getattr(reveal.command, "entry", 0), reveal.n)
        found = next((step for _, step in versions if step.part == part), None)
        if found is None:
            raise Refusal("it reveals something that its entry did not hold.")
        return reader.disclosed(found)


def _outcomes(step: Step) -> list[object]:
    return [event.facts().get("outcome") for event in step.full_events if event.is_roll]


def _public(step: Step) -> list[str]:
    """The GM's own words that a step makes public."""
    return [word for event in step.events for word in event.new_words()]


def _option(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers)))
