"""Takes a submitted command to its entry, with the rights of the seat that submitted it.

On the way it resolves requests, library names and partial corrections, and detects retries.

A *seat* is the role from which someone acts: the GM or a player (see `seats.py`).
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from ledger.core.commands import Approve, Bookkeeping, Decline, Request
from ledger.core.entry import Entry
from ledger.core.refusals import Fault, Refusal
from ledger.core.vocabulary import Command
from ledger.engine.log.history import History
from ledger.engine.write.on_record import require_open_request
from ledger.engine.write.submission import Done, Submission
from ledger.engine.write.transaction import Transaction
from ledger.kit.lines import Parsed
from ledger.kit.split import split
from ledger.mechanics.library import Library

GM_SEAT = 0


class CampaignView(Protocol):
    """The reads that a submitter needs from `Campaign`. Each shows only what the seat may see."""

    def for_players(self) -> "CampaignView": ...

    def history(self) -> History: ...

    def recall(self, number: int) -> Done: ...

    def parse(self, words: Sequence[str]) -> Parsed: ...

    def library(self) -> Library: ...

    def with_library(self, command: Command) -> Command: ...


def require_gm(seat: int) -> None:
    if seat != GM_SEAT:
        raise Refusal("only the GM can do that.", "Ask the GM.")


class Submitter:
    """Writes entries for one seat. `view` is the campaign as that seat sees it."""

    def __init__(self, transaction: Transaction, seat: int, view: CampaignView) -> None:
        self._transaction = transaction
        self._seat = seat
        self._view = view
        self._reader = transaction.reader if seat == GM_SEAT else transaction.players_reader

    def submit(
        self, submission: Submission, *, dry_run: bool, overheard: bool, joined: bool = False
    ) -> Done:
        """Write one entry. `overheard` means that players will see a refusal of the GM's command.

        A refusal that players will see names no secret. `joined` is for a player's batch.
        """
        is_outermost = self._transaction.buffer.pinned is None
        if submission.seat or submission.approves:
            # Only the engine may set these two.
            submission = submission._replace(seat=0, approves=0)
        try:
            return self._transaction.atomically(
                lambda: self._submit(submission, dry_run, is_outermost, joined), keep=not dry_run
            )
        except Refusal as refusal:
            if isinstance(refusal, Fault) or (self._seat == GM_SEAT and not overheard):
                raise
            from ledger.engine.write.player_refusals import advice_for, public_refusal

            game = self._reader.game
            public_table = self._view.for_players().history().table()
            if self._seat == GM_SEAT:
                raise public_refusal(game, public_table, submission, refusal) from None
            refusal.advice = advice_for(game, public_table, self._seat, submission, refusal)
            raise

    def submit_as_one(self, submissions: Iterable[Submission]) -> range:
        """Write many entries that one undo takes back, and return their numbers."""
        transaction = self._transaction
        if transaction.buffer.pinned is None:
            # The transaction may be retried, so `submissions` must be iterable more than once.
            repeatable = list(submissions)
            return transaction.atomically(lambda: self.submit_as_one(repeatable))
        first = transaction.newest() + 1
        for submission in submissions:
            # A retry writes nothing, and what follows it must not be joined to an earlier entry.
            joined = transaction.newest() >= first
            if self._seat == GM_SEAT:
                transaction.write(submission, joined=joined)
            elif isinstance(submission.command, Bookkeeping):
                raise Refusal("a player's batch can hold only play.", "Give that on its own.")
            else:
                self.submit(submission, dry_run=False, overheard=False, joined=joined)
        return range(first, transaction.newest() + 1)

    def _submit(
        self, submission: Submission, dry_run: bool, is_outermost: bool, joined: bool
    ) -> Done:
        if isinstance(submission.command, (Request, Approve, Decline)):
            from ledger.engine.write import requests

            earlier = self._reader.with_id(submission.id) if submission.id else None
            if earlier and requests.is_retry_of(submission.command, earlier):
                return self._repeat(earlier)
            submission = self._resolve_request(submission)
        submission = self._with_library(submission)
        if submission.change is not None:
            submission = self._complete_correction(submission)
        if submission.id:
            from ledger.engine.write.retries import entry_already_made

            if earlier := entry_already_made(self._reader, submission):
                return self._repeat(earlier)
        return self._write(submission, dry_run, is_outermost, joined)

    def _repeat(self, earlier: Entry) -> Done:
        """Return the result of the first try, in answer to a retry."""
        return self._view.recall(earlier.n)._replace(repeated=True)

    def _resolve_request(self, submission: Submission) -> Submission:
        """Return the submission to store for a `request`, an `approve` or a `decline`."""
        from ledger.engine.write import requests

        reader = self._transaction.reader
        command = reader.game.checked(submission.command)
        head = reader.journal.entry(self._transaction.newest())
        if isinstance(command, Request):
            players = self._view.for_players()
            request = requests.complete_request(
                reader, head, self._seat, command, lambda line: _parse_request(players, line)
            )
            return submission._replace(command=request)
        if isinstance(command, Decline):
            return submission._replace(command=Decline(require_open_request(head, command.entry)))
        require_gm(self._seat)
        return requests.approved_submission(
            reader, head, submission, lambda line: _parse_request(self._view, line)
        )

    def _with_library(self, submission: Submission) -> Submission:
        """Fill in the library's numbers, in the command and in a correction's replacement."""
        command = self._view.with_library(submission.command)
        if command is not submission.command:
            submission = submission._replace(command=command)
        if submission.instead:
            submission = submission._replace(instead=self._with_library(submission.instead))
        return submission

    def _complete_correction(self, submission: Submission) -> Submission:
        """Turn a correction that gives only what differs into one with a whole command."""
        from ledger.engine.write.amendments import complete_correction

        require_gm(self._seat)
        head = self._view.history().newest
        return complete_correction(self._reader, head, submission, self._view.library())

    def _write(
        self, submission: Submission, dry_run: bool, is_outermost: bool, joined: bool
    ) -> Done:
        transaction = self._transaction
        rehearsed = bool(transaction.writer.seals.dry_run_start)
        if self._seat == GM_SEAT:
            entry, before, after, untold = transaction.write(submission, trial=dry_run)
            return Done(
                entry, before.table, after.table, dry_run, untold=untold, rehearsed=rehearsed
            )
        entry, before, after, untold = transaction.write_from(
            self._seat, submission, trial=dry_run, alone=is_outermost, joined=joined
        )
        if not untold:
            # Reading the entry back through the players' reader drops its hidden parts.
            entry = self._reader.journal.entry(entry.n)
        return Done(
            entry,
            before.public,
            after.public,
            dry_run,
            untold=untold,
            public=True,
            rehearsed=rehearsed,
        )


def _parse_request(view: CampaignView, line: str) -> Parsed:
    """Parse the line in a request, using only the library items that `view` may see."""
    parsed = view.parse(split(line))
    return parsed._replace(command=view.with_library(parsed.command))
