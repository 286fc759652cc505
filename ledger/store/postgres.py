"""The PostgreSQL back end: many campaigns in one database.

A campaign's URL is `postgresql://USER@HOST/DATABASE/CAMPAIGN`.
"""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_plus

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError, ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from ledger.core.refusals import Conflict, Refusal, Unavailable
from ledger.core.streams import ENTRIES, KEPT, NewRow, Row
from ledger.store.base import Gone, Store, to_stored_events
from ledger.store.home import Home
from ledger.store.postgres_connection import DEFAULT_OPTIONS
from ledger.store.postgres_pool import SharedPool
from ledger.store.postgres_recorder import TABLE, Recorder
from ledger.store.sqlite import FileLocation

# Each campaign has one marker row under LISTING_PREFIX + its name, so that listing the campaigns
# reads no entries.
LISTING_PREFIX = "campaigns/"
# The range lets the index be used. LIKE alone would scan the whole table, in any collation but C.
SELECT_NAMES = (
    f"SELECT originator_id FROM public.{TABLE} WHERE originator_id LIKE %s"
    " AND originator_id > 'campaigns' AND originator_id < 'campaignt' ORDER BY 1"
)
NEWEST_VERSION = (
    f"(SELECT max(originator_version) FROM public.{TABLE} WHERE originator_id = prefix || %s)"
)
# For each campaign's prefix in a list, the newest versions of two of its streams, as "41/2".
SELECT_FINGERPRINTS = (
    f"SELECT string_agg(concat({NEWEST_VERSION}, '/', {NEWEST_VERSION}), ' ' ORDER BY place)"
    " AS fingerprints"
    " FROM unnest(string_to_array(%s, ' ')) WITH ORDINALITY AS asked (prefix, place)"
)
# When entries are read one by one from the newest back, as for a page's story, this many are
# fetched in one round trip.
PREFETCH_ROWS = 64
MAX_CACHED_READS = 4 * PREFETCH_ROWS
# A server asks about each of its campaigns ten times a second.
MAX_CACHED_PREFIXES = 10_000
URL_HINT = (
    "Write it as postgresql://USER@HOST/DATABASE/CAMPAIGN. A password follows USER and a colon, "
    "with @ / ? # in it as %40 %2F %3F %23."
)
URL = re.compile(
    r"\w+://(?P<server>[^/?#]*)(?:/(?P<database>[^/?#@]*)(?:/(?P<name>[^?#@]*))?)?"
    r"(?:\?(?P<query>[^#]*))?"
)


@lru_cache(maxsize=MAX_CACHED_PREFIXES)
def _stream_prefix(name: str) -> str:
    """Return the text that starts the name of each of a campaign's streams."""
    return f"campaign/{quote(name, safe='')}/"


class Database:
    """The `Site` for one database. It holds the shared pool open until it is closed."""

    def __init__(self, location: "DatabaseLocation") -> None:
        self._location = location
        try:
            self._pool: SharedPool | None = SharedPool.acquire(location.options, location.database)
        except (PersistenceError, psycopg.Error) as error:
            raise location.refusal_for(
                error, "Check that the server runs, and the URL's user and database."
            ) from None

    def names(self) -> list[str]:
        with self._recorder() as recorder:
            if not recorder.has_table():
                return []
            rows = recorder.query(SELECT_NAMES, f"{LISTING_PREFIX}%")
        return [row["originator_id"].removeprefix(LISTING_PREFIX) for row in rows]

    def location(self, name: str) -> str:
        return self._location.url_of(name)

    def fingerprints(self, names: Sequence[str], kept: str) -> list[object]:
        if not names:
            return []
        prefixes = " ".join(_stream_prefix(name) for name in names)
        # Unlike LISTEN, polling works through a pooler, and sees the writes of every release.
        with self._recorder() as recorder:
            [row] = recorder.query(SELECT_FINGERPRINTS, ENTRIES, KEPT + kept, prefixes)
        return list(row["fingerprints"].split())

    def close(self) -> None:
        pool = self._pool
        self._pool = None
        if pool:
            pool.release()

    @contextmanager
    def _recorder(self) -> Iterator[Recorder]:
        """Give the recorder to a `with` block, and turn the database's errors into refusals."""
        if self._pool is None:
            raise Unavailable(f"{self._location} has been closed.", "Open it again.")
        try:
            yield self._pool.recorder
        except IntegrityError:
            raise Conflict from None
        except UnicodeError:
            raise Unavailable(
                f"{self._location} has a letter that this database's encoding cannot hold.",
                "Use plainer letters in the URL's last part, or a database in UTF8.",
            ) from None
        except ProgrammingError as error:
            raise self._location.refusal_for(error, self._permission_hint(error)) from None
        except (PersistenceError, psycopg.Error) as error:
            raise self._location.refusal_for(
                error, "Check the server, then ledger log --last 1 to see where play stands."
            ) from None

    def _permission_hint(self, error: Exception) -> str:
        if not isinstance(error.__cause__, psycopg.errors.InsufficientPrivilege):
            return "Check this user's rights in the database."
        was_creating = "CREATE" in str(error) or TABLE not in str(error)
        privilege = "CREATE ON SCHEMA public" if was_creating else f"SELECT, INSERT ON {TABLE}"
        user = self._location.options.get("user", "USER")
        return f'Its owner can allow that: GRANT {privilege} TO "{user}"'


class _Read(NamedTuple):
    """The arguments of one call to `read`."""

    stream: str
    after: int
    upto: int | None
    newest: bool = False
    limit: int | None = None

    @classmethod
    def of_entry(cls, number: int) -> "_Read":
        return cls(ENTRIES, number - 1, number)


class DatabaseStore(Database):
    """The `Store` for one campaign in a database."""

    home: Home | None = None

    def __init__(self, location: "DatabaseLocation") -> None:
        super().__init__(location)
        self._prefix = _stream_prefix(location.name)
        # Only reads with an upper bound are cached, since stored rows never change and new rows
        # have higher versions.
        self._cache: dict[_Read, Sequence[Row]] = {}

    def __str__(self) -> str:
        return str(self._location)

    def create_table(self) -> None:
        with self._recorder() as recorder:
            recorder.create_table()

    def exists(self) -> bool:
        listing = LISTING_PREFIX + self._location.name
        with self._recorder() as recorder:
            return recorder.has_table() and bool(recorder.select_events(listing))

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        read = _Read(stream, after, upto, newest, limit)
        if upto is None:
            return self._select(read)
        if read in self._cache:
            return self._cache[read]
        is_walking_back = read == _Read.of_entry(upto) and _Read.of_entry(upto + 1) in self._cache
        if len(self._cache) > MAX_CACHED_READS:
            self._cache.clear()
        if is_walking_back:
            for number, line in self._select(_Read(ENTRIES, upto - PREFETCH_ROWS, upto)):
                self._cache[_Read.of_entry(number)] = [(number, line)]
            return self._cache.get(read, [])
        rows = self._select(read)
        if len(rows) <= PREFETCH_ROWS:
            self._cache[read] = rows
        return rows

    def latest(self, *streams: str) -> list[Sequence[Row]]:
        with self._recorder() as recorder:
            found = recorder.select_last_two([self._prefix + stream for stream in streams])
        for stream, rows in zip(streams, found, strict=True):
            # These are the reads that usually follow, to check and to decode one new entry.
            for row in rows:
                self._cache[_Read(stream, row[0] - 1, row[0])] = [row]
                self._cache[_Read(stream, 0, row[0], newest=True, limit=1)] = [row]
        return [rows[-1:] for rows in found]

    def _select(self, read: _Read) -> Sequence[Row]:
        with self._recorder() as recorder:
            return recorder.select_range(self._prefix + read.stream, *read[1:])

    def append(self, rows: Sequence[NewRow], *, is_new_campaign: bool = False) -> None:
        self.refresh()
        events = to_stored_events(rows, self._prefix)
        if is_new_campaign:
            events = to_stored_events([(LISTING_PREFIX + self._location.name, 1, b"")]) + events
        with self._recorder() as recorder:
            recorder.insert_events(events)

    def refresh(self) -> None:
        self._cache.clear()


class DatabaseLocation:
    """The `StoreLocation` for a `postgresql://` URL, which may name a campaign or a database."""

    def __init__(self, url: str) -> None:
        # No error here repeats the URL, since in a malformed one the password could be anywhere.
        parts = URL.fullmatch(url)
        if parts is None or parts["server"].count("@") > 1:
            raise Refusal("that PostgreSQL URL cannot be understood.", URL_HINT)
        server = parts["server"]
        database = parts["database"] or ""
        query = _split_query(parts["query"] or "")
        name_in_query = unquote_plus(query.pop("campaign", ""))
        self.name = name_in_query or unquote(parts["name"] or "").strip("/")
        try:
            # libpq parses the rest, so that the URL means what it would mean to psql.
            pairs = "".join(f"{key}={quote(unquote(value))}&" for key, value in query.items())
            # This ends in "?" or "&", so that `url_of` can add a campaign to it.
            self._database_url = f"postgresql://{server}/{database}?{pairs}"
            url_options = conninfo_to_dict(self._database_url.rstrip("&?"))
        except (psycopg.Error, UnicodeError):
            raise Refusal(
                "that PostgreSQL URL has a part that libpq does not know.", URL_HINT
            ) from None
        if not re.fullmatch(r"[\d,]*", str(url_options.get("port", ""))):
            raise Refusal("that PostgreSQL URL has a port that is not a number.", URL_HINT)
        self.options: dict[str, Any] = {**DEFAULT_OPTIONS, **url_options}
        # This is for messages, so it has no user and no password.
        self.database = f"postgresql://{server.rpartition('@')[2]}/{database}"

    def __str__(self) -> str:
        if not self.name:
            return self.database
        separator = "?campaign=" if self.database.endswith("/") else "/"
        return f"{self.database}{separator}{self.name}"

    def url_of(self, name: str) -> str:
        """Return the URL of a campaign in the same database. It may hold a password."""
        return f"{self._database_url}campaign={quote(name, safe='')}"

    def site(self) -> Database:
        return Database(DatabaseLocation(self._database_url))

    def exists(self) -> bool:
        with closing(self._connect()) as store:
            return store.exists()

    def open(self) -> DatabaseStore:
        store = self._connect()
        try:
            if not store.exists():
                raise Gone(
                    f"there is no campaign at {self}.",
                    "ledger campaigns lists those in the database.",
                )
        except BaseException:
            store.close()
            raise
        return store

    def require_free(self) -> None:
        if self.exists():
            raise self._exists_refusal()

    @contextmanager
    def create(self) -> Iterator[Store]:
        with closing(self._connect()) as store:
            self.require_free()
            # The campaign is drafted in a file, so that it reaches the database in one insert.
            with (
                tempfile.TemporaryDirectory() as folder,
                FileLocation(Path(folder, "draft")).create() as draft,
            ):
                draft.home = None  # The scratch file's path must not be stored as a home.
                yield draft
                rows = [(stream, *row) for stream in draft.streams() for row in draft.read(stream)]
            store.create_table()
            try:
                store.append(rows, is_new_campaign=True)
            except Conflict:
                raise self._exists_refusal() from None

    def campaigns(self) -> list[str]:
        with closing(self.site()) as database:
            return database.names()

    def refusal_for(self, error: Exception, hint: str) -> Refusal:
        """Return a refusal that gives a database error's reason, but no password and no row."""
        # From "LINE" on, the error quotes the statement, and so any rows that were in it.
        reason = " ".join(str(error).partition("\nLINE ")[0].split())
        if password := self.options.get("password"):
            reason = reason.replace(password, "***")
        return Unavailable(f"{self} could not be used: {reason}", hint)

    def _exists_refusal(self) -> Refusal:
        return Refusal(f"{self} exists already.", "Choose another name, or use this one as it is.")

    def _connect(self) -> DatabaseStore:
        if not self.name:
            raise Refusal(
                f"{self} names no campaign.",
                "Add /NAME to the URL. ledger campaigns lists those in the database.",
            )
        return DatabaseStore(self)


def _split_query(query: str) -> dict[str, str]:
    """Split a URL's query without decoding it. `parse_qs` would read a password's + as a space."""
    values = {}
    for pair in query.split("&"):
        if pair:
            key, _, value = pair.partition("=")
            values[key] = value
    return values
