"""One campaign in one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from eventsourcing.persistence import ConnectionPoolClosedError, IntegrityError, PersistenceError
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from ledger.core.refusals import Conflict, Refusal, Unavailable
from ledger.core.streams import NewRow, Row
from ledger.store.base import stored

LOCK_SECONDS = 60
HEADER = b"SQLite format 3\0"
RECOVER = "ledger recover NEW.ledger saves every entry before the first bad one."
SELECT = (
    "SELECT originator_version, CAST(state AS BLOB) FROM stored_events"
    " WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?"
    " ORDER BY originator_version {} LIMIT ?"
)
OLDEST, NEWEST = SELECT.format("ASC"), SELECT.format("DESC")
NO_BOUND = 2**62


class FileStore:
    def __init__(self, path: Path, label: str) -> None:
        self._path, self._label = path, label
        # As a URI, `mode=rw` creates no file by mistake, and a name like `file:x` is only a name.
        uri = f"{path.absolute().as_uri()}?mode=rw"
        self._datastore = SQLiteDatastore(uri, lock_timeout=LOCK_SECONDS, originator_id_type="text")
        # Keep the rollback journal: under WAL, a copy of the one file can lack recent entries.
        self._datastore.pool.is_journal_mode_wal = True
        self._recorder = SQLiteAggregateRecorder(self._datastore)
        with self._explained(), self._datastore.get_connection(commit=False) as connection:
            # The pool hands this one connection to the recorder too. Reads go straight through
            # it, since building a StoredEvent for each row would double the cost of a replay.
            self._connection = connection.cursor().sqlite_cursor.connection
            self._connection.row_factory = None
            # EXTRA also syncs the journal's removal, which is the moment of commit.
            self._connection.execute("PRAGMA synchronous = EXTRA")

    def create_table(self) -> None:
        with self._explained():
            self._recorder.create_table()

    def require_ours(self) -> None:
        """Campaign files pass between people, and a view or a trigger in one would run here."""
        with self._explained():
            found = self._connection.execute("SELECT type, name FROM sqlite_master").fetchall()
        if ("table", "stored_events") not in found or any(kind == "trigger" for kind, _ in found):
            raise _foreign(self._label)

    def streams(self) -> list[str]:
        with self._explained():
            found = self._connection.execute("SELECT DISTINCT originator_id FROM stored_events")
            return [name for (name,) in found]

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        upto = NO_BOUND if upto is None else min(upto, NO_BOUND)
        bounds = (stream, after, upto, limit or -1)
        try:
            rows = self._connection.execute(NEWEST if newest else OLDEST, bounds).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            raise self._refusal(error) from None
        # SQLite trusts its own pages, so a damaged one can give back anything.
        for version, data in rows:
            if type(version) is not int or not after < version <= upto or data is None:
                raise self._refusal(ValueError("a row is malformed"))
        return rows

    def append(self, rows: Sequence[NewRow]) -> None:
        with self._explained():
            # Checked here as well, because SQLite lets an administrator write to any file.
            if not self._path.stat().st_mode & 0o222:
                raise self._read_only()
            self._recorder.insert_events(stored(rows))

    def close(self) -> None:
        self._datastore.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise Conflict from None
        except (PersistenceError, sqlite3.Error, UnicodeError, OSError) as error:
            raise self._refusal(error) from None

    def _refusal(self, error: Exception) -> Refusal:
        name = getattr(error.__cause__ or error, "sqlite_errorname", "")
        if isinstance(error, ConnectionPoolClosedError):
            return Unavailable(f"{self._label} has been closed.", "Open it again.")
        if name == "SQLITE_NOTADB":
            return _foreign(self._label)
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return Unavailable(
                f"{self._label} has been locked by another program for {LOCK_SECONDS} seconds.",
                "Close that program, and try again.",
            )
        if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            return self._read_only()
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or isinstance(error, OSError):
            return Unavailable(
                f"{self._label} could not be used: the disk is full or failing ({error}).",
                "Nothing was written. Free some space, and try again.",
            )
        return Unavailable(f"{self._label} is damaged or cut short ({error}).", RECOVER)

    def _read_only(self) -> Refusal:
        return Unavailable(
            f"{self._label}, or its folder, is read-only.",
            "Make it writable, or play on a copy: ledger backup COPY.ledger",
        )


class FilePlace:
    def __init__(self, path: Path) -> None:
        self.path = path

    def __str__(self) -> str:
        return str(self.path)

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def open(self) -> FileStore:
        if not self.exists():
            raise Refusal(
                f"there is no campaign at {self}.", "Check the path, or start one: ledger new NAME"
            )
        if not self.path.is_file():
            raise _foreign(str(self))
        if not os.access(self.path, os.R_OK):
            raise Refusal(f"{self} cannot be read by this user.", "Check the file's permissions.")
        store = FileStore(self.path, str(self))
        try:
            store.require_ours()
        except Refusal:
            store.close()
            raise
        return store

    @contextmanager
    def create(self) -> Iterator[FileStore]:
        if self.exists():
            raise self._taken()
        draft = self.path.parent / f".{os.urandom(8).hex()}.draft"
        try:
            # The file holds the GM's secrets and seed, so it starts as its owner's alone.
            draft.touch(0o600, exist_ok=False)
        except (OSError, ValueError) as error:
            raise self._unwritable(error) from None
        try:
            with closing(FileStore(draft, str(self))) as store:
                store.create_table()
                yield store
            self._publish(draft)
        finally:
            draft.unlink(missing_ok=True)

    def campaigns(self) -> list[str]:
        folder = self.path if self.path.is_dir() else self.path.parent
        return sorted(path.name for path in folder.glob("*.ledger"))

    def _publish(self, draft: Path) -> None:
        try:
            # Claim the name first: a plain rename would replace a file made meanwhile.
            self.path.touch(0o600, exist_ok=False)
            draft.replace(self.path)
            if os.name == "posix":
                folder = os.open(self.path.parent, os.O_RDONLY)
                os.fsync(folder)
                os.close(folder)
        except FileExistsError:
            raise self._taken() from None
        except (OSError, ValueError) as error:
            raise self._unwritable(error) from None

    def _taken(self) -> Refusal:
        if self.path.is_dir():
            return Refusal(
                f"{self} is a folder.", f"Name a file in it, as in {self.path / 'NEW.ledger'}"
            )
        return Refusal(
            f"{self} exists already, and a campaign is never written over a file.",
            "Choose another file, or use this one as it is.",
        )

    def _unwritable(self, error: Exception) -> Refusal:
        reason = getattr(error, "strerror", error)
        return Refusal(
            f"{self} cannot be created: {reason}.", "Choose a folder that you can write to."
        )


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(HEADER)) == HEADER
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}.", "Check its permissions."
        ) from None


def _foreign(label: str) -> Refusal:
    return Unavailable(
        f"{label} is not a campaign file.",
        "Point -c at a .ledger file. If it was one, try ledger recover NEW.ledger; "
        "for an export, ledger new NAME --from FILE.",
    )
