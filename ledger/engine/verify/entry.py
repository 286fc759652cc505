"""Checks each entry against all that came before it: its place, its dice and its rules."""

from collections import Counter
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ledger.core.commands import (
    Approve,
    Bookkeeping,
    Correct,
    Correction,
    Create,
    Decline,
    Dispute,
    Merge,
    OnRecord,
    Request,
    Reveal,
    Ruling,
    Secret,
    Uphold,
)
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Damaged, Fault, Refusal, Withheld
from ledger.core.vocabulary import Event
from ledger.dice.sources import Recorded, Typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance
from ledger.engine.proof.seals import check_draw
from ledger.engine.verify.results import Verified
from ledger.engine.write import corrections, on_record, reveals
from ledger.engine.write.entry_writer import NOTHING
from ledger.engine.write.placement import Placement, place
from ledger.mechanics.countdown_events import CountdownRevealed
from ledger.mechanics.turn import Reroll

NOT_DECIDED = "has results that do not follow from its command and dice"
NOT_MADE = "is not an entry that the ledger could have made"
CARRIABLE = (Ruling, Dispute, Uphold, Reveal, Request, Decline)


class Verifier:
    def __init__(self, reader: LogReader, *, rules: bool = True, after: Entry = NOTHING) -> None:
        self._reader, self._rules = reader, rules
        self._previous = after
        # Whether a hidden part is, or may be, missing from what came before.
        self._partial = after is not NOTHING
        self.found = Verified()
        self.fixed = 0, ""  # the latest entry that another revision decided, and what has changed

    def check(self, entry: Entry) -> StateAt:
        """Check the next entry, and return the state after it. The caller remembers that."""
        reader, previous, found = self._reader, self._previous, self.found
        if entry.prev != previous.hash:
            raise Damaged(entry.n, f"does not follow #{previous.n}: the chain is broken")
        if entry.rules < previous.rules or entry.engine < previous.engine:
            raise Damaged(entry.n, "claims older rules than the entry before it")
        withheld = entry.withheld if entry.part else False
        self._partial |= withheld
        found.lacking += withheld
        try:
            placed = place(
                reader,
                previous,
                entry,
                entry.joined,
                entry.revised,
                entry.engine,
                entry.carried,
                entry.approves,
            )
            claimed = entry.base, entry.pointers, entry.repeats, entry.moved, entry.rank, entry.skip
            if placed != Placement(*claimed):
                raise Damaged(entry.n, "misstates its place in the history")
            check_draw(reader, previous.position, entry)
            _check_carrying(previous, entry)
            if entry.rules < 1 or (type(entry.command) is Create) != (entry.n == 1):
                raise Damaged(entry.n, NOT_MADE)
            if type(entry.command) is Approve or (entry.approves and entry.seat):
                raise Damaged(entry.n, NOT_MADE)
            if entry.approves:
                on_record.require_open_request(previous, entry.approves)
            bookkeeping = isinstance(entry.command, Bookkeeping)
            if (entry.disclosed or entry.disclosed_too) and type(entry.command) is not Reveal:
                raise Damaged(entry.n, NOT_DECIDED)
            if bookkeeping and isinstance(entry.command, Correction):
                moment = self._correction(entry)
            elif entry.revised or entry.struck:
                raise Damaged(entry.n, "changes earlier entries, but is no correction")
            else:
                moment = self._bookkeeping(entry) if bookkeeping else self._step(entry, withheld)
        except Fault:
            raise
        except Refusal as refusal:
            raise Damaged(entry.n, f"breaks a rule: {refusal.cause.rstrip('.')}") from None
        except (LookupError, AttributeError, TypeError, ValueError):
            raise Damaged(entry.n, "does not fit the entries before it") from None
        if entry.draw is None or entry.position.seal == entry.n:
            found.unproved_rolls += entry.is_roll
        elif entry.draw.digest and withheld:
            found.secret_rolls += 1
        else:
            found.sealed_rolls += 1
        if entry.seal and entry.position.seal == entry.n > 1:
            found.resealed.append(entry.n)
        self._previous, found.entries, found.head = entry, entry.n, entry.hash
        return moment

    def _excused(self, entry: Entry, table: Any, step: Step) -> bool:
        """Whether a later revision lists this step's case as changed."""
        if fix := self._reader.game.fixed_since(entry, table, step):
            self.found.other_rules += self.fixed[0] != entry.n
            self.fixed = entry.n, fix
        return bool(fix)

    def _step(self, entry: Entry, withheld: bool) -> StateAt:
        game, before = self._reader.game, self._reader.moment(self._previous)
        if withheld and entry.dice and isinstance(entry.command, Secret):
            raise Damaged(entry.n, NOT_DECIDED)
        if not self._rules:
            return advance(before, entry)
        try:
            if entry.forgiven and entry.carried:
                step, table = corrections.decide_on(
                    self._reader,
                    before.table,
                    entry.full_command,
                    entry.full_dice,
                    entry.n,
                    "",
                    True,
                    unseen=entry.unseen,
                )
            else:
                step, table = game.decide(
                    before.table,
                    entry.full_command,
                    Recorded(entry.full_dice),
                    entry.n,
                    unseen=entry.unseen,
                )
        except Refusal:
            # What is left of a command without its secret may not stand alone.
            if withheld:
                self.found.withheld += 1
            elif not self._excused(entry, before.table, entry):
                raise
            return advance(before, entry)
        if withheld:
            step, table = replace(step, hidden=None), None
        stored = entry
        if entry.n == 1:
            begun: Any = entry.events
            stored = replace(entry, events=tuple(map(game.with_defaults, begun)))
        if corrections.same(step, stored):
            return advance(before, entry, table)
        if not self._excused(entry, before.table, entry):
            raise Damaged(entry.n, NOT_DECIDED)
        return advance(before, entry)

    def _bookkeeping(self, entry: Entry) -> StateAt:
        reader, command = self._reader, entry.command
        if isinstance(command, OnRecord):
            on_record.require_sound(reader, self._previous, command)
        if isinstance(command, Reveal):
            self._disclosure(entry)
        moment = reader.moment(reader.journal.entry(entry.base))
        events = entry.full_events
        if entry.full_dice or entry.full_command != command:
            raise Damaged(entry.n, NOT_DECIDED)
        if events != on_record.unveiled(reader, moment.table, entry.n, command):
            if not self._partial or not all(isinstance(e, CountdownRevealed) for e in events):
                raise Damaged(entry.n, NOT_DECIDED)
            self.found.withheld += 1
        return advance(moment, entry)

    def _disclosure(self, entry: Entry) -> None:
        """What comes out has to hold up as it would have, had it been public from the start."""
        reader = self._reader
        for holder, step in reveals.shown_by(reader, entry):
            if isinstance(step, Entry):
                previous = reader.journal.entry(step.n - 1)
                check_draw(reader, previous.position, step)
                _check_carrying(previous, step)
            else:
                self._require_own_dice(holder, step, entry)
            if self._rules and isinstance(step.command, Secret):
                self._decide_revealed(holder, step)

    def _decide_revealed(self, holder: Entry, step: Step) -> None:
        reader = self._reader
        table = reader.timeline.table(PlayPath(reader.journal, holder), step.n - 1)
        try:
            today, _ = reader.game.decide(
                table, step.full_command, Recorded(step.full_dice), step.n, unseen=step.unseen
            )
        except Fault:
            raise
        except Refusal:
            return  # It rests on another secret.
        if corrections.same(today, step) or reader.game.fixed_since(holder, table, step):
            return
        # A secret step may add to secret state that this copy lacks, as a staged adversary joins
        # those who were staged before it. One with dice, or with no effect, is always held to it.
        changes_secrets = any(type(event).apply is not Event.apply for event in step.full_events)
        if step.full_dice or not (self._partial and changes_secrets):
            raise Damaged(holder.n, NOT_DECIDED)

    def _correction(self, entry: Entry) -> StateAt:
        reader, previous = self._reader, self._previous
        self._partial = self._partial or any(step.withheld for step in entry.revised)
        if entry.full_events or entry.full_command != entry.command:
            raise Damaged(entry.n, NOT_DECIDED)
        for step in entry.revised:
            self._require_own_dice(entry, step, entry)
        try:
            if self._rules:
                revised, struck, moment = self._revision(entry)
                if (
                    struck != entry.struck
                    or [step.n for step in revised] != [step.n for step in entry.revised]
                    or not all(map(corrections.same, revised, entry.revised))
                ):
                    raise Damaged(entry.n, NOT_DECIDED)
                return moment
        except Withheld:
            if not self._partial:
                raise
            self.found.withheld += 1
        first = min((*entry.struck, *(step.n for step in entry.revised)), default=entry.n)
        path = PlayPath(reader.journal, entry)
        moment = reader.timeline.moment(path, first - 1)
        for _, step in path.steps(first, previous.n):
            moment = advance(moment, step)
        return moment

    def _revision(self, entry: Entry) -> corrections.Revision:
        reader, command = self._reader, entry.command
        versions: dict[int, Step | None] = dict.fromkeys(entry.struck)
        versions |= {step.n: step for step in entry.revised}

        def settle(table: Any, old: Step, today: Step | None) -> Step | None:
            stored = versions.get(old.n, old)
            alike = corrections.same(today, stored) if today and stored else today is stored
            return today if alike or not self._excused(entry, table, stored or old) else stored

        if isinstance(command, Reroll):
            dice = Recorded(entry.dice)
            return corrections.reroll(reader, self._previous, command, dice, settle, entry.engine)
        if not isinstance(command, Ruling) or entry.dice:
            raise Damaged(entry.n, NOT_DECIDED)
        if any(step.withheld for step in entry.revised):
            raise Withheld("a revised step is secret.")

        def as_stored(table: Any, first: Entry, old: Step) -> tuple[Step, Any]:
            new = entry.revised[0]
            typed = {die.origin for die in new.full_dice} == {"typed"}
            faces = [die.face for die in new.full_dice]
            dice = Typed(faces) if typed else corrections.pool_of(first, old)
            if _brings_dice(entry, new):
                dice = new.full_dice
            return corrections.decide_on(
                reader,
                table,
                new.full_command,
                dice,
                old.n,
                forgiving=command.forgive,
                unseen=old.unseen,
            )

        ruling = replace(command, under_new_rules=True)
        return corrections.rule(
            reader,
            self._previous,
            ruling,
            as_stored if isinstance(command, Correct) else None,
            settle,
            entry.engine,
        )

    def _require_own_dice(self, correction: Entry, step: Step, now: Entry) -> None:
        """A revised step's dice have to be those that it had, each in the role that it had."""
        if not 1 < step.n < correction.n:
            raise Damaged(correction.n, "revises an entry that is not before it")
        proved = own_dice(self._reader, correction, step, now)
        if proved is False or (proved is None and now.engine > 1):
            raise Damaged(correction.n, f"gives #{step.n} a die that was never rolled for it")
        unchecked = self.found.unchecked
        if proved and step.n in unchecked:
            unchecked.remove(step.n)
        elif proved is None and step.n not in unchecked:
            unchecked.append(step.n)


def _check_carrying(previous: Entry, entry: Entry) -> None:
    """Only a merge brings dice on trust, and none of what it brings passes for sealed."""
    command, carried = entry.command, entry.carried
    if carried is None:
        # An import corrects and strikes the rolls whose rows were edited.
        is_edit = isinstance(command, Ruling) and entry.engine > 1 and not entry.seat
        if entry.joined and isinstance(command, Bookkeeping) and not is_edit:
            raise Damaged(entry.n, NOT_DECIDED)
        if entry.unseen:
            raise Damaged(entry.n, NOT_MADE)
        if any(die.origin == "carried" for die in entry.full_dice):
            raise Damaged(entry.n, "has carried dice, but no merge brought it")
        if isinstance(command, Merge) and (entry.seat or entry.engine < 2):
            raise Damaged(entry.n, NOT_MADE)
        return
    opened = previous.carried.merge if previous.carried else 0
    if (
        carried.merge != (previous.n if isinstance(previous.command, Merge) else opened or None)
        or not entry.joined
        or entry.seat
        or any(die.origin not in ("carried", "imported") for die in entry.full_dice)
        or entry.draw
        or (isinstance(command, Bookkeeping) and not isinstance(command, CARRIABLE))
    ):
        raise Damaged(entry.n, "says that a merge brought it, as no merge could have")


def _brings_dice(correction: Entry, step: Step) -> bool:
    """Whether this is a carried correction's own step, with faces from the other copy."""
    aimed = isinstance(correction.command, Correct) and step.n == correction.revised[0].n
    origins = {die.origin for die in step.full_dice}
    return aimed and correction.carried is not None and origins == {"carried"}


def own_dice(reader: LogReader, correction: Entry, step: Step, now: Entry) -> bool | None:
    """Whether a revised step has its own dice, or None if those are still secret at `now`."""
    command, origins = correction.command, {die.origin for die in step.full_dice}
    aimed = step.n == correction.revised[0].n
    is_someones_word = origins in ({"typed"}, {"imported"})
    if not origins or (aimed and isinstance(command, Correct) and is_someones_word):
        return True
    if _brings_dice(correction, step):
        return True
    first = reader.journal.entry(step.n)
    old = reader.version(step.n, reader.journal.entry(correction.n - 1)) or first
    known = [*reader.reveals(step.n, now.n - 1), now] if first.withheld or old.withheld else []
    first = reader.opened(first, known) if first.withheld else first
    old = reader.opened(old, known) if old.withheld else old
    if any(each.withheld and isinstance(each.command, Secret) for each in (first, old)):
        # The versions in between stay secret, so only the faces can be traced.
        if "sealed" not in origins:
            return True
        return None if first.withheld else not _faces(step) - _faces(first)
    pool = corrections.pool_of(first, old)
    if aimed and isinstance(command, Reroll):
        pool = command.redraw(old.full_dice, Recorded(correction.dice))
    dice = Recorded(pool)
    with suppress(Refusal):
        for die in step.full_dice:
            dice.roll(die.role, die.sides)
    return tuple(dice.rolled) == step.full_dice


def _faces(step: Step) -> Counter[tuple[int, int]]:
    return Counter((die.sides, die.face) for die in step.full_dice if die.origin == "sealed")
