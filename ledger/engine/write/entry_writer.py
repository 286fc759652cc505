"""Makes the next entry from a submission: decides it, links it into the log and hashes it.

The code for corrections, merges and reveals is imported only when needed, so a roll starts quickly.

*Bookkeeping* commands have no game rule. They include *travels* (undo, redo and rewind), *rulings*
(strike and correct), and commands that are *on the record*, which no undo takes back. A *carried*
step is one that a merge brings from another copy.
"""

import time
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ledger.core.commands import (
    ENGINE,
    Bookkeeping,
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
from ledger.dice.sources import Dice, PlaceholderDice, Typed, describe
from ledger.engine.log.play_path import crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance
from ledger.engine.proof.copy_detection import CopyDetector
from ledger.engine.proof.sealed_draws import SEEDS, WAYPOINTS, Drawing, Seals, position_after
from ledger.engine.write import on_record
from ledger.engine.write.placement import place
from ledger.engine.write.submission import (
    GM,
    Submission,
    require_one_meaning,
    require_within_limits,
)
from ledger.mechanics.turn import Reroll

if TYPE_CHECKING:
    from ledger.engine.merge.carried import CarriedParts

# This stands in for the previous entry when entry 1 is written or verified.
BEFORE_FIRST_ENTRY = Entry(0, Secret())


class Written(NamedTuple):
    entry: Entry
    before: StateAt
    after: StateAt
    untold: str = ""  # why a dry run shows no result; if set, nothing was put in the buffer


class _Decision(Struct, gc=False):
    """What a command comes to, before it is made into an entry."""

    step: Step
    after: StateAt
    revised: tuple[Step, ...] = ()
    struck: tuple[int, ...] = ()
    disclosed: tuple[str, ...] = ()
    about: Iterable[Step | None] = ()  # the earlier steps that the entry's note may mention


def now() -> str:
    """Return the UTC time to the second, as an entry stores it."""
    return _format_time(int(time.time()))


@lru_cache(maxsize=1)  # A script makes thousands of entries in each second.
def _format_time(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class EntryWriter:
    def __init__(self, reader: LogReader, buffer: Buffer, copy_detector: CopyDetector) -> None:
        self._reader = reader
        self._buffer = buffer
        self.seals = Seals(reader, copy_detector)

    def write(
        self,
        previous: Entry,
        submission: Submission,
        joined: bool,
        trial: bool,
        carried_parts: "CarriedParts | None",
    ) -> Written:
        """Make the entry after `previous`, and put it in the buffer.

        A `joined` entry is undone together with the one before it. A `trial` is a dry run, which
        rolls no sealed dice. Only a merge passes `carried_parts`.
        """
        reader = self._reader
        number = previous.n + 1
        require_within_limits(submission)
        if submission.instead:
            require_within_limits(submission.instead)
        before = reader.state_at(previous)
        command = submission.command
        # A player's command, or one that a merge carries, has already been validated.
        if not (submission.seat or carried_parts):
            command = reader.game.admit(before.table, command, submission.dice is not None)
            if submission.confirm:
                require_one_meaning(reader.game, before.table, submission)

        drawing = Drawing(self.seals, previous, submission.salt, submission.draw)
        dice: Dice
        if submission.dice is not None or carried_parts:
            dice = Typed(submission.dice or ())
        else:
            dice = PlaceholderDice() if trial else Sealed(drawing.open)
        decision = self._decide(previous, before, submission, command, dice, carried_parts)

        step = decision.step
        carried = None
        if carried_parts:
            from ledger.engine.write.corrections import hide_note_if

            carried = carried_parts.carried
            step = hide_note_if(step, carried_parts.secret_reason)
        if step.note or submission.id:
            step = _hide_note_and_id_if_secret(step, submission.id, decision.about)
        if type(command) in (Create, Reseal):
            drawing.publish()
        seal = drawing.published.link(0) if drawing.published else ""
        draw = None
        if drawing.used:
            step, draw = _with_draw(step, drawing.value, submission.salt)
        placement = place(
            reader, previous, step, joined, decision.revised, ENGINE, carried, submission.approves
        )
        entry = Entry(
            number,
            step.command,
            step.dice,
            step.events,
            step.note,
            step.forgiven,
            hidden=step.hidden,
            unseen=step.unseen,
            base=placement.base,
            time=now(),
            by=submission.by or GM,
            id=submission.id,
            seat=submission.seat,
            rules=reader.game.revision,
            engine=ENGINE,
            prev=previous.hash,
            pointers=placement.pointers,
            position=position_after(previous.position, number, command, seal, drawing.used),
            draw=draw,
            seal=seal,
            joined=joined,
            carried=carried,
            repeats=placement.repeats,
            moved=placement.moved,
            rank=placement.rank,
            skip=placement.skip,
            revised=decision.revised,
            struck=decision.struck,
            disclosed=decision.disclosed[0] if decision.disclosed else "",
            disclosed_too=decision.disclosed[1:],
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
            self._buffer.put(WAYPOINTS, number, drawing.published.waypoints())
        return Written(
            entry, before, reader.add_to_buffer(self._buffer, entry, line, decision.after)
        )

    def _decide(
        self,
        previous: Entry,
        before: StateAt,
        submission: Submission,
        command: Command,
        dice: Dice,
        carried_parts: "CarriedParts | None",
    ) -> _Decision:
        reader = self._reader
        number = previous.n + 1
        is_bookkeeping = isinstance(command, Bookkeeping)
        if (is_bookkeeping and isinstance(command, Correct)) != (submission.instead is not None):
            raise Refusal(
                "`correct` needs a replacement command, and no other command takes one.",
                "Use Campaign.correct.",
            )
        if is_bookkeeping:
            if isinstance(command, (Travel, OnRecord)) or (
                carried_parts and isinstance(command, Merge)
            ):
                dice.finish()
                return self._decide_bookkeeping(previous, before, submission, command)
            if isinstance(command, Ruling):
                dice.finish()
                return self._decide_ruling(previous, before, submission, command, carried_parts)
            if isinstance(command, Reroll):
                from ledger.engine.write.corrections import reroll

                revised, struck, after = reroll(reader, previous, command, dice)
                step = Step(number, command, tuple(dice.rolled), note=submission.note)
                return _Decision(step, after, revised, struck, about=revised[:1])
        if carried_parts:
            return self._decide_carried(number, before, submission, carried_parts)
        step, table = reader.game.decide(before.table, command, dice, number, note=submission.note)
        return _Decision(step, advance(before, step, table))

    def _decide_carried(
        self, number: int, before: StateAt, submission: Submission, carried_parts: "CarriedParts"
    ) -> _Decision:
        """Decide a step that a merge carries over, on the dice that it had in the other copy."""
        from ledger.engine.write import corrections

        reader = self._reader
        decide = partial(
            corrections.decide_on,
            reader,
            before.table,
            carried_parts.as_named_here(reader.game, before.table, submission.command),
            carried_parts.carried_dice,
            number,
            submission.note,
            carried_parts.forgiving,
        )
        step, table = carried_parts.decide_narrowly(decide, before)
        step = corrections.hide_note_if(step, carried_parts.secret_note)
        return _Decision(step, advance(before, step, table))

    def _decide_ruling(
        self,
        previous: Entry,
        before: StateAt,
        submission: Submission,
        ruling: Ruling,
        carried_parts: "CarriedParts | None",
    ) -> _Decision:
        from ledger.engine.write import corrections

        reader = self._reader
        replacement = None
        if submission.instead:
            replacement = corrections.replacement_for(
                reader, submission.instead, ruling.forgive, before.table, carried_parts
            )
        revised, struck, after = corrections.apply_ruling(reader, previous, ruling, replacement)
        about = [reader.version(number, previous) for number in (ruling.entry, *ruling.drop)]
        about += [step for step in revised if step.n == ruling.entry]
        step = Step(previous.n + 1, ruling, note=submission.note)
        return _Decision(step, after, revised, struck, about=about)

    def _decide_bookkeeping(
        self,
        previous: Entry,
        state: StateAt,
        submission: Submission,
        command: Travel | OnRecord | Merge,
    ) -> _Decision:
        """Decide a travel, the start of a merge, or a command that goes on the record."""
        reader = self._reader
        number = previous.n + 1
        about: Iterable[Step | None] = ()
        disclosed: tuple[str, ...] = ()
        if isinstance(command, Travel):
            from ledger.engine.write.time_travel import destination

            base = destination(reader, previous, command).base
            state = reader.state_at(base)
            about = _steps_passed(reader, previous, base)
        elif isinstance(command, OnRecord):
            on_record.require_valid(reader, previous, command)
            on_record.require_room(previous, command)
        if isinstance(command, Uphold):
            about = reader.journal.entry(command.entry), reader.version(command.entry, previous)
        if isinstance(command, Reveal):
            from ledger.engine.write.reveals import disclose

            command, disclosed = disclose(reader, previous, command)
        events = on_record.revealed_countdown_events(reader, state.table, number, command)
        step = Step(number, command, events=events, note=submission.note)
        return _Decision(step, advance(state, step), disclosed=disclosed, about=about)


def _with_draw(step: Step, value: bytes, salt: str) -> tuple[Step, Draw]:
    """Return a step and the public proof of its draw. A secret roll's draw is itself hidden."""
    if step.hidden and isinstance(step.command, Secret):
        step = replace(step, hidden=replace(step.hidden, draw=value.hex()))
        return step, Draw(digest=sha256(value).hexdigest(), salt=salt)
    return step, Draw(value.hex(), salt=salt)


def _steps_passed(reader: LogReader, previous: Entry, base: Entry) -> Iterator[Step]:
    """Yield every step that a travel takes back or brings back."""
    for entry, _ in crossed(reader.journal, previous, base):
        yield entry
        yield from entry.revised
        yield from map(reader.journal.entry, entry.struck)


def _hide_note_and_id_if_secret(step: Step, retry_id: str, about: Iterable[Step | None]) -> Step:
    """Hide the note and the id of a step that is secret or about a secret, as they may name it."""
    if not (step.is_discreet or any(other and other.is_discreet for other in about)):
        return step
    from ledger.engine.write.corrections import with_secret_note

    step = with_secret_note(step)
    return replace(step, hidden=replace(step.hidden or Part(step.n), id=retry_id))
