"""Writes a merge: one entry that opens it, and one joined to that for each thing carried."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.core.advice import Terminal
from ledger.core.commands import (
    Bookkeeping,
    Correct,
    Merge,
    OnRecord,
    Reveal,
    Ruling,
    Strike,
    Uphold,
)
from ledger.core.entry import Carried, Entry, Step
from ledger.core.envelope import digest
from ledger.core.refusals import Damaged, Fault, Refusal, RulesChanged, TooNew
from ledger.core.text import numbered
from ledger.engine import corrections, reveals, second_tries
from ledger.engine.cargo import Cargo
from ledger.engine.log_reader import LogReader
from ledger.engine.merge.findings import Apart, Merged, Unmergeable
from ledger.engine.merge.plan import Load, Plan, coined, gist, has_more_to_show
from ledger.engine.merge.sides import Side, last_shared
from ledger.engine.submission import Submission
from ledger.engine.transaction import Transaction
from ledger.mechanics.turn import Reroll

MOST_NAMED = 8


class Wishes(NamedTuple):
    source: str  # what the other copy is called
    drop: Collection[int] = ()
    forgive: bool = False
    under_new_rules: bool = False
    note: str = ""
    by: str = ""


@contextmanager
def reading(source: str) -> Iterator[None]:
    """So that nobody takes a fault in the other copy for one in their own."""
    try:
        yield
    except Damaged as fault:
        raise Refusal(
            f"in {source}, {fault.cause}",
            Terminal("ledger -c THAT-FILE recover NEW.ledger saves what is sound. Merge that."),
        ) from None
    except TooNew as fault:
        raise Refusal(f"in {source}, {fault.cause}", *fault.advice) from None


def merge(transaction: Transaction, other: LogReader, last: int, wishes: Wishes) -> Merged:
    """The caller makes it all or nothing."""
    reader, source = transaction.reader, wishes.source
    head = reader.journal.entry(transaction.newest())
    with reading(source):
        for _ in other.journal.envelopes(1, last):
            pass
        their_head = other.journal.entry(last)
    parted = last_shared(reader, other, min(head.n, last))
    if not parted:
        raise Refusal(
            f"{source} is not a copy of this campaign: they were created separately.",
            "Give a copy, a backup or an export of this one.",
        )
    here = Side(reader, head, parted)
    with reading(source):
        there = Side(other, their_head, parted)
    plan = Plan(here, there)
    apart = Apart(source, parted, _sources(Plan(there, here).loads), _sources(plan.loads))
    if stray := sorted(set(wishes.drop) - set(_sources(plan.every)) - _left(here, there)):
        raise Refusal(
            f"{numbered(stray)} of {source} would not be carried, so there is nothing to drop.",
            "--drop takes the other copy's numbers, as --dry-run lists them.",
        )
    before = reader.table(head)
    if not plan.loads:
        return Merged(apart, before, before)
    dropped = [load for load in plan.loads if load.source in wishes.drop]
    opening = Merge(source, parted, tuple(dict.fromkeys(load.identity for load in dropped)))
    made = Submission(opening, note=wishes.note, by=wishes.by)
    carrier = Carrier(transaction, plan, wishes, transaction.write(made, cargo=Cargo()).entry)
    for load in plan.loads:
        if load.source not in wishes.drop:
            carrier.carry(load)
    if carrier.impossible:
        raise carrier.refusal(apart)
    after = reader.table(carrier.entries[-1])
    following, _ = transaction.writer.seals.usable(head.position) or (None, None)
    foretold = (
        following
        and following.seal <= parted
        and there.drawn.get(following.seal, 0) > following.draw
    )
    return Merged(apart, before, after, tuple(carrier.entries), _sources(dropped), bool(foretold))


def _sources(loads: list[Load]) -> tuple[int, ...]:
    return tuple(sorted({load.source for load in loads}))


def _left(here: Side, there: Side) -> set[int]:
    return {number for identity in here.left for number in there.numbers(identity)}


class Carrier:
    def __init__(self, transaction: Transaction, plan: Plan, wishes: Wishes, first: Entry) -> None:
        self._transaction, self._reader, self._wishes = transaction, transaction.reader, wishes
        self._here, self._there, self._names = plan.here, plan.there, dict(plan.names)
        self._placed: dict[str, int] = {}  # the steps that have been carried, by identity
        self._forgivable = self._drifted = False
        self.entries = [first]
        self.impossible: dict[int, str] = {}

    def carry(self, load: Load) -> None:
        try:
            self._write(load, self._wishes.forgive)
        except Fault:
            raise
        except Refusal as refusal:
            self.impossible.setdefault(load.source, refusal.cause)
            self._drifted |= isinstance(refusal, RulesChanged)
            if not (self._wishes.forgive or self._forgivable or len(self.impossible) > MOST_NAMED):
                self._forgivable = self._would_be_forgiven(load)

    def refusal(self, apart: Apart) -> Unmergeable:
        named = sorted(self.impossible.items())
        numbers = [number for number, _ in named]
        reasons = " ".join(f"#{number}: {cause}" for number, cause in named[:MOST_NAMED])
        return Unmergeable(
            f"{numbered(numbers)} of {apart.source} can no longer happen here. {reasons}",
            f"Add --drop {','.join(map(str, numbers))} to leave {'them' if named[1:] else 'it'} "
            "behind, or first correct what is in the way here.",
            f"Add --forgive {corrections.FORGIVING}." * self._forgivable,
            "Add --yes to go on under today's rules." * self._drifted,
            apart=apart,
            impossible=dict(named),
        )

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
        entry = self._transaction.write(found[0], joined=True, cargo=found[1]).entry
        self.entries.append(entry)
        if not isinstance(entry.command, OnRecord | Ruling):
            self._placed[load.identity] = entry.n
            there = coined(self._there.step(load.source))
            self._names.update(zip(there, coined(entry), strict=False))

    def _parcel(self, load: Load, forgive: bool) -> tuple[Submission, Cargo] | None:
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
        elif isinstance(source.command, OnRecord):
            if not (command := self._on_record(source)):
                return None
            submission, cargo = Submission(command), Cargo(carried)
        else:
            again = bool(source.repeats or (earlier and earlier.again))
            harmless = again and not second_tries.is_fresh_chance(self._there.reader, source)
            carried = replace(carried, again=again, harmless=harmless)
            submission, cargo = self._step(source.n, carried, forgive)
        if isinstance(source.command, Bookkeeping):
            submission = submission._replace(note=source.full_note)
            cargo = cargo._replace(secret_reason=not source.note)
        return submission._replace(by=source.by), cargo

    def _step(self, number: int, carried: Carried, forgive: bool) -> tuple[Submission, Cargo]:
        step, version = self._there.step(number), self._there.versions(number)[-1]
        if step.withheld:
            raise Refusal("it has a secret that is not in that copy.")
        dice = tuple(corrections.pool_of(self._there.entry(number), step))
        carried = replace(carried, version="" if version == carried.hash else version)
        cargo = Cargo(carried, dice, forgive or step.forgiven, not step.note, names=self._names)
        return Submission(step.full_command, note=step.full_note), cargo

    def _ruling(
        self, load: Load, source: Entry, carried: Carried, forgive: bool
    ) -> tuple[Submission, Cargo]:
        # What the GM agreed to there need not be agreed to again.
        ruled = source.command
        forgive |= isinstance(ruled, Reroll) or (isinstance(ruled, Ruling) and ruled.forgive)
        anew = self._wishes.under_new_rules or getattr(ruled, "under_new_rules", False)
        if not load.rewrites:
            strike = Strike(load.strikes[0], load.strikes[1:], forgive, anew)
            return Submission(strike), Cargo(carried)
        instead, cargo = self._step(load.rewrites[1], carried, forgive)
        correct = Correct(load.rewrites[0], load.strikes, cargo.forgiving, anew)
        return Submission(correct, instead=instead), cargo

    def _on_record(self, source: Entry) -> OnRecord | None:
        command: Any = source.command
        about, head = self._there.identity[command.entry], self.entries[-1]
        if not (number := self._placed.get(about) or self._here.number(about)):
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

    def _revealed(self, reveal: Entry) -> Step:
        reader, part = self._there.reader, digest(reveal.disclosed.encode())
        versions = reveals.versions(reader, getattr(reveal.command, "entry", 0), reveal.n)
        found = next((step for _, step in versions if step.part == part), None)
        if found is None:
            raise Refusal("it reveals something that its entry did not hold.")
        return reader.disclosed(found)
