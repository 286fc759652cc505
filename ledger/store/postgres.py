"""Many campaigns in one PostgreSQL database: `postgresql://USER@HOST/DATABASE/CAMPAIGN`."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError, ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from ledger.core.refusals import Conflict, Refusal, Unavailable
from ledger.core.streams import ENTRIES, KEPT, NewRow, Row
from ledger.store.base import Gone, Store, stored
from ledger.store.home import Home
from ledger.store.postgres_connection import DEFAULT_OPTIONS
from ledger.store.postgres_pool import CONNECT_SECONDS, TABLE, Pool
from ledger.store.sqlite import FileLocation

# One row for each campaign, so that listing them reads no entries.
LISTED = "campaigns/"
# LIKE alone would read the whole table, in any collation but C.
NAMES = (
    f"SELECT originator_id FROM public.{TABLE} WHERE originator_id LIKE %s"
    " AND originator_id > 'campaigns' AND originator_id < 'campaignt' ORDER BY 1"
)
NEWEST = f"(SELECT max(originator_version) FROM public.{TABLE} WHERE originator_id = prefix || %s)"
MARKS = (
    f"SELECT string_agg(concat({NEWEST}, '/', {NEWEST}), ' ' ORDER BY place) AS marks"
    " FROM unnest(string_to_array(%s, ' ')) WITH ORDINALITY AS asked (prefix, place)"
)
# A walk back through the entries, as for a page's story, fetches this many in one trip.
AT_ONCE = 64
FORM = (
    "Write it as postgresql://USER@HOST/DATABASE/CAMPAIGN. A password follows USER and a colon, "
    "with @ / ? # in it as %40 %2F %3F %23."
)
URL = re.compile(
    r"\w+://(?P<server>[^/?#]*)(?:/(?P<database>[^/?#@]*)(?:/(?P<name>[^?#@]*))?)?"
    r"(?:\?(?P<query>[^#]*))?"
)


def _prefix(name: str) -> str:
    return f"campaign/{quote(name, safe='')}/"


class Database:
    """One share in the pool, for as long as it is not closed."""

    def __init__(self, place: "DatabaseLocation") -> None:
        self._place = place
        try:
            self._pool: Pool | None = Pool.share(place.options, place.database)
        except (PersistenceError, psycopg.Error) as error:
            raise place.failure(
                error, "Check that the server runs, and the URL's user and database."
            ) from None

    def names(self) -> list[str]:
        with self._using() as pool:
            rows = pool.select(NAMES, f"{LISTED}%") if pool.has_table() else ()
        return [row["originator_id"].removeprefix(LISTED) for row in rows]

    def location(self, name: str) -> str:
        return self._place.beside(name)

    def marks(self, names: Sequence[str], kept: str) -> list[object]:
        if not names:
            return []
        # Asking works through a pooler, which LISTEN does not, and whichever release writes.
        with self._using() as pool:
            [row] = pool.select(MARKS, ENTRIES, KEPT + kept, " ".join(map(_prefix, names)))
        return list(row["marks"].split())

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.release()

    @contextmanager
    def _using(self) -> Iterator[Pool]:
        if self._pool is None:
            raise Unavailable(f"{self._place} has been closed.", "Open it again.")
        try:
            yield self._pool
        except IntegrityError:
            raise Conflict from None
        except UnicodeError:
            raise Unavailable(
                f"{self._place} has a letter that this database's encoding cannot hold.",
                "Use plainer letters in the URL's last part, or a database in UTF8.",
            ) from None
        except ProgrammingError as error:
            raise self._place.failure(error, self._rights(error)) from None
        except (PersistenceError, psycopg.Error) as error:
            raise self._place.failure(
                error, "Check the server, then ledger log --last 1 to see where play stands."
            ) from None

    def _rights(self, error: Exception) -> str:
        if not isinstance(error.__cause__, psycopg.errors.InsufficientPrivilege):
            return "Check this user's rights in the database."
        is_making = "CREATE" in str(error) or TABLE not in str(error)
        right = "CREATE ON SCHEMA public" if is_making else f"SELECT, INSERT ON {TABLE}"
        user = self._place.options.get("user", "USER")
        return f'Its owner can allow that: GRANT {right} TO "{user}"'


class DatabaseStore(Database):
    home: Home | None = None

    def __init__(self, place: "DatabaseLocation") -> None:
        super().__init__(place)
        self._prefix = _prefix(place.name)
        # Reads that end at an entry, since the last refresh. No row up to there can change.
        self._read: dict[tuple[str, int, int, bool, int | None], Sequence[Row]] = {}

    def __str__(self) -> str:
        return str(self._place)

    def create_table(self) -> None:
        with self._using() as pool:
            pool.create_table()

    def is_listed(self) -> bool:
        with self._using() as pool:
            return pool.has_table() and bool(pool.recorder.select_events(LISTED + self._place.name))

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        if upto is None:
            return self._select(stream, after, upto, newest, limit)
        asked = stream, after, upto, newest, limit
        if (rows := self._read.get(asked)) is not None:
            return rows
        is_walking_back = (stream, upto, upto + 1, False, None) in self._read
        if len(self._read) > 4 * AT_ONCE:
            self._read.clear()
        if is_walking_back and asked == (ENTRIES, upto - 1, upto, False, None):
            for row in self._select(stream, upto - AT_ONCE, upto, False, None):
                self._read[stream, row[0] - 1, row[0], False, None] = [row]
            return self._read.get(asked, [])
        if len(rows := self._select(*asked)) <= AT_ONCE:
            self._read[asked] = rows
        return rows

    def _select(
        self, stream: str, after: int, upto: int | None, newest: bool, limit: int | None
    ) -> Sequence[Row]:
        with self._using() as pool:
            rows = pool.recorder.select_events(
                self._prefix + stream, gt=after, lte=upto, desc=newest, limit=limit
            )
        return [(row.originator_version, row.state) for row in rows]

    def append(self, rows: Sequence[NewRow], *, first: bool = False) -> None:
        self.refresh()
        listing = stored([(LISTED + self._place.name, 1, b"")]) if first else []
        with self._using() as pool:
            pool.insert(listing + stored(rows, self._prefix))

    def refresh(self) -> None:
        self._read.clear()


class DatabaseLocation:
    def __init__(self, url: str) -> None:
        # No error here repeats the URL: in a malformed one, the password could be anywhere.
        parts = URL.fullmatch(url)
        if parts is None or parts["server"].count("@") > 1:
            raise Refusal("that PostgreSQL URL cannot be understood.", FORM)
        server, database = parts["server"], parts["database"] or ""
        query = dict(pair.partition("=")[::2] for pair in (parts["query"] or "").split("&") if pair)
        named = unquote_plus(query.pop("campaign", ""))
        self.name = named or unquote(parts["name"] or "").strip("/")
        try:
            # The rest is for libpq to read, so that it means what it does to psql.
            rest = "".join(f"{key}={quote(unquote(value))}&" for key, value in query.items())
            self._start = f"postgresql://{server}/{database}?{rest}"
            self.options: dict[str, Any] = conninfo_to_dict(self._start.rstrip("&?"))
        except (psycopg.Error, UnicodeError):
            raise Refusal(
                "that PostgreSQL URL has a part that libpq does not know.", FORM
            ) from None
        if not re.fullmatch(r"[\d,]*", str(self.options.get("port", ""))):
            raise Refusal("that PostgreSQL URL has a port that is not a number.", FORM)
        self.options = {"connect_timeout": CONNECT_SECONDS, **DEFAULT_OPTIONS, **self.options}
        self.database = f"postgresql://{server.rpartition('@')[2]}/{database}"

    def __str__(self) -> str:
        joint = "?campaign=" if self.database.endswith("/") else "/"
        return f"{self.database}{joint}{self.name}" if self.name else self.database

    def beside(self, name: str) -> str:
        return f"{self._start}campaign={quote(name, safe='')}"

    def site(self) -> Database:
        return Database(DatabaseLocation(self._start))

    def exists(self) -> bool:
        with closing(self._connect()) as store:
            return store.is_listed()

    def open(self) -> DatabaseStore:
        with ExitStack() as unless_found:
            store = unless_found.enter_context(closing(self._connect()))
            if not store.is_listed():
                raise Gone(
                    f"there is no campaign at {self}.",
                    "ledger campaigns lists those in the database.",
                )
            unless_found.pop_all()
        return store

    def require_free(self) -> None:
        if self.exists():
            raise self._taken()

    def _taken(self) -> Refusal:
        return Refusal(f"{self} exists already.", "Choose another name, or use this one as it is.")

    @contextmanager
    def create(self) -> Iterator[Store]:
        with closing(self._connect()) as store:
            self.require_free()
            # It is drafted in a file, so that it reaches the database in one atomic insert.
            with (
                tempfile.TemporaryDirectory() as folder,
                FileLocation(Path(folder, "draft")).create() as draft,
            ):
                draft.home = DatabaseStore.home
                yield draft
                rows = [(stream, *row) for stream in draft.streams() for row in draft.read(stream)]
            store.create_table()
            try:
                store.append(rows, first=True)
            except Conflict:
                raise self._taken() from None

    def campaigns(self) -> list[str]:
        with closing(self.site()) as database:
            return database.names()

    def failure(self, error: Exception, hint: str) -> Refusal:
        # What follows would quote the statement, and with it the rows that were being written.
        reason = " ".join(str(error).partition("\nLINE ")[0].split())
        if password := self.options.get("password"):
            reason = reason.replace(password, "***")
        return Unavailable(f"{self} could not be used: {reason}", hint)

    def _connect(self) -> DatabaseStore:
        if not self.name:
            raise Refusal(
                f"{self} names no campaign.",
                "Add /NAME to the URL. ledger campaigns lists those in the database.",
            )
        return DatabaseStore(self)
