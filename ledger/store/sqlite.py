"""One campaign in one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar
from urllib.parse import quote

from eventsourcing.persistence import IntegrityError, PersistenceError
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from ledger.core.atomic_files import Drafts
from ledger.core.refusals import RECOVER, Conflict, Refusal, Unavailable
from ledger.core.streams import NewRow, Row
from ledger.store.base import TRY_SECONDS, Gone, patiently, stored
from ledger.store.home import Home

HEADER = b"SQLite format 3\0"
RANGE = (
    "SELECT originator_version, state FROM stored_events"
    " WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?"
    " ORDER BY originator_version"
)
NO_BOUND = 2**62
# FAT, as on a USB stick, keeps a file's time to two seconds.
COARSEST_CLOCK_SECONDS = 2.5

R = TypeVar("R")


def uri_of(path: PurePath) -> str:
    """As a URI, `mode=rw` creates no file by mistake, and a name like `file:x` is only a name."""
    # `as_uri` would make a network share's server the URI's host, which SQLite refuses.
    text = path.as_posix()
    return f"file://{'' if text[0] == '/' else '/'}{quote(os.fsencode(text), '/:')}?mode=rw"


class FileStore:
    def __init__(self, path: Path, label: str, home: Home | None, *, empty: bool = False) -> None:
        self._path, self._label, self.home = path.absolute(), label, home
        self._closed = False
        self._connect(empty)

    def __str__(self) -> str:
        return self._label

    def _connect(self, empty: bool = False) -> None:
        self._datastore = SQLiteDatastore(uri_of(self._path), originator_id_type="text")
        # Or the library would switch the file to WAL.
        self._datastore.pool.is_journal_mode_wal = True
        self._recorder = SQLiteAggregateRecorder(self._datastore)
        try:
            with self._explained(), self._datastore.get_connection(commit=False) as connection:
                # The library has no way to configure a connection. Its pool holds only this one.
                self._connection = connection.cursor().sqlite_cursor.connection
                # A row that another tool saved as text is still judged by its bytes.
                self._connection.text_factory = bytes
                self._connection.execute(f"PRAGMA busy_timeout = {TRY_SECONDS * 1000:.0f}")
                # EXTRA also syncs the journal's removal, which is the moment of commit. Without
                # fullfsync, macOS leaves what was synced in the drive's own cache.
                self._execute("PRAGMA synchronous = EXTRA")
                self._execute("PRAGMA fullfsync = ON")
            with self._explained():
                if empty:
                    self._recorder.create_table()
                self._require_ours()
                self._wal = self._leave_wal()
        except BaseException:
            self._datastore.close()
            raise

    def _require_ours(self) -> None:
        """Campaign files pass between people, and a view or a trigger in one would run here."""
        found = self._execute("SELECT type, name FROM sqlite_master")
        if (b"table", b"stored_events") not in found or b"trigger" in dict(found):
            raise _foreign(self._label)

    def _leave_wal(self) -> bool:
        """Under WAL, which another tool may have set, a copy of the file can lack recent entries.

        Returns whether it is still on, because that tool has the file open.
        """
        with suppress(sqlite3.OperationalError):
            self._connection.execute("PRAGMA journal_mode = DELETE")
        return self._execute("PRAGMA journal_mode") == [(b"wal",)]

    def refresh(self) -> None:
        # SQLite trusts the pages that it has read whenever the file's count of commits is the
        # same, and keeps to a file that was renamed away. A new connection does neither.
        if self._closed:
            raise Unavailable(f"{self._label} has been closed.", "Open it again.")
        self._datastore.close()
        if not self._path.exists():
            raise Gone(f"{self._label} is gone.", "Put it back, or open it where it is now.")
        self._connect()

    def _execute(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        cursor = self._connection.cursor()
        cursor.row_factory = None
        return self._patiently(lambda: cursor.execute(statement, parameters).fetchall())

    def _patiently(self, work: Callable[[], R]) -> R:
        return patiently(work, _is_locked, self._label)

    def streams(self) -> list[str]:
        with self._explained():
            found = self._execute("SELECT DISTINCT originator_id FROM stored_events")
            return [name.decode() for (name,) in found]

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
        with self._explained():
            if newest or limit:
                select = self._recorder.select_events
                found = self._patiently(
                    lambda: select(stream, gt=after, lte=upto, desc=newest, limit=limit)
                )
                rows = [(each.originator_version, each.state) for each in found]
            else:
                # Only ranges go round the recorder. A replay reads them by the thousand, as pages
                # of entries and their index rows, and the recorder's transaction for each read
                # and StoredEvent for each row would make it take 1.6 times as long.
                rows = self._execute(RANGE, (stream, after, upto))
        # SQLite trusts its own pages, so a damaged one can give back anything.
        for version, data in rows:
            if type(version) is not int or not after < version <= upto or type(data) is not bytes:
                raise self._refusal(ValueError("a row is malformed"))
        return rows

    def append(self, rows: Sequence[NewRow]) -> None:
        def insert() -> None:
            try:
                self._recorder.insert_events(events)
            finally:
                # A commit that met a lock leaves its transaction open.
                self._connection.rollback()

        events = stored(rows)
        with self._explained():
            # Checked here as well, because SQLite lets an administrator write to any file.
            if not self._path.stat().st_mode & 0o222:
                raise self._read_only()
            self._patiently(insert)
        if self._wal:
            # The entry is safe by now, so this may not fail it.
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA wal_checkpoint(FULL)")

    def close(self) -> None:
        self._closed = True
        self._datastore.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise Conflict from None
        # The recorder finds columns by name, so a damaged name is an IndexError.
        except (PersistenceError, sqlite3.Error, UnicodeError, OSError, IndexError) as error:
            raise self._refusal(error) from None

    def _refusal(self, error: Exception) -> Refusal:
        name = _name(error)
        if name == "SQLITE_NOTADB":
            return _foreign(self._label)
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


def _name(error: Exception) -> str:
    return getattr(error.__cause__ or error, "sqlite_errorname", "")


def _is_locked(error: Exception) -> bool:
    return _name(error).startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        found = (path.name for path in self._path.glob("*.ledger") if path.is_file())
        # macOS keeps a file's attributes in ._NAME, on USB sticks and shares.
        return sorted(name for name in found if not name.startswith("._"))

    def location(self, name: str) -> str:
        return str(self._path / name)

    def marks(self, names: Sequence[str], kept: str) -> list[object]:
        return [(self._mark(name), self._mark(f"{name}-wal")) for name in names]

    def _mark(self, name: str) -> object:
        # The file is not read: closing it would drop the locks that SQLite holds in this process.
        try:
            found = (self._path / name).stat()
        except OSError:
            return None
        if time.time() - found.st_mtime < COARSEST_CLOCK_SECONDS:
            return object()  # a second write this soon could leave the same time on it
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def close(self) -> None:
        """Nothing is held."""


class FileLocation:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name

    def __str__(self) -> str:
        return str(self.path)

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def open(self) -> FileStore:
        if not self.exists():
            raise Gone(
                f"there is no campaign at {self}.", "Check the path, or start one: ledger new NAME"
            )
        if not self.path.is_file():
            raise _foreign(str(self))
        if not os.access(self.path, os.R_OK):
            raise Refusal(f"{self} cannot be read by this user.", "Check the file's permissions.")
        return FileStore(self.path, str(self), Home(self.path))

    @contextmanager
    def create(self) -> Iterator[FileStore]:
        self.require_free()
        with Drafts() as drafts:
            # The file holds the GM's secrets and seed, so it starts as its owner's alone.
            draft = drafts.start(self.path, 0o600, replace=False)
            home = Home(self.path, is_draft=True)
            with closing(FileStore(draft, str(self), home, empty=True)) as store:
                yield store
            drafts.publish()

    def site(self) -> Folder:
        return Folder(self.path if self.path.is_dir() else self.path.parent)

    def campaigns(self) -> list[str]:
        return self.site().names()

    def require_free(self) -> None:
        if self.path.is_dir():
            raise Refusal(
                f"{self} is a folder.", f"Name a file in it, as in {self.path / 'NEW.ledger'}"
            )
        if self.exists():
            raise Refusal(
                f"{self} exists already, and a campaign is never written over a file.",
                "Choose another file, or use this one as it is.",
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
