"""Makes the next entry from a submission."""

import time
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from ledger.core.commands import (
    ENGINE,
    Correct,
    Create,
    Merge,
    OnRecord,
    Reseal,
    Reveal,
    Ruling,
    Secret,
    Travel,
    Uphold,
)
from ledger.core.entry import Draw, Entry, Part, Step
from ledger.core.envelope import wrap
from ledger.core.refusals import Refusal
from ledger.core.streams import Buffer
from ledger.core.vocabulary import Command
from ledger.dice.sealed import Sealed
from ledger.dice.sources import Dice, StandIn, Typed, describe
from ledger.engine.log.play_path import crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.proof.custody import Custody
from ledger.engine.proof.seals import SEEDS, Drawing, Seals, position_after
from ledger.engine.write import corrections, on_record, reveals
from ledger.engine.write.placement import place
from ledger.engine.write.submission import (
    GM,
    Submission,
    require_one_meaning,
    require_within_limits,
)
from ledger.engine.write.time_travel import destination
from ledger.mechanics.turn import Reroll

# What entry 1 follows.
NOTHING = Entry(0, Secret())


class Written(NamedTuple):
    entry: Entry
    before: StateAt
    after: StateAt
    untold: str = ""


class Decided(NamedTuple):
    step: Step
    moment: StateAt
    revised: tuple[Step, ...] = ()
    struck: tuple[int, ...] = ()
    disclosed: tuple[str, ...] = ()
    about: Iterable[Step | None] = ()  # the steps that its note may speak of


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class EntryWriter:
    def __init__(self, reader: LogReader, buffer: Buffer, custody: Custody) -> None:
        self._reader, self._buffer = reader, buffer
        self.seals = Seals(reader, custody)

    def write(
        self,
        previous: Entry,
        submission: Submission,
        *,
        joined: bool = False,
        trial: bool = False,
        cargo: CarriedParts | None = None,
    ) -> Written:
        """Put the entry after `previous` in the buffer. A trial rolls no sealed dice."""
        reader, number = self._reader, previous.n + 1
        for each in (submission, submission.instead) if submission.instead else (submission,):
            require_within_limits(each)
        before = reader.moment(previous)
        command = submission.command
        if not (submission.seat or cargo):
            command = reader.game.admit(before.table, command, submission.dice is not None)
            if submission.confirm:
                require_one_meaning(reader.game, before.table, submission)
        drawing = Drawing(self.seals, previous, submission.salt, submission.draw)
        dice: Dice
        if submission.dice is not None or cargo:
            dice = Typed(submission.dice or ())
        else:
            dice = StandIn() if trial else Sealed(drawing.open)
        step, after, revised, struck, disclosed, about = self._decide(
            previous, before, submission, command, dice, cargo
        )
        carried = cargo.carried if cargo else None
        step = corrections.as_secret(step, cargo and cargo.secret_reason)
        step = _discreet(step, submission.id, about)
        if isinstance(command, (Create, Reseal)):
            drawing.publish()
        seal = drawing.published.link(0) if drawing.published else ""
        hidden, draw = step.hidden, None
        if drawing.used and hidden and isinstance(step.command, Secret):
            hidden = replace(hidden, draw=drawing.value.hex())
            draw = Draw(digest=sha256(drawing.value).hexdigest(), salt=submission.salt)
        elif drawing.used:
            draw = Draw(drawing.value.hex(), salt=submission.salt)
        placed = place(
            reader, previous, step, joined, revised, ENGINE, carried, submission.approves
        )
        entry = Entry(
            n=number,
            command=step.command,
            dice=step.dice,
            events=step.events,
            note=step.note,
            forgiven=step.forgiven,
            unseen=step.unseen,
            hidden=hidden,
            base=placed.base,
            time=now(),
            by=submission.by or GM,
            seat=submission.seat,
            id=submission.id,
            rules=reader.game.revision,
            engine=ENGINE,
            prev=previous.hash,
            pointers=placed.pointers,
            position=position_after(previous.position, number, command, seal, drawing.used),
            draw=draw,
            seal=seal,
            joined=joined,
            carried=carried,
            repeats=placed.repeats,
            moved=placed.moved,
            rank=placed.rank,
            skip=placed.skip,
            revised=revised,
            struck=struck,
            disclosed=disclosed[0] if disclosed else "",
            disclosed_too=disclosed[1:],
            approves=submission.approves,
        )
        if trial and dice.any_sealed:
            blank = replace(entry, dice=(), events=(), hidden=None, revised=(), struck=())
            untold = (
                f"The ledger would draw {describe(dice.rolled)}. "
                "A dry run never shows what is sealed."
            )
            return Written(blank, before, before, untold)
        entry, line = wrap(entry)
        if drawing.published:
            self._buffer.put(SEEDS, number, drawing.published.seed)
        return Written(entry, before, reader.shelve(self._buffer, entry, line, after))

    def _decide(
        self,
        previous: Entry,
        before: StateAt,
        submission: Submission,
        command: Command,
        dice: Dice,
        cargo: CarriedParts | None,
    ) -> Decided:
        reader, number = self._reader, previous.n + 1
        if isinstance(command, Correct) != (submission.instead is not None):
            raise Refusal(
                "a correction, and nothing else, takes a new command.", "Use Campaign.correct."
            )
        if isinstance(command, (Travel, OnRecord)) or (cargo and isinstance(command, Merge)):
            dice.finish()
            return self._keep_books(previous, before, submission, command)
        if isinstance(command, Ruling):
            dice.finish()
            new = submission.instead and corrections.instead(
                reader, submission.instead, command.forgive, before.table, cargo
            )
            revised, struck, after = corrections.rule(reader, previous, command, new)
            step = Step(number, command, note=submission.note)
            about = [reader.version(each, previous) for each in (command.entry, *command.drop)]
            about += [each for each in revised if each.n == command.entry]
            return Decided(step, after, revised, struck, about=about)
        if isinstance(command, Reroll):
            revised, struck, after = corrections.reroll(reader, previous, command, dice)
            step = Step(number, command, tuple(dice.rolled), note=submission.note)
            return Decided(step, after, revised, struck, about=revised[:1])
        table, note = before.table, submission.note
        if cargo:
            command = cargo.as_named_here(reader.game, table, command)
            decide = partial(
                corrections.decide_on,
                reader,
                table,
                command,
                cargo.on_trust,
                number,
                note,
                cargo.forgiving,
            )
            step, table = cargo.narrowly(decide, before)
            step = corrections.as_secret(step, cargo.secret_note)
        else:
            step, table = reader.game.decide(table, command, dice, number, note=note)
        return Decided(step, advance(before, step, table))

    def _keep_books(
        self,
        previous: Entry,
        moment: StateAt,
        submission: Submission,
        command: Travel | OnRecord | Merge,
    ) -> Decided:
        reader, number = self._reader, previous.n + 1
        about: Iterable[Step | None] = ()
        disclosed: tuple[str, ...] = ()
        if isinstance(command, Travel):
            base = destination(reader, previous, command).base
            moment, about = reader.moment(base), _passed(reader, previous, base)
        elif isinstance(command, OnRecord):
            on_record.require_sound(reader, previous, command)
            on_record.require_room(previous, command)
        if isinstance(command, Uphold):
            about = reader.journal.entry(command.entry), reader.version(command.entry, previous)
        if isinstance(command, Reveal):
            command, disclosed = reveals.disclose(reader, previous, command)
        events = on_record.unveiled(reader, moment.table, number, command)
        step = Step(number, command, events=events, note=submission.note)
        return Decided(step, advance(moment, step), disclosed=disclosed, about=about)


def _passed(reader: LogReader, previous: Entry, base: Entry) -> Iterator[Step]:
    """Every step that a travel takes back or brings back."""
    for entry, _ in crossed(reader.journal, previous, base):
        yield from (entry, *entry.revised, *map(reader.journal.entry, entry.struck))


def _discreet(step: Step, retry_id: str, about: Iterable[Step | None]) -> Step:
    """A note or an id on a secret step, or about one, is likely to give it away."""
    if not (step.note or retry_id):
        return step
    if not (step.is_discreet or any(each and each.is_discreet for each in about)):
        return step
    step = corrections.with_secret_note(step)
    return replace(step, hidden=replace(step.hidden or Part(step.n), id=retry_id))
