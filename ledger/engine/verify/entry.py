"""Checks one entry against those before it: its hash, its pointers, its dice and its rules."""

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
from ledger.engine.log.journal import broken_chain
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance
from ledger.engine.proof.sealed_draws import check_draw
from ledger.engine.verify.results import Verified
from ledger.engine.verify.revised_dice import has_carried_dice, has_own_dice
from ledger.engine.write import corrections, on_record, reveals
from ledger.engine.write.entry_writer import BEFORE_FIRST_ENTRY
from ledger.engine.write.placement import Placement, place
from ledger.mechanics.countdown_events import CountdownRevealed
from ledger.mechanics.turn import Reroll

WRONG_RESULTS = "has results that do not follow from its command and dice"
IMPOSSIBLE_ENTRY = "is not an entry that the ledger could have made"
# The only bookkeeping commands that a merge carries.
CARRIED_BOOKKEEPING = (Ruling, Dispute, Uphold, Reveal, Request, Decline)


class Verifier:
    """Checks entries in order, starting with the one that follows `after`.

    Without `rules`, it does not decide commands again. `found` counts what it has checked.
    `may_lack_secrets` is whether this copy may lack a hidden part of an entry up to `after`.
    """

    def __init__(
        self,
        reader: LogReader,
        *,
        rules: bool = True,
        after: Entry = BEFORE_FIRST_ENTRY,
        may_lack_secrets: bool = True,
    ) -> None:
        self._reader = reader
        self._checks_rules = rules
        self._previous = after
        # Whether this copy lacks, or may lack, a hidden part of an entry so far.
        self._may_lack_secrets = may_lack_secrets and after is not BEFORE_FIRST_ENTRY
        self.found = Verified()
        # The latest fix to the rules that explained a difference, and the entry that differed.
        self.latest_fix = ""
        self._latest_fixed_entry = 0

    def check(self, entry: Entry) -> StateAt:
        """Check the next entry, and return the state after it for the caller to `remember`."""
        previous = self._previous
        if entry.prev != previous.hash:
            raise broken_chain(entry.n)
        if entry.rules < previous.rules or entry.engine < previous.engine:
            raise Damaged(entry.n, "claims older rules than the entry before it")
        withheld = entry.withheld if entry.part else False
        if withheld:
            self._may_lack_secrets = True
            self.found.lacking += 1
        is_bookkeeping = isinstance(entry.command, Bookkeeping)
        try:
            _check_placement(self._reader, previous, entry)
            check_draw(self._reader, previous.position, entry)
            _check_merge_fields(previous, entry, is_bookkeeping)
            _check_command_fits(previous, entry)
            if is_bookkeeping and isinstance(entry.command, Correction):
                state = self._check_correction(entry)
            elif entry.revised or entry.struck:
                raise Damaged(entry.n, "changes earlier entries, but is no correction")
            elif is_bookkeeping:
                state = self._check_bookkeeping(entry)
            else:
                state = self._check_step(entry, withheld)
        except Fault:
            raise
        except Refusal as refusal:
            raise Damaged(entry.n, f"breaks a rule: {refusal.cause.rstrip('.')}") from None
        except (LookupError, AttributeError, TypeError, ValueError):
            raise Damaged(entry.n, "does not fit the entries before it") from None
        self._count(entry, withheld)
        self._previous = entry
        return state

    def _count(self, entry: Entry, withheld: bool) -> None:
        totals = self.found
        totals.entries = entry.n
        totals.head = entry.hash
        if entry.draw is None or entry.position.seal == entry.n:
            if entry.is_roll:
                totals.unproved_rolls += 1
        elif entry.draw.digest and withheld:
            totals.secret_rolls += 1
        else:
            totals.sealed_rolls += 1
        if entry.seal and entry.position.seal == entry.n > 1:
            totals.resealed.append(entry.n)

    def _is_explained_by_a_fix(self, entry: Entry, table: Any, step: Step) -> bool:
        """Return whether a later fix to the rules covers this step, and if so count the entry."""
        fix = self._reader.game.fixed_since(entry, table, step)
        if not fix:
            return False
        if self._latest_fixed_entry != entry.n:
            self.found.other_rules += 1
        self._latest_fixed_entry = entry.n
        self.latest_fix = fix
        return True

    def _check_step(self, entry: Entry, withheld: bool) -> StateAt:
        """Decide a step of play again, and compare the result with what is stored."""
        reader = self._reader
        before = reader.state_at(self._previous)
        if withheld and entry.dice and isinstance(entry.command, Secret):
            raise Damaged(entry.n, WRONG_RESULTS)
        if not self._checks_rules:
            return advance(before, entry)
        command = entry.full_command
        dice = entry.full_dice
        try:
            if entry.forgiven and entry.carried:
                step, table = corrections.decide_on(
                    reader, before.table, command, dice, entry.n, "", True, unseen=entry.unseen
                )
            else:
                step, table = reader.game.decide(
                    before.table, command, Recorded(dice), entry.n, unseen=entry.unseen
                )
        except Refusal:
            if withheld:
                # The public part of a command may be impossible without its secret part.
                self.found.withheld += 1
            elif not self._is_explained_by_a_fix(entry, before.table, entry):
                raise
            return advance(before, entry)
        if withheld:
            step = replace(step, hidden=None)
            table = None
        stored = entry
        if entry.n == 1:
            # The game may have gained settings since the campaign was created.
            creation_events: Any = entry.events
            stored = replace(entry, events=tuple(map(reader.game.with_defaults, creation_events)))
        if corrections.same_facts(step, stored):
            return advance(before, entry, table)
        if not self._is_explained_by_a_fix(entry, before.table, entry):
            raise Damaged(entry.n, WRONG_RESULTS)
        return advance(before, entry)

    def _check_bookkeeping(self, entry: Entry) -> StateAt:
        """Check a travel, the start of a merge, or an entry that is on the record."""
        reader = self._reader
        command = entry.command
        if isinstance(command, OnRecord):
            on_record.require_valid(reader, self._previous, command)
        if isinstance(command, Reveal):
            self._check_reveal(entry)
        state = reader.state_at(reader.journal.entry(entry.base))
        if entry.full_dice or entry.full_command != command:
            raise Damaged(entry.n, WRONG_RESULTS)
        events = entry.full_events
        if events != on_record.revealed_countdown_events(reader, state.table, entry.n, command):
            only_reveals_countdowns = all(isinstance(event, CountdownRevealed) for event in events)
            if not (self._may_lack_secrets and only_reveals_countdowns):
                raise Damaged(entry.n, WRONG_RESULTS)
            self.found.withheld += 1
        return advance(state, entry)

    def _check_reveal(self, reveal: Entry) -> None:
        """Give each revealed step the checks that it would have had if it had been public."""
        reader = self._reader
        for holder, step in reveals.shown_by(reader, reveal):
            if isinstance(step, Entry):
                previous = reader.journal.entry(step.n - 1)
                check_draw(reader, previous.position, step)
                _check_merge_fields(previous, step, isinstance(step.command, Bookkeeping))
            else:
                self._check_revised_dice(holder, step, reveal)
            if self._checks_rules and isinstance(step.command, Secret):
                self._decide_revealed(holder, step)

    def _decide_revealed(self, holder: Entry, step: Step) -> None:
        """Decide a revealed step again. `holder` is its entry, or the correction that stores it."""
        reader = self._reader
        table = reader.timeline.table(PlayPath(reader.journal, holder), step.n - 1)
        try:
            decided, _ = reader.game.decide(
                table, step.full_command, Recorded(step.full_dice), step.n, unseen=step.unseen
            )
        except Fault:
            raise
        except Refusal:
            return  # The step depends on another secret.
        if corrections.same_facts(decided, step) or reader.game.fixed_since(holder, table, step):
            return
        # A secret step may build on secret state that this copy lacks, as when an adversary joins
        # others that were staged earlier. That excuses no step that has dice or has no effect.
        changes_state = any(type(event).apply is not Event.apply for event in step.full_events)
        if step.full_dice or not (self._may_lack_secrets and changes_state):
            raise Damaged(holder.n, WRONG_RESULTS)

    def _check_correction(self, entry: Entry) -> StateAt:
        if any(step.withheld for step in entry.revised):
            self._may_lack_secrets = True
        if entry.full_events or entry.full_command != entry.command:
            raise Damaged(entry.n, WRONG_RESULTS)
        for step in entry.revised:
            self._check_revised_dice(entry, step, entry)
        if not self._checks_rules:
            return self._replay_correction(entry)
        try:
            revised, struck, state = self._decide_correction(entry)
        except Withheld:
            if not self._may_lack_secrets:
                raise
            self.found.withheld += 1
            return self._replay_correction(entry)
        if (
            struck != entry.struck
            or [step.n for step in revised] != [step.n for step in entry.revised]
            or not all(map(corrections.same_facts, revised, entry.revised))
        ):
            raise Damaged(entry.n, WRONG_RESULTS)
        return state

    def _replay_correction(self, entry: Entry) -> StateAt:
        """Return the state after a correction from its stored steps, without running any rule."""
        first_changed = min((*entry.struck, *(step.n for step in entry.revised)), default=entry.n)
        path = PlayPath(self._reader.journal, entry)
        state = self._reader.timeline.state_at(path, first_changed - 1)
        for _, step in path.steps(first_changed, self._previous.n):
            state = advance(state, step)
        return state

    def _decide_correction(self, entry: Entry) -> corrections.Revision:
        """Make a stored correction again under today's rules."""
        reader = self._reader
        command = entry.command
        stored_versions: dict[int, Step | None] = dict.fromkeys(entry.struck)
        stored_versions |= {step.n: step for step in entry.revised}

        def choose_version(table: Any, old: Step, today: Step | None) -> Step | None:
            """Keep the stored version of a step where a later fix explains why today's differs."""
            stored = stored_versions.get(old.n, old)
            agree = corrections.same_facts(today, stored) if today and stored else today is stored
            if not agree and self._is_explained_by_a_fix(entry, table, stored or old):
                return stored
            return today

        def decide_replacement(table: Any, original: Entry, old: Step) -> tuple[Step, Any]:
            """Decide the command that a `correct` put in its target's place."""
            new = entry.revised[0]
            dice = corrections.available_dice(original, old)
            if has_carried_dice(entry, new):
                dice = new.full_dice
            are_typed = {die.origin for die in new.full_dice} == {"typed"}
            return corrections.decide_on(
                reader,
                table,
                new.full_command,
                Typed([die.face for die in new.full_dice]) if are_typed else dice,
                old.n,
                forgiving=ruling.forgive,
                unseen=old.unseen,
            )

        if isinstance(command, Reroll):
            return corrections.reroll(
                reader, self._previous, command, Recorded(entry.dice), choose_version, entry.engine
            )
        if not isinstance(command, Ruling) or entry.dice:
            raise Damaged(entry.n, WRONG_RESULTS)
        if any(step.withheld for step in entry.revised):
            raise Withheld("a revised step is secret.")
        ruling = replace(command, under_new_rules=True)
        replacement = decide_replacement if isinstance(command, Correct) else None
        return corrections.apply_ruling(
            reader, self._previous, ruling, replacement, choose_version, entry.engine
        )

    def _check_revised_dice(self, correction: Entry, step: Step, now: Entry) -> None:
        """Check that a revised step has the dice that it had before, each in the same role."""
        if not 1 < step.n < correction.n:
            raise Damaged(correction.n, "revises an entry that is not before it")
        is_proved = has_own_dice(self._reader, correction, step, now)
        # Only engine 1 could reveal a corrected roll without the draw that proves its dice.
        if is_proved is False or (is_proved is None and now.engine > 1):
            raise Damaged(correction.n, f"gives #{step.n} a die that was never rolled for it")
        unchecked = self.found.unchecked
        if is_proved and step.n in unchecked:
            unchecked.remove(step.n)
        elif is_proved is None and step.n not in unchecked:
            unchecked.append(step.n)


def _check_placement(reader: LogReader, previous: Entry, entry: Entry) -> None:
    expected = place(
        reader,
        previous,
        entry,
        entry.joined,
        entry.revised,
        entry.engine,
        entry.carried,
        entry.approves,
    )
    stored = Placement(
        entry.base, entry.pointers, entry.repeats, entry.moved, entry.rank, entry.skip
    )
    if stored != expected:
        raise Damaged(entry.n, "misstates its place in the history")


def _check_command_fits(previous: Entry, entry: Entry) -> None:
    """Check that the ledger could have stored this command here, and with these other fields."""
    command_type = type(entry.command)
    if entry.rules < 1 or (command_type is Create) != (entry.n == 1):
        raise Damaged(entry.n, IMPOSSIBLE_ENTRY)
    # An approval is stored as the command that was requested, and only the GM can give it.
    if command_type is Approve or (entry.approves and entry.seat):
        raise Damaged(entry.n, IMPOSSIBLE_ENTRY)
    if entry.approves:
        on_record.require_open_request(previous, entry.approves)
    if (entry.disclosed or entry.disclosed_too) and command_type is not Reveal:
        raise Damaged(entry.n, WRONG_RESULTS)


def _check_merge_fields(previous: Entry, entry: Entry, is_bookkeeping: bool) -> None:
    """Check that only a merge brings in dice without proof, and that none of them is "sealed"."""
    if entry.carried:
        _check_carried(previous, entry, entry.carried.merge, is_bookkeeping)
        return
    if entry.joined and is_bookkeeping:
        # Apart from a merge, only an import does this, for the rolls whose rows were edited.
        is_import_edit = isinstance(entry.command, Ruling) and entry.engine > 1 and not entry.seat
        if not is_import_edit:
            raise Damaged(entry.n, WRONG_RESULTS)
    if entry.unseen:
        raise Damaged(entry.n, IMPOSSIBLE_ENTRY)
    for die in entry.full_dice:
        if die.origin == "carried":
            raise Damaged(entry.n, "has carried dice, but no merge brought it")
    if is_bookkeeping and isinstance(entry.command, Merge) and (entry.seat or entry.engine < 2):
        raise Damaged(entry.n, IMPOSSIBLE_ENTRY)


def _check_carried(previous: Entry, entry: Entry, merge: int, is_bookkeeping: bool) -> None:
    if isinstance(previous.command, Merge):
        follows_its_merge = merge == previous.n
    else:
        follows_its_merge = bool(merge and previous.carried and merge == previous.carried.merge)
    if (
        not follows_its_merge
        or not entry.joined
        or entry.seat
        or any(die.origin not in ("carried", "imported") for die in entry.full_dice)
        or entry.draw
        or (is_bookkeeping and not isinstance(entry.command, CARRIED_BOOKKEEPING))
    ):
        raise Damaged(entry.n, "says that a merge brought it, as no merge could have")
