"""The front door. The command line, the web page and Python programs all go through it.

A campaign is the aggregate. Its stream is `entries`, and its version is the newest entry's number.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from functools import partial
from typing import Any, Self, TypedDict, TypeVar, Unpack

from ledger import games
from ledger.core.commands import (
    FORMAT,
    Approve,
    Correct,
    Create,
    Decline,
    Redo,
    Request,
    Rewind,
    Strike,
    Undo,
)
from ledger.core.entry import Entry
from ledger.core.envelope import encode, game_of
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.core.vocabulary import Command
from ledger.engine.log.history import History, Scene, Session, involved
from ledger.engine.log.journal import PAGE, lines
from ledger.engine.log.outline import Outline, last_played, outline
from ledger.engine.merge.results import Apart, Merged, Unmergeable
from ledger.engine.proof.custody import was_at
from ledger.engine.verify.results import Progress, Verified
from ledger.engine.write import requests, seats
from ledger.engine.write.corrections import pool_of, yields
from ledger.engine.write.on_record import require_open_request
from ledger.engine.write.retries import retried
from ledger.engine.write.seats import UNEXPLAINED
from ledger.engine.write.submission import GM, Done, DrawTaken, NextDraw, Submission
from ledger.engine.write.transaction import Transaction
from ledger.kit.game import Game
from ledger.kit.lines import Parsed, build, parse
from ledger.kit.split import split
from ledger.mechanics.library import LIBRARY, Library
from ledger.mechanics.names import match
from ledger.store import Gone, Location, is_database, is_url, locate

__all__ = [
    "GM", "LIBRARY", "PAGE", "UNEXPLAINED", "Apart", "Campaign", "Done", "DrawTaken", "Gone",
    "History", "Merged", "NextDraw", "Progress", "Refusal", "Scene", "Session", "Submission",
    "Unmergeable", "Verified", "involved", "is_database", "is_url", "locate", "pool_of", "yields",
]  # fmt: skip

R = TypeVar("R")


class How(TypedDict, total=False):
    """What any call that writes may be given. `Campaign.do` explains each."""

    note: str
    by: str
    id: str
    dry_run: bool


class Campaign:
    """One campaign, in a file or in PostgreSQL.

    Every method either does all that it says or raises `Refusal` with nothing written. Many
    processes may use one campaign at once; each thread needs a `Campaign` of its own.
    """

    def __init__(self, transaction: Transaction, seat: int = 0) -> None:
        self._transaction, self._seat = transaction, seat
        self.players = bool(seat)
        self._called = "another copy"
        self._reader = transaction.players_reader if seat else transaction.reader
        self.game: Game[Any] = self._reader.game

    @classmethod
    def open(cls, location: Location) -> Self:
        """Open a campaign that exists. `location` is a path or a `postgresql://` URL."""
        store = locate(location).open()
        try:
            _, first = next(lines(store, 1, 1))
            return cls(Transaction(store, games.load(game_of(first))))
        except BaseException:
            store.close()
            raise

    @classmethod
    def create(
        cls,
        location: Location,
        name: str,
        *,
        game: str = games.DEFAULT,
        settings: Mapping[str, str] | None = None,
    ) -> Self:
        """Start a campaign. It is never written over anything."""
        with cls.drafted(location, Submission(Create(name, game, FORMAT, dict(settings or {})))):
            pass
        return cls.open(location)

    @classmethod
    @contextmanager
    def drafted(cls, location: Location, creation: Submission) -> Iterator[Self]:
        """A new campaign that appears when the block ends, with all that was done in it."""
        command = creation.command
        assert isinstance(command, Create)
        game = games.find(command.game)
        game.check()
        with locate(location).create() as store:
            campaign = cls(Transaction(store, game))
            campaign.submit(
                creation._replace(command=Create(command.name, game.name, FORMAT, command.settings))
            )
            yield campaign

    def close(self) -> None:
        self._transaction.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def for_players(self, who: str | None = None) -> Self:
        """A seat: the campaign as the players see it, with no secret in any answer or refusal.

        It can do what a player does for this character or, with none named, for any.
        """
        if who is None:
            return self if self._seat else type(self)(self._transaction, seats.ANY_PLAYER)
        table = self.for_players().history().table()
        name = match(who, seats.own(table, self._seat or seats.ANY_PLAYER), "character")
        return type(self)(self._transaction, table.characters[name].joined)

    # Reading

    def history(self) -> History:
        """Everything there is to read, as of now."""
        return History(self._reader, self._reader.journal.entry(self._transaction.newest()))

    def entry(self, number: int | None = None) -> Entry:
        """An entry by its number, or the newest."""
        history = self.history()
        return history.newest if number is None else history.entry(number)

    def entry_with_id(self, id: str) -> Entry | None:
        """The entry that a command with this id has made, if there is one."""
        self._transaction.newest()
        return self._reader.with_id(id)

    def state(self, at: int | None = None) -> Any:
        """A copy of the game's state now, or as it stood after an entry."""
        return deepcopy(self.history().table(at))

    def recall(self, number: int) -> Done:
        """An entry that was made before, with the state before and after it."""
        before, after = self.state(max(1, number - 1)), self.state(number)
        return Done(self.entry(number), before, after, public=self.players)

    def session_start(self, session: int) -> int:
        return self.history().session(session).first

    def secret_countdown(self, name: str) -> int:
        """The entry that made a secret countdown."""
        countdowns = self.history().table().countdowns
        made = {name: each.secret for name, each in countdowns.items() if each.secret}
        return int(made[match(name, made, "secret countdown")])

    def library(self) -> Library:
        """The GM's library. A seat's has only the kinds that are no secret."""
        shelves = self.game.shelves.items()
        return Library(
            {kind: shelf for kind, shelf in shelves if not (self.players and shelf.secret)},
            lambda: self._transaction.kept(LIBRARY),
        )

    def with_library(self, command: Command) -> Command:
        """A command with the library's numbers for the names in it, as it would be admitted."""
        if not self.game.uses_library(command):
            return command
        return self.game.with_library(self.history().table(), command, self.library())

    def export(self, *, upto: int | None = None, gm: bool = False) -> Iterator[bytes]:
        """The verifiable log, as the lines of a JSONL file. Secrets are left out unless `gm`."""
        view = self if gm else self.for_players()
        for envelope in view._reader.journal.envelopes(1, self.entry(upto).n):
            yield encode(envelope) + b"\n"

    def receipt(self) -> str:
        """`ENTRY:HASH`. Whoever keeps it can later show that nothing up to here was rewritten."""
        return self.entry().receipt

    def next_draw(self) -> NextDraw | None:
        """The draw that the next sealed roll will use, or None if that roll must seal afresh."""
        position = self.entry().position
        found = self._transaction.writer.seals.usable(position)
        return found[0] if found else None

    def verify(self, receipt: str = "", progress: Progress | None = None) -> Verified:
        """Check the chain, the sealed dice, the rules and the snapshots. Raises `Damaged`."""
        from ledger.engine.verify.campaign import verify_campaign

        return verify_campaign(self._reader, self.entry().n, receipt, progress)

    # Writing

    def do(
        self,
        command: Command,
        *,
        dice: Sequence[int] | None = None,
        note: str = "",
        by: str = "",
        id: str = "",
        dry_run: bool = False,
    ) -> Done:
        """Make one entry.

        `dice` are the faces of real dice; without them the ledger rolls. A second call with the
        same `id` writes nothing and returns the first one's entry.
        """
        return self._hand_over(Submission(command, _faces(dice)), note, by, id, dry_run)

    def run(self, line: str, **how: Unpack[How]) -> Done:
        """`do`, for a line as it is typed: `roll mira agi 9,4`."""
        typed = self.parse(split(line))
        if typed.json or typed.players:
            raise BadUsage("--json and --players shape a terminal's answer.", "Leave them out.")
        # The caller's id outranks a typed one, which could otherwise defeat its retries.
        given: Any = {"note": typed.note, "id": typed.id} | {k: v for k, v in how.items() if v}
        given["dry_run"] = typed.dry_run or how.get("dry_run", False)
        return self._hand_over(Submission.of(typed), **given)

    def parse(self, words: Sequence[str]) -> Parsed:
        return parse(self.game.catalogue, words, self)

    def undo(self, steps: int = 1, **how: Unpack[How]) -> Done:
        return self.do(Undo(steps), **how)

    def redo(self, **how: Unpack[How]) -> Done:
        return self.do(Redo(), **how)

    def rewind(self, to: int, **how: Unpack[How]) -> Done:
        """Return to the state after an entry. One undo cancels it."""
        return self.do(Rewind(to), **how)

    def strike(
        self, entry: int, *, drop: Iterable[int] = (), forgive: bool = False, **how: Unpack[How]
    ) -> Done:
        """As if an entry had never happened, with all later play kept."""
        return self.do(Strike(entry, tuple(drop), forgive), **how)

    def correct(
        self,
        entry: int,
        command: Command | str,
        *,
        dice: Sequence[int] | None = None,
        drop: Iterable[int] = (),
        forgive: bool = False,
        **how: Unpack[How],
    ) -> Done:
        """As if an entry had been this command. It keeps its dice, unless `dice` are given.

        Text is a line as it is typed, or only what differs: `+2`, `--vs 12`.
        """
        ruling = Correct(entry, tuple(drop), forgive)
        if isinstance(command, str):
            given = {"entry": [str(entry)], "instead": [command]}
            verb, faces = self.game.catalogue.verbs["correct"], _faces(dice)
            typed = build(self.game.catalogue, verb, given, self, dice=faces)
            submission = Submission.of(typed._replace(command=ruling))
        else:
            submission = Submission(ruling, instead=Submission(command, _faces(dice)))
        return self._hand_over(submission, **how)

    def _hand_over(
        self,
        submission: Submission,
        note: str = "",
        by: str = "",
        id: str = "",
        dry_run: bool = False,
    ) -> Done:
        # A copy, so that nothing a caller does to it can reach the next snapshot.
        return deepcopy(self.submit(submission._replace(note=note, by=by, id=id), dry_run=dry_run))

    def submit(
        self, submission: Submission, *, dry_run: bool = False, overheard: bool = False
    ) -> Done:
        """`do` without its copying, for the ledger's own front ends.

        If the answer is `overheard` by players, a refusal names no secret.
        """
        alone = self._transaction.buffer.pinned is None
        submission = submission._replace(seat=0, approves=0)
        try:
            return self.atomically(lambda: self._write(submission, dry_run, alone), dry_run=dry_run)
        except Refusal as refusal:
            if isinstance(refusal, Fault) or not (self._seat or overheard):
                raise
            table = self.for_players().history().table()
            if not self._seat:
                raise seats.public_refusal(self.game, table, submission, refusal) from None
            refusal.advice = seats.advice_for(self.game, table, self._seat, submission, refusal)
            raise

    def submit_as_one(self, submissions: Iterable[Submission]) -> range:
        """Make many entries that one undo takes back."""
        self._require_gm()
        if self._transaction.buffer.pinned is None:
            every = list(submissions)
            return self.atomically(lambda: self.submit_as_one(every))
        first = self._transaction.newest() + 1
        for count, submission in enumerate(submissions):
            self._transaction.write(submission, joined=count > 0)
        return range(first, self._transaction.newest() + 1)

    def atomically(self, work: Callable[[], R], *, dry_run: bool = False) -> R:
        """Keep all that `work` does here, or none of it. It runs again if another writer wins.

        A dry run rolls dice that are made up for it, so that it shows none of the sealed ones.
        """
        return self._transaction.atomically(work, keep=not dry_run)

    def _write(self, submission: Submission, dry_run: bool, alone: bool) -> Done:
        transaction = self._transaction
        rehearsed = bool(transaction.writer.seals.rehearsal)
        if isinstance(submission.command, Request | Approve | Decline):
            earlier = self._reader.with_id(submission.id) if submission.id else None
            if earlier and requests.made(submission.command, earlier):
                return self.recall(earlier.n)._replace(repeated=True)
            submission = self._about_a_request(submission)
        submission = submission._replace(command=self.with_library(submission.command))
        if instead := submission.instead:
            instead = instead._replace(command=self.with_library(instead.command))
            submission = submission._replace(instead=instead)
        if submission.change is not None:
            from ledger.engine.write.amendments import spelled_out

            self._require_gm()
            submission = spelled_out(self._reader, self.entry(), submission, self.library())
        if submission.id and (earlier := retried(self._reader, submission)):
            return self.recall(earlier.n)._replace(repeated=True)
        if not self._seat:
            entry, before, after, untold = transaction.write(submission, trial=dry_run)
            return Done(entry, before.table, after.table, dry_run, False, untold, False, rehearsed)
        entry, before, after, untold = transaction.write_from(
            self._seat, submission, trial=dry_run, alone=alone
        )
        entry = entry if untold else self._reader.journal.entry(entry.n)
        return Done(entry, before.public, after.public, dry_run, False, untold, True, rehearsed)

    def _about_a_request(self, submission: Submission) -> Submission:
        """What is stored for a request, or for the answer to one."""
        command, reader = self.game.checked(submission.command), self._transaction.reader
        head = reader.journal.entry(self._transaction.newest())
        if isinstance(command, Request):
            players = self.for_players()
            command = requests.spelled_out(reader, head, self._seat, command, players._as_asked)
        elif isinstance(command, Decline):
            command = Decline(require_open_request(head, command.entry))
        else:
            self._require_gm()
            return requests.granted(reader, head, submission, self._as_asked)
        return submission._replace(command=command)

    def _as_asked(self, line: str) -> Parsed:
        typed = self.parse(split(line))
        return typed._replace(command=self.with_library(typed.command))

    # Copies

    def backup(self, location: Location, progress: Progress | None = None) -> int:
        """Copy everything, secrets and seeds too, even while others write. Returns the count."""
        from ledger.engine import copies

        self._require_gm()
        last, kept = self.entry().n, {LIBRARY: self.kept(LIBRARY)}
        return copies.back_up(self._transaction.buffer, last, kept, locate(location), progress)

    @classmethod
    @contextmanager
    def borrow(cls, location: Location, called: Location = "") -> Iterator[Self]:
        """Another copy, to read and to merge: a file, an export or a URL. It is left as it is."""
        from ledger.engine.merge.read_only import borrowed, name_of
        from ledger.engine.merge.run import reading

        name = name_of(called or location)
        with borrowed(location) as store:
            with reading(name):
                copy = cls(Transaction(store, games.load(game_of(next(lines(store, 1, 1))[1]))))
                copy._transaction.newest()
            copy._called = name
            yield copy

    def merge(
        self,
        other: "Location | Campaign",
        *,
        drop: Iterable[int] = (),
        keep: Iterable[int] = (),
        forgive: bool = False,
        under_new_rules: bool = False,
        note: str = "",
        by: str = "",
        dry_run: bool = False,
    ) -> Merged:
        """Decide another copy's play again on top of this one's. One undo takes it back.

        What can no longer happen, or may be here already, raises `Unmergeable`. `drop` leaves such
        entries behind and `keep` carries them, each by the other's numbers.
        """
        from ledger.engine.links.merging import merge_links
        from ledger.engine.merge.run import merge
        from ledger.engine.merge.writer import MergeOptions

        self._require_gm()
        with nullcontext(other) if isinstance(other, Campaign) else self.borrow(other) as copy:
            wishes = MergeOptions(
                copy._called, set(drop), set(keep), forgive, under_new_rules, note, by
            )
            last = copy._transaction.newest()

            def work() -> Merged:
                merged = merge(self._transaction, copy._reader, last, wishes)
                merge_links(self._transaction, copy._transaction, merged.apart.parted)
                return merged

            return deepcopy(self.atomically(work, dry_run=dry_run))

    @classmethod
    def restore(
        cls, location: Location, export: Location, progress: Progress | None = None
    ) -> Self:
        """Rebuild a campaign from a whole `.jsonl` export, after verifying it."""
        cls.rebuild(location, export, progress)
        return cls.open(location)

    @staticmethod
    def rebuild(location: Location, export: Location, progress: Progress | None = None) -> Verified:
        """`restore`, which returns what the check found."""
        from ledger.engine import copies

        with locate(location).create() as store:
            return copies.rebuild(copies.read_export(export, progress), store)[0]

    @staticmethod
    def verify_export(
        export: Location, receipt: str = "", progress: Progress | None = None
    ) -> Verified:
        """`verify`, for a `.jsonl` export on a machine that has nothing else."""
        from ledger.engine.verify.campaign import verify_export

        return verify_export(export, receipt, progress)

    @staticmethod
    def recover(damaged: Location, location: Location) -> tuple[int, Refusal | None]:
        """Save every entry before the first bad one. Returns their count, and the fault, if any."""
        from ledger.engine import copies

        return copies.recover(locate(damaged), locate(location), LIBRARY)

    def is_put_back(self) -> bool:
        """Whether this is an older file than was last played here, with no entry made since."""
        self._transaction.newest()
        return self._transaction.custody.standing.is_put_back

    def was_copied_from(self, other: "Campaign") -> bool:
        """Whether this file came from where the other is, and the other never from here."""
        here, there = self._transaction.store, other._transaction.store
        return was_at(here, there) and not was_at(there, here)

    def has_all_play_of(self, other: "Campaign") -> bool:
        """Whether this copy has every entry of the other's, but for any reseals at its end."""
        last = other.entry(last_played(other._transaction.store))
        return last.n <= self.entry().n and self.entry(last.n) == last

    @staticmethod
    def list_beside(location: Location) -> list[str]:
        """The campaigns in a database, or in a folder."""
        return locate(location).campaigns()

    @staticmethod
    def outline(location: Location) -> Outline:
        """A campaign's name and origin, without the cost of opening it for play."""
        return outline(locate(location))

    # What belongs with a campaign but is no part of its history, such as the live page's links

    def kept(self, name: str) -> bytes | None:
        self._require_gm()
        return self._transaction.kept(name)

    def keep(self, name: str, data: bytes) -> None:
        self._require_gm()
        self._transaction.keep(name, data)

    def revived(self, name: str, rights_in: Callable[[bytes], set[str]]) -> set[str]:
        """The rights that are kept under a name only because an older file was put back."""
        from ledger.engine.links.revocations import revived

        self._require_gm()
        self._transaction.newest()
        return revived(self._transaction.store, name, rights_in)

    def link_tokens(self) -> dict[str, str]:
        """The live page's links, by seat: "gm", "watch", or the entry that added a character."""
        from ledger.engine.links.issuing import tokens

        self._require_gm()
        return self.atomically(partial(tokens, self._transaction))

    def renew_link(self, seat: str) -> None:
        """Replace one seat's link or, for "all", every link."""
        from ledger.engine.links.issuing import renew

        self._require_gm()
        self.atomically(partial(renew, self._transaction, seat))

    def _require_gm(self) -> None:
        if self.players:
            raise Refusal("only the GM can do that.", "Ask the GM.")


def _faces(dice: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if dice is None else tuple(dice)
