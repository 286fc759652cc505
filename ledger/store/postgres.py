"""Many campaigns in one PostgreSQL database: `postgresql://USER@HOST/DATABASE/CAMPAIGN`."""

import logging
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError, ProgrammingError
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict

from ledger.core.refusals import Conflict, Refusal, Unavailable
from ledger.core.streams import NewRow, Row
from ledger.store.base import TRY_SECONDS, Store, patiently, stored
from ledger.store.sqlite import FilePlace

TABLE = "campaign_ledger"
CONNECT_SECONDS = 5
IMPATIENCE_SECONDS = 0.3
# One row for each campaign, so that listing them reads no entries.
LISTED = "campaigns/"
SETUP_LOCK = 0x6C6564676572
FORM = (
    "Write it as postgresql://USER:PASSWORD@HOST/DATABASE/CAMPAIGN, "
    "with @ / ? # in the password as %40 %2F %3F %23."
)
URL = re.compile(
    r"\w+://(?P<server>[^/?#]*)/(?P<database>[^/?#@]*)(?:/(?P<name>[^?#@]*))?(?:\?(?P<query>[^#@]*))?"
)

# The pool would log its connection errors over the refusal that explains them.
logging.getLogger("psycopg.pool").disabled = True


def _waiting_cursor(label: str) -> type[psycopg.Cursor[Any]]:
    """Waiting happens below the recorder, which would try again in silence for seconds."""

    class Cursor(psycopg.Cursor[Any]):
        def execute(self, *given: Any, **named: Any) -> Any:
            return patiently(
                partial(super().execute, *given, **named),
                lambda error: isinstance(error, psycopg.errors.LockNotAvailable),
                label,
            )

    return Cursor


class _Datastore(PostgresDatastore):
    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        usual = super().after_connect_func()

        def configure(connection: psycopg.Connection[Any]) -> None:
            usual(connection)
            connection.execute(f"SET lock_timeout = {TRY_SECONDS * 1000:.0f}")

        return configure


class DatabaseStore:
    home = b""

    def __init__(self, place: "DatabasePlace") -> None:
        self._place = place
        self._prefix = f"campaign/{quote(place.name, safe='')}/"
        self._datastore = _Datastore(
            "",
            "",
            "",
            "",
            "",
            connect_timeout=CONNECT_SECONDS,
            pre_ping=True,
            originator_id_type="text",
        )
        # The library takes five options by name; a URL may carry any of libpq's, such as sslmode.
        pooled = self._datastore.pool.kwargs
        assert isinstance(pooled, dict)
        self._datastore.pool.kwargs = {
            "row_factory": pooled["row_factory"],
            "cursor_factory": _waiting_cursor(str(place)),
            **place.options,
        }
        try:
            self._await_connection()
            with self._explained():
                self._recorder = PostgresAggregateRecorder(self._datastore, events_table_name=TABLE)
        except Refusal:
            self.close()
            raise

    def _await_connection(self) -> None:
        """The pool keeps trying, and then says only that it timed out, so ask why soon."""
        pool = self._datastore.pool
        pool.open()
        try:
            pool.putconn(pool.getconn(timeout=IMPATIENCE_SECONDS))
        except psycopg.Error:
            try:
                psycopg.connect(**self._place.options).close()
            except psycopg.Error as error:
                raise self._place.failure(
                    error, "Check that the server runs, and the URL's user and database."
                ) from None

    def create_table(self) -> None:
        with self._explained(), psycopg.connect(**self._place.options) as guard:
            # Two first campaigns at once would otherwise race to create the table.
            guard.execute("SELECT pg_advisory_xact_lock(%s)", (SETUP_LOCK,))
            if not self._has_table():
                self._recorder.create_table()
            self._datastore.register_type_adapters()

    def campaigns(self) -> list[str]:
        query = f"SELECT originator_id FROM {TABLE} WHERE originator_id LIKE %s ORDER BY 1"
        with self._explained():
            if not self._has_table():
                return []
            with self._datastore.cursor() as cursor:
                rows = cursor.execute(query, (f"{LISTED}%",)).fetchall()
        return [row["originator_id"].removeprefix(LISTED) for row in rows]

    def is_listed(self) -> bool:
        with self._explained():
            return self._has_table() and bool(
                self._recorder.select_events(LISTED + self._place.name)
            )

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        with self._explained():
            rows = self._recorder.select_events(
                self._prefix + stream, gt=after, lte=upto, desc=newest, limit=limit
            )
        return [(row.originator_version, row.state) for row in rows]

    def append(self, rows: Sequence[NewRow], *, first: bool = False) -> None:
        listing = stored([(LISTED + self._place.name, 1, b"")]) if first else []
        with self._explained():
            self._recorder.insert_events(listing + stored(rows, self._prefix))

    def refresh(self) -> None:
        """Nothing is cached on this side of the connection."""

    def close(self) -> None:
        self._datastore.close()

    def _has_table(self) -> bool:
        with self._datastore.cursor() as cursor:
            row = cursor.execute("SELECT to_regclass(%s) AS found", (f"public.{TABLE}",)).fetchone()
        return bool(row and row["found"])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise Conflict from None
        except UnicodeError:
            raise Unavailable(
                f"{self._place} has a letter that this database's encoding cannot hold.",
                "Use plainer letters in the URL's last part, or a database in UTF8.",
            ) from None
        except ProgrammingError as error:
            raise self._place.failure(error, "Check this user's rights in the database.") from None
        except (PersistenceError, psycopg.Error) as error:
            raise self._place.failure(
                error, "Check the server, then ledger log --last 1 to see where play stands."
            ) from None


class DatabasePlace:
    def __init__(self, url: str) -> None:
        # No error here repeats the URL: in a malformed one, the password could be anywhere.
        parts = URL.fullmatch(url)
        if parts is None or parts["server"].count("@") > 1:
            raise Refusal("that PostgreSQL URL cannot be understood.", FORM)
        query = dict(parse_qsl(parts["query"] or ""))
        self.name = query.pop("campaign", "") or unquote(parts["name"] or "").strip("/")
        try:
            server = conninfo_to_dict(f"postgresql://{parts['server']}/{parts['database']}")
            self.options: dict[str, Any] = conninfo_to_dict("", **{**server, **query})
        except (psycopg.Error, UnicodeError):
            raise Refusal(
                "that PostgreSQL URL has a part that libpq does not know.", FORM
            ) from None
        if not re.fullmatch(r"[\d,]*", str(self.options.get("port", ""))):
            raise Refusal("that PostgreSQL URL has a port that is not a number.", FORM)
        self.options.setdefault("connect_timeout", CONNECT_SECONDS)
        self._server = f"postgresql://{parts['server'].rpartition('@')[2]}/{parts['database']}"

    def __str__(self) -> str:
        return f"{self._server}/{self.name}".rstrip("/")

    def exists(self) -> bool:
        with closing(self._connect()) as store:
            return store.is_listed()

    def open(self) -> DatabaseStore:
        with ExitStack() as unless_found:
            store = unless_found.enter_context(closing(self._connect()))
            if not store.is_listed():
                raise Refusal(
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
        self.require_free()
        # It is drafted in a file, so that it reaches the database in one atomic insert.
        with tempfile.TemporaryDirectory() as folder:
            with FilePlace(Path(folder, "draft")).create() as draft:
                draft.home = DatabaseStore.home
                yield draft
                rows = [(stream, *row) for stream in draft.streams() for row in draft.read(stream)]
            with closing(self._connect()) as store:
                store.create_table()
                try:
                    store.append(rows, first=True)
                except Conflict:
                    raise self._taken() from None

    def campaigns(self) -> list[str]:
        with closing(DatabaseStore(self)) as store:
            return store.campaigns()

    def failure(self, error: Exception, hint: str) -> Refusal:
        reason = " ".join(str(error).split())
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
