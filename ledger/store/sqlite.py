"""The SQLite back end: one campaign in one file."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar
from urllib.parse import quote

from eventsourcing.persistence import IntegrityError, PersistenceError
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteConnection, SQLiteDatastore

from ledger.core.refusals import RECOVER, Conflict, Refusal, Unavailable, file_advice
from ledger.core.streams import NewRow, Row
from ledger.core.text import quoted
from ledger.store.base import MAX_VERSION, TRY_SECONDS, Gone, retry_while_locked, to_stored_events
from ledger.store.home import Home

SQLITE_HEADER = b"SQLite format 3\0"
SELECT_RANGE = (
    "SELECT originator_version, state FROM stored_events"
    " WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?"
    " ORDER BY originator_version"
)
# FAT, as on a USB stick, stores a file's time only to the nearest two seconds.
COARSEST_CLOCK_SECONDS = 2.5

R = TypeVar("R")


def uri_of(path: PurePath) -> str:
    """Return a path as a SQLite URI that never creates a file, and escapes names like `file:x`."""
    # `Path.as_uri` would make a network share's server the URI's host, which SQLite refuses.
    text = path.as_posix()
    if not text.startswith("/"):
        text = "/" + text
    return f"file://{quote(os.fsencode(text), '/:')}?mode=rw"


class _OneConnectionDatastore(SQLiteDatastore):
    """Gives eventsourcing's recorder a connection of ours, and leaves the library's pool unused.

    That pool has no way to configure a connection, and it would switch the file to WAL mode.
    """

    def __init__(self, uri: str, connection: sqlite3.Connection) -> None:
        self._our_connection = SQLiteConnection(connection, max_age=None)
        super().__init__(uri, originator_id_type="text")

    @contextmanager
    def get_connection(self, *, commit: bool) -> Iterator[SQLiteConnection]:
        yield self._our_connection


class FileStore:
    """An open campaign file. Messages call it `label`. With `empty`, its table is created."""

    def __init__(self, path: Path, label: str, home: Home | None, *, empty: bool = False) -> None:
        self.home = home
        self.path = path.absolute()
        self._label = label
        self._is_closed = False
        self._is_connected = False
        self._connect(create_table=empty)

    def __str__(self) -> str:
        return self._label

    def _connect(self, *, create_table: bool = False) -> None:
        uri = uri_of(self.path)
        with self._errors_as_refusals():
            # The recorder begins its own transactions, and a server moves a store between threads.
            self._connection = sqlite3.connect(
                uri, uri=True, timeout=TRY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._configure_connection()
                datastore = _OneConnectionDatastore(uri, self._connection)
                self._recorder = SQLiteAggregateRecorder(datastore)
                if create_table:
                    self._recorder.create_table()
                self._require_campaign_schema()
                self._is_in_wal_mode = not self._leave_wal_mode()
            except BaseException:
                self._connection.close()
                raise
        self._is_connected = True

    def _configure_connection(self) -> None:
        # The recorder reads columns by name.
        self._connection.row_factory = sqlite3.Row
        # A row that another tool saved as text is still read, and hashed, as its bytes.
        self._connection.text_factory = bytes
        # EXTRA also syncs the journal's removal, which is the moment of commit.
        self._execute("PRAGMA synchronous = EXTRA")
        # Without this, macOS leaves what was synced in the drive's own cache.
        self._execute("PRAGMA fullfsync = ON")

    def _require_campaign_schema(self) -> None:
        """Refuse a file that lacks our table or has a trigger.

        Campaign files pass between people, and a trigger, or a view with our table's name, would
        run its author's SQL here.
        """
        schema = self._execute("SELECT type, name FROM sqlite_master")
        has_trigger = any(kind == b"trigger" for kind, _ in schema)
        if has_trigger or (b"table", b"stored_events") not in schema:
            raise _not_a_campaign(self._label)

    def _leave_wal_mode(self) -> bool:
        """Turn off WAL mode if another tool has set it, and return whether it is now off.

        In WAL mode, a copy of the file alone can lack recent entries. The mode cannot be changed
        while that tool has the file open.
        """
        with suppress(sqlite3.OperationalError):
            [(mode,)] = self._connection.execute("PRAGMA journal_mode = DELETE")
            return bool(mode != b"wal")
        return self._execute("PRAGMA journal_mode") != [(b"wal",)]

    def refresh(self) -> None:
        # Reconnect. An open connection trusts its cached pages while the file's change counter is
        # the same, and keeps using the old file after a rename.
        if self._is_closed:
            raise Unavailable(f"{self._label} has been closed.", "Open it again.")
        self.release_file()
        if not self.path.exists():
            raise Gone(f"{self._label} is gone.", "Put it back, or open it where it is now.")
        self._connect()

    def release_file(self) -> None:
        """Close the file until the next read or write. Windows cannot replace an open file."""
        self._is_connected = False
        self._connection.close()

    def _reconnect_if_released(self) -> None:
        if not self._is_connected:
            self.refresh()

    def streams(self) -> list[str]:
        """Return the name of every stream in the file."""
        self._reconnect_if_released()
        with self._errors_as_refusals():
            rows = self._execute("SELECT DISTINCT originator_id FROM stored_events")
            return [name.decode() for (name,) in rows]

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        upto = MAX_VERSION if upto is None else min(upto, MAX_VERSION)
        self._reconnect_if_released()
        with self._errors_as_refusals():
            if newest or limit:
                select = self._recorder.select_events
                events = self._retry_while_locked(
                    lambda: select(stream, gt=after, lte=upto, desc=newest, limit=limit)
                )
                rows = [(event.originator_version, event.state) for event in events]
            else:
                # Plain ranges bypass the recorder, because a replay reads thousands of them. The
                # recorder opens a transaction for each read and makes a StoredEvent for each row,
                # which would make a replay take 1.6 times as long.
                rows = self._execute(SELECT_RANGE, (stream, after, upto))
        # SQLite does not check its own pages, so a damaged page can return anything.
        for version, data in rows:
            if type(version) is not int or not after < version <= upto or type(data) is not bytes:
                raise self._refusal_for(ValueError("a row is malformed"))
        return rows

    def latest(self, *streams: str) -> list[Sequence[Row]]:
        return [self.read(stream, newest=True, limit=1) for stream in streams]

    def append(self, rows: Sequence[NewRow]) -> None:
        events = to_stored_events(rows)
        self._reconnect_if_released()

        def insert() -> None:
            try:
                self._recorder.insert_events(events)
            finally:
                # A commit that fails on a lock leaves its transaction open.
                self._connection.rollback()

        with self._errors_as_refusals():
            # SQLite would let an administrator write to a file that is marked read-only.
            if not self.path.stat().st_mode & 0o222:
                raise self._read_only_refusal()
            self._retry_while_locked(insert)
        if self._is_in_wal_mode:
            # Copy the commit into the main file. It is durable already, so a failure is no error.
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA wal_checkpoint(FULL)")

    def close(self) -> None:
        self._is_closed = True
        self.release_file()

    def _execute(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run a statement, and return its rows as plain tuples."""
        cursor = self._connection.cursor()
        cursor.row_factory = None
        return self._retry_while_locked(lambda: cursor.execute(statement, parameters).fetchall())

    def _retry_while_locked(self, work: Callable[[], R]) -> R:
        return retry_while_locked(work, _is_lock_error, self._label)

    @contextmanager
    def _errors_as_refusals(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise Conflict from None
        # The recorder finds columns by name, so a damaged column name raises IndexError.
        except (PersistenceError, sqlite3.Error, UnicodeError, OSError, IndexError) as error:
            raise self._refusal_for(error) from None

    def _refusal_for(self, error: Exception) -> Refusal:
        code = _error_code(error)
        if code == "SQLITE_NOTADB":
            return _not_a_campaign(self._label)
        if code.startswith("SQLITE_CANTOPEN") and sys.platform == "win32":
            return Unavailable(
                f"{self._label} cannot be opened.",
                file_advice(PermissionError(), "Check that you may write to it and its folder."),
            )
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            return self._read_only_refusal()
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or isinstance(error, OSError):
            return Unavailable(
                f"{self._label} could not be used: the disk is full or failing ({error}).",
                "Nothing was written. Free some space, and try again.",
            )
        return Unavailable(f"{self._label} is damaged or cut short ({error}).", RECOVER)

    def _read_only_refusal(self) -> Refusal:
        return Unavailable(
            f"{self._label}, or its folder, is read-only.",
            "Make it writable, or play on a copy: ledger backup COPY.ledger",
        )


def _error_code(error: Exception) -> str:
    """Return SQLite's name for an error, such as SQLITE_BUSY, even if eventsourcing wrapped it."""
    return getattr(error.__cause__ or error, "sqlite_errorname", "")


def _is_lock_error(error: Exception) -> bool:
    return _error_code(error).startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


class Folder:
    """The `Site` for the campaign files in one folder."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        names = (path.name for path in self._path.glob("*.ledger") if path.is_file())
        # On USB sticks and network shares, macOS keeps a file's attributes in ._NAME.
        return sorted(name for name in names if not name.startswith("._"))

    def location(self, name: str) -> str:
        return str(self._path / name)

    def fingerprints(self, names: Sequence[str], kept: str) -> list[object]:
        return [(self._fingerprint(name), self._fingerprint(f"{name}-wal")) for name in names]

    def _fingerprint(self, name: str) -> object:
        # Do not open the file: closing it would drop the locks that SQLite holds in this process.
        try:
            stat = (self._path / name).stat()
        except OSError:
            return None
        if time.time() - stat.st_mtime < COARSEST_CLOCK_SECONDS:
            # Another write this soon might not change the mtime, so return a unique value.
            return object()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns

    def close(self) -> None:
        """Do nothing, since a folder is not held open."""


class FileLocation:
    """The `StoreLocation` for a path."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name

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
            raise _not_a_campaign(str(self))
        if not os.access(self.path, os.R_OK):
            raise Refusal(f"{self} cannot be read by this user.", "Check the file's permissions.")
        return FileStore(self.path, str(self), Home(self.path))

    @contextmanager
    def create(self) -> Iterator[FileStore]:
        self.require_free()
        from ledger.core.atomic_files import Drafts

        with Drafts() as drafts:
            # The file holds the GM's secrets and seeds, so at first only its owner may read it.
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
        from ledger.core.file_names import require_usable_name

        if self.path.is_dir():
            raise Refusal(
                f"{self} is a folder.",
                f"Name a file in it, as in {quoted(str(self.path / 'NEW.ledger'))}",
            )
        # Check the name first, since Windows says that a device such as NUL exists.
        require_usable_name(self.path)
        if self.exists():
            raise Refusal(
                f"{self} exists already, and a campaign is never written over a file.",
                "Choose another file, or use this one as it is.",
            )


def is_database(path: Path) -> bool:
    """Return whether a file starts as a SQLite database does."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}.",
            file_advice(error, "Check its permissions."),
        ) from None


def _not_a_campaign(label: str) -> Refusal:
    return Unavailable(
        f"{label} is not a campaign file.",
        "Point -c at a .ledger file. If it was one, try ledger recover NEW.ledger; "
        "for an export, ledger new NAME --from FILE.",
    )
