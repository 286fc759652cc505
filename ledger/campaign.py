"""`Campaign`, through which the command line, the live page, the bot and Python programs all work.

A campaign is the aggregate. Its stream is `entries`, and its version is the newest entry's number.
The work itself is done in `ledger.engine`. Methods import the parts that a roll does not need only
when they are called, so that a roll starts quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack

from msgspec import Struct

# The store is imported first so that eventsourcing loads near the top of the call stack. From deep
# in the engine's imports, it makes CPython grow and shrink that stack hundreds of times.
from ledger.store import Gone, Location, is_database, is_url, locate

# isort: split
from ledger import games
from ledger.core.commands import FORMAT, Correct, Create, Redo, Rewind, Strike, Undo
from ledger.core.entry import Entry
from ledger.core.envelope import encode
from ledger.core.refusals import BadUsage, Refusal, Replaced
from ledger.core.vocabulary import Command
from ledger.engine.log.history import History, ReplayedStep, Session, involved
from ledger.engine.log.journal import PAGE
from ledger.engine.opening import open_campaign
from ledger.engine.proof.copy_detection import campaign_id, last_backup, was_copied_from
from ledger.engine.write.submission import GM, Done, DrawTaken, NextDraw, Submission
from ledger.engine.write.submitter import GM_SEAT, Submitter, require_gm
from ledger.engine.write.transaction import Transaction
from ledger.kit.game import Game
from ledger.kit.lines import Parsed, build, parse
from ledger.kit.split import split
from ledger.mechanics.library import LIBRARY, Library
from ledger.mechanics.names import match

if TYPE_CHECKING:
    from ledger.engine.log.follower import Follower
    from ledger.engine.log.outline import Outline
    from ledger.engine.merge.results import Divergence, Merged, Unmergeable
    from ledger.engine.verify.results import Progress, Verified
    from ledger.engine.write.corrections import available_dice, gives_same_faces
    from ledger.engine.write.seats import UNEXPLAINED
    from ledger.store.event_store import EntryStore

__all__ = [
    "GM",
    "LIBRARY",
    "PAGE",
    "UNEXPLAINED",
    "Campaign",
    "Divergence",
    "Done",
    "DrawTaken",
    "Gone",
    "History",
    "Merged",
    "NextDraw",
    "Progress",
    "Refusal",
    "Replaced",
    "ReplayedStep",
    "Session",
    "Submission",
    "Unmergeable",
    "Verified",
    "available_dice",
    "gives_same_faces",
    "involved",
    "is_database",
    "is_url",
    "locate",
]  # fmt: skip

# The names in `__all__` that a roll does not need, each with the module that it is loaded from.
_LOADED_ON_DEMAND = {
    "Divergence": "ledger.engine.merge.results",
    "Merged": "ledger.engine.merge.results",
    "Unmergeable": "ledger.engine.merge.results",
    "Progress": "ledger.engine.verify.results",
    "Verified": "ledger.engine.verify.results",
    "UNEXPLAINED": "ledger.engine.write.seats",
    "available_dice": "ledger.engine.write.corrections",
    "gives_same_faces": "ledger.engine.write.corrections",
}

R = TypeVar("R")
S = TypeVar("S", bound=Struct)


class WriteOptions(TypedDict, total=False):
    """The options that every method which makes an entry accepts. See `Campaign.do`."""

    note: str
    by: str
    id: str
    dry_run: bool


class Campaign:
    """One campaign, in a file or in PostgreSQL.

    Every method either does all that it says or raises `Refusal` with nothing written. Many
    processes may use one campaign at once, but each thread needs a `Campaign` of its own.
    """

    def __init__(self, transaction: Transaction, seat: int = GM_SEAT) -> None:
        self._transaction = transaction
        self._seat = seat
        self.players = seat != GM_SEAT
        self._reader = transaction.players_reader if self.players else transaction.reader
        self._name_in_merge = "another copy"
        self.game: Game[Any] = self._reader.game

    # Opening and closing

    @classmethod
    def open(cls, location: Location) -> Self:
        """Open a campaign that exists. `location` is a path or a `postgresql://` URL."""
        return cls(open_campaign(location))

    @classmethod
    def create(
        cls,
        location: Location,
        name: str,
        *,
        game: str = games.DEFAULT,
        settings: Mapping[str, str] | None = None,
    ) -> Self:
        """Start a campaign. This refuses to overwrite anything that is at `location`."""
        with cls.drafted(location, Submission(Create(name, game, FORMAT, dict(settings or {})))):
            pass
        return cls.open(location)

    @classmethod
    @contextmanager
    def drafted(cls, location: Location, creation: Submission) -> Iterator[Self]:
        """Start a campaign that appears at `location` only if the `with` block succeeds."""
        command = creation.command
        assert isinstance(command, Create)
        game = games.find(command.game)
        game.check()
        command = Create(command.name, game.name, FORMAT, command.settings)
        with locate(location).create() as store:
            campaign = cls(Transaction(store, game))
            campaign.submit(creation._replace(command=command))
            yield campaign

    def close(self) -> None:
        self._transaction.store.close()

    def release_file(self) -> None:
        """Let go of the file until the next call, so that Windows lets a sync program replace it.

        Call this before waiting for a person or a network. It does not slow the next call.
        """
        self._transaction.release_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def for_players(self, who: str | None = None) -> Self:
        """Return a seat: this campaign with a player's rights, and with no secret in any answer.

        The seat acts for the character `who`, or for any character if none is named.
        """
        from ledger.engine.write import seats

        if who is None:
            return self if self.players else type(self)(self._transaction, seats.ANY_PLAYER)
        players = self.for_players()
        table = players.history().table()
        name = match(who, seats.require_characters(table, players._seat), "character")
        return type(self)(self._transaction, table.characters[name].joined)

    # Reading

    def history(self) -> History:
        """Return a read-only view of the whole campaign, up to its newest entry."""
        return History(self._reader, self._reader.journal.entry(self._transaction.newest()))

    def entry(self, number: int | None = None) -> Entry:
        """Return the entry with this number, or the newest entry."""
        history = self.history()
        return history.newest if number is None else history.entry(number)

    def entry_with_id(self, id: str) -> Entry | None:
        """Return the entry that was made with this retry id, if there is one."""
        return self._reader.with_id(id, self._transaction.newest())

    def state(self, at: int | None = None) -> Any:
        """Return a copy of the game's state now, or as it was after entry `at`."""
        return deepcopy(self.history().table(at))

    def recall(self, number: int) -> Done:
        """Return an earlier entry, with the state before and after it."""
        before = self.state(max(1, number - 1))
        return Done(self.entry(number), before, self.state(number), public=self.players)

    def session_start(self, session: int) -> int:
        """Return the number of a session's first entry."""
        return self.history().session(session).first

    def secret_countdown(self, name: str) -> int:
        """Return the number of the entry that made the secret countdown with this name."""
        countdowns = self.history().table().countdowns
        secret_names = [known for known, countdown in countdowns.items() if countdown.secret]
        return int(countdowns[match(name, secret_names, "secret countdown")].secret)

    def library(self) -> Library:
        """Return the GM's library. A seat gets only the kinds of thing that are not secret."""
        shelves = {
            kind: shelf
            for kind, shelf in self.game.shelves.items()
            if not (self.players and shelf.secret)
        }
        return Library(shelves, lambda: self._transaction.kept(LIBRARY))

    def with_library(self, command: Command) -> Command:
        """Return a command with the library's numbers filled in for the names that it uses."""
        if not self.game.uses_library(command):
            return command
        return self.game.with_library(self.history().table(), command, self.library())

    def follow(self, after: int | str | None = None) -> Follower:
        """Return a follower, which gives each committed entry once, in order, for this seat.

        It starts after the entry with the number or the receipt `after`, or else after the newest.
        """
        from ledger.engine.log.follower import Follower

        return Follower(self._transaction, self._reader, after)

    def event_store(self, *, secrets: bool = False) -> EntryStore:
        """Return a read-only `EventStore` of the eventsourcing library, for the stream `entries`.

        It leaves out secrets unless `secrets` is true, which only the GM may ask for.
        """
        from ledger.store.event_store import read_only_event_store

        if secrets:
            require_gm(self._seat)
        journal = (self if secrets else self.for_players())._reader.journal
        return read_only_event_store(journal, self._transaction.newest_committed, secrets=secrets)

    # Proof

    def export(self, *, upto: int | None = None, gm: bool = False) -> Iterator[bytes]:
        """Yield the verifiable log as the lines of a JSONL file, without secrets unless `gm`."""
        view = self if gm else self.for_players()
        for envelope in view._reader.journal.envelopes(1, self.entry(upto).n):
            yield encode(envelope) + b"\n"

    def receipt(self) -> str:
        """Return `ENTRY:HASH`, with which anyone can later check that nothing was rewritten."""
        return self.entry().receipt

    def next_draw(self) -> NextDraw | None:
        """Return the draw that the next sealed roll will use, or None if it needs a new seal."""
        position = self.entry().position
        draw_and_seal = self._transaction.writer.seals.usable(position)
        return draw_and_seal[0] if draw_and_seal else None

    def verify(self, receipt: str = "", progress: Progress | None = None) -> Verified:
        """Check the chain, the sealed dice, the rules and the snapshots, or raise `Damaged`."""
        from ledger.engine.verify.campaign import verify_campaign

        file = self._transaction.committed_file()
        return verify_campaign(self._reader, self.entry().n, receipt, progress, file)

    @staticmethod
    def verify_export(
        export: Location, receipt: str = "", progress: Progress | None = None
    ) -> Verified:
        """Verify a `.jsonl` export, without needing the campaign that it came from."""
        from ledger.engine.verify.campaign import verify_export

        return verify_export(export, receipt, progress)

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
        """Make one entry from a command.

        `dice` are the faces of real dice; without them the ledger rolls. `note` and `by`, who
        entered the command, are stored with the entry. A second call with the same `id` writes
        nothing and returns the first call's entry. A `dry_run` writes nothing.
        """
        return self._submit_and_copy(Submission(command, _faces(dice)), note, by, id, dry_run)

    def run(self, line: str, **options: Unpack[WriteOptions]) -> Done:
        """Make one entry from a line as people type it, such as `roll mira agi 9,4`."""
        parsed = self.parse(split(line))
        if parsed.json or parsed.players:
            raise BadUsage("--json and --players shape a terminal's answer.", "Leave them out.")
        return self._submit_and_copy(
            Submission.of(parsed),
            note=options.get("note") or parsed.note,
            by=options.get("by") or "",
            # The caller's id wins, since an id in the line could otherwise defeat its retries.
            id=options.get("id") or parsed.id,
            dry_run=options.get("dry_run") or parsed.dry_run,
        )

    def parse(self, words: Sequence[str]) -> Parsed:
        """Parse the words of a typed line into a command and its options."""
        return parse(self.game.catalogue, words, self)

    def undo(self, steps: int = 1, **options: Unpack[WriteOptions]) -> Done:
        return self.do(Undo(steps), **options)

    def redo(self, **options: Unpack[WriteOptions]) -> Done:
        return self.do(Redo(), **options)

    def rewind(self, to: int, **options: Unpack[WriteOptions]) -> Done:
        """Go back to the state after an entry. One undo cancels the rewind."""
        return self.do(Rewind(to), **options)

    def strike(
        self,
        entry: int,
        *,
        drop: Iterable[int] = (),
        forgive: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Done:
        """Play on as if an entry had never happened, with all later play kept."""
        return self.do(Strike(entry, tuple(drop), forgive), **options)

    def correct(
        self,
        entry: int,
        command: Command | str,
        *,
        dice: Sequence[int] | None = None,
        drop: Iterable[int] = (),
        forgive: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Done:
        """Play on as if an entry had been this command. It keeps its dice unless `dice` are given.

        A `command` that is text is either a whole line, or only what differs: `+2`, `--vs 12`.
        """
        ruling = Correct(entry, tuple(drop), forgive)
        if isinstance(command, str):
            catalogue = self.game.catalogue
            words = {"entry": [str(entry)], "instead": [command]}
            parsed = build(catalogue, catalogue.verbs["correct"], words, self, dice=_faces(dice))
            submission = Submission.of(parsed._replace(command=ruling))
        else:
            submission = Submission(ruling, instead=Submission(command, _faces(dice)))
        return self._submit_and_copy(submission, **options)

    def _submit_and_copy(
        self,
        submission: Submission,
        note: str = "",
        by: str = "",
        id: str = "",
        dry_run: bool = False,
    ) -> Done:
        done = self.submit(submission._replace(note=note, by=by, id=id), dry_run=dry_run)
        # The caller gets a copy, so that changing its states cannot corrupt the next snapshot.
        return deepcopy(done)

    def submit(
        self, submission: Submission, *, dry_run: bool = False, overheard: bool = False
    ) -> Done:
        """Make one entry, for the ledger's own front ends, which must not change the result.

        Pass `overheard` if players will see the GM's answer. A refusal then names no secret.
        """
        submitter = Submitter(self._transaction, self._seat, self)
        return submitter.submit(submission, dry_run=dry_run, overheard=overheard)

    def submit_as_one(self, submissions: Iterable[Submission]) -> range:
        """Make many entries that one undo takes back, and return their numbers."""
        return Submitter(self._transaction, self._seat, self).submit_as_one(submissions)

    def atomically(self, work: Callable[[], R], *, dry_run: bool = False) -> R:
        """Run `work` in one transaction. It is run again if another writer commits first.

        A dry run rolls dice that are made up for it, so that it shows none of the sealed ones.
        """
        return self._transaction.atomically(work, keep=not dry_run)

    # Copies

    def backup(self, location: Location, progress: Progress | None = None) -> int:
        """Copy the campaign with its secrets, even during play. Return the number of entries."""
        from ledger.engine import copies

        require_gm(self._seat)
        return copies.back_up(self._transaction, locate(location), progress)

    @classmethod
    def restore(
        cls, location: Location, export: Location, progress: Progress | None = None
    ) -> Self:
        """Verify a whole `.jsonl` export, make a campaign from it, and open that campaign."""
        cls.rebuild(location, export, progress)
        return cls.open(location)

    @staticmethod
    def rebuild(location: Location, export: Location, progress: Progress | None = None) -> Verified:
        """Do what `restore` does, but return the result of verifying instead of the campaign."""
        from ledger.engine import copies

        return copies.restore(export, locate(location), progress)

    @staticmethod
    def recover(damaged: Location, location: Location) -> tuple[int, Refusal | None]:
        """Save every entry before the first bad one. Return their count, and the fault if any."""
        from ledger.engine import copies

        return copies.recover(locate(damaged), locate(location))

    @classmethod
    @contextmanager
    def borrow(cls, location: Location, called: Location = "") -> Iterator[Self]:
        """Open a file, an export or a URL to read or merge it, without changing it.

        Errors and the merge's entry name the copy after `called`, or else after `location`.
        """
        from ledger.engine.merge.other_copy import open_other_copy
        from ledger.engine.merge.read_only import name_of

        name = name_of(called or location)
        with open_other_copy(location, name) as transaction:
            copy = cls(transaction)
            copy._name_in_merge = name
            yield copy

    def merge(
        self,
        other: Location | Campaign,
        *,
        drop: Iterable[int] = (),
        keep: Iterable[int] = (),
        forgive: bool = False,
        under_new_rules: bool = False,
        note: str = "",
        by: str = "",
        dry_run: bool = False,
    ) -> Merged:
        """Decide another copy's play again on top of this copy's. One undo takes the merge back.

        Entries that can no longer happen, or may be here already, raise `Unmergeable`. `drop`
        leaves such entries behind and `keep` carries them. Both take the other copy's numbers.
        """
        from ledger.engine.merge.other_copy import merge_other_copy
        from ledger.engine.merge.writer import MergeOptions

        require_gm(self._seat)
        with nullcontext(other) if isinstance(other, Campaign) else self.borrow(other) as copy:
            options = MergeOptions(
                copy._name_in_merge, set(drop), set(keep), forgive, under_new_rules, note, by
            )
            merged = merge_other_copy(
                self._transaction, copy._transaction, options, dry_run=dry_run
            )
        return deepcopy(merged)

    def is_put_back(self) -> bool:
        """Return whether this file is older than the last one played here, and has no new entry."""
        self._transaction.newest()  # This notices a replaced file.
        return self._transaction.copy_detector.status.is_put_back

    def backed_up_at(self) -> int:
        """Return the entry at which this copy was made as a backup, or 0 if it is no backup."""
        return last_backup(self._transaction.store)

    def was_copied_from(self, other: Campaign) -> bool:
        """Return whether this file was copied from the other's path, and not the other way too."""
        return was_copied_from(self._transaction.store, other._transaction.store)

    def has_all_play_of(self, other: Campaign) -> bool:
        """Return whether this copy has all of the other's entries, apart from final reseals."""
        from ledger.engine.log.outline import last_played

        their_last = other.entry(last_played(other._transaction.store))
        return their_last.n <= self.entry().n and self.entry(their_last.n) == their_last

    @staticmethod
    def list_beside(location: Location) -> list[str]:
        """Return the names of the campaigns in the same database or folder as `location`."""
        return locate(location).campaigns()

    @staticmethod
    def outline(location: Location) -> Outline:
        """Return a campaign's name and origin, without the cost of loading its game."""
        from ledger.engine.log.outline import outline

        return outline(locate(location))

    # Values that are kept beside the log and are no part of its history. Only the GM has them.

    def kept(self, name: str) -> bytes | None:
        """Return the newest value that was kept under a name, if there is one."""
        require_gm(self._seat)
        return self._transaction.kept(name)

    def keep(self, name: str, data: bytes) -> None:
        """Store a new value under a name."""
        require_gm(self._seat)
        self._transaction.keep(name, data)

    def revived(self, name: str, rights_in: Callable[[bytes], set[str]]) -> set[str]:
        """Return the revoked rights that a kept value grants because an older file was put back."""
        from ledger.engine.links import revocations

        require_gm(self._seat)
        self._transaction.newest()  # This notices a replaced file.
        return revocations.revived(self._transaction.store, name, rights_in)

    def remembered_here(self, record_type: type[S]) -> S:
        """Return this user's record for the campaign's path, which outlasts a replaced file.

        It is empty if none was made, and for a campaign in a database.
        """
        require_gm(self._seat)
        store = self._transaction.store
        return store.home.recall(campaign_id(store), record_type) if store.home else record_type()

    def remember_here(self, record: Struct) -> None:
        require_gm(self._seat)
        store = self._transaction.store
        if store.home:
            store.home.remember(campaign_id(store), record)

    def link_tokens(self) -> dict[str, str]:
        """Return the live page's tokens by seat.

        A seat is "gm", "watch", the number of a character's first entry, or an invitation's name.
        """
        from ledger.engine.links import issuing

        require_gm(self._seat)
        return issuing.tokens(self._transaction)

    def renew_link(self, seat: str) -> None:
        """Replace one seat's link or, for "all", every link."""
        from ledger.engine.links import issuing

        require_gm(self._seat)
        issuing.renew(self._transaction, seat)

    def invite(self) -> str:
        """Make an invitation, which is a link that can make one character. Return its seat."""
        from ledger.engine.links import issuing

        require_gm(self._seat)
        return issuing.invite(self._transaction)

    def close_invitation(self, seat: str, *, made: int | None = None) -> None:
        """Withdraw an invitation, or make it the link of the character whom entry `made` added."""
        from ledger.engine.links import issuing

        require_gm(self._seat)
        issuing.close_invitation(self._transaction, seat, made)


def _faces(dice: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if dice is None else tuple(dice)


if not TYPE_CHECKING:  # With this in sight, mypy would accept any misspelled import.

    def __getattr__(name: str) -> Any:
        if name not in _LOADED_ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LOADED_ON_DEMAND[name]), name)
