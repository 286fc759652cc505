"""Our subclasses of eventsourcing's PostgreSQL datastore and recorder.

They override only public methods, but they also use attributes that they inherit, so check this
file when eventsourcing is upgraded. No setting is left on a connection, so a pooler such as
PgBouncer may give each transaction a different one.
"""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import psycopg
from eventsourcing.persistence import InterfaceError, OperationalError, StoredEvent
from eventsourcing.postgres import ConnectionPool, PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL

from ledger.core.streams import Row
from ledger.store.base import MAX_VERSION, TRY_SECONDS, retry_while_locked
from ledger.store.postgres_connection import CONNECT_SECONDS, Connection

TABLE = "campaign_ledger"
SELECT_RANGE = (
    f"SELECT originator_version, state FROM public.{TABLE}"
    " WHERE originator_id = %s AND originator_version > %s AND originator_version <= %s"
    " ORDER BY originator_version"
)
SELECT_LAST_TWO = (
    f"(SELECT originator_id, originator_version, state FROM public.{TABLE}"
    " WHERE originator_id = %s ORDER BY originator_version DESC LIMIT 2)"
)
MAX_CONNECTIONS = 10
# The key of the advisory lock that is held while the table is created: "ledger" in ASCII.
CREATE_TABLE_LOCK = 0x6C6564676572
# A transaction-local setting: it applies only to the statements that are sent along with it.
SET_LOCK_TIMEOUT = f"SELECT set_config('lock_timeout', '{TRY_SECONDS * 1000:.0f}', true); "
# A large write is given the extra time that it would take at this rate.
SLOWEST_BYTES_PER_SECOND = 100_000

# The pool would otherwise log its connection errors on top of the refusal that explains them.
logging.getLogger("psycopg.pool").disabled = True


class Datastore(PostgresDatastore):
    """A datastore that connects with any of libpq's options. Messages call it `label`."""

    def __init__(self, options: Mapping[str, Any], label: str) -> None:
        super().__init__("", "", "", "", "", originator_id_type="text")
        # The library's constructor takes only five of libpq's options (not sslmode, for one), and
        # no class of connection or cursor. It has no hook for them, so this replaces the pool that
        # it has made and not yet opened.
        self.pool = _make_pool(options, label)

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        try:
            with super().get_connection() as connection:
                yield connection
        except OperationalError:
            # The other connections are probably dead too, and each would use up one retry.
            self.pool.drain()
            raise


class Recorder(PostgresAggregateRecorder):
    """The recorder for the one table that holds all of a database's campaigns."""

    def __init__(self, datastore: Datastore, label: str) -> None:
        super().__init__(datastore, events_table_name=TABLE)
        self._label = label

    @retry(OperationalError, max_attempts=2)
    def query(self, statement: str, *parameters: object) -> Sequence[DictRow]:
        """Run a SELECT of our own, and return its rows."""
        with self.datastore.cursor() as cursor:
            return cursor.execute(statement, parameters).fetchall()

    def select_range(
        self, stream: str, after: int, upto: int | None, newest: bool, limit: int | None
    ) -> list[Row]:
        """Return what `select_events` would, as plain rows.

        That method builds its statement anew from parts, which a busy server cannot afford.
        """
        statement = f"{SELECT_RANGE} {'DESC' if newest else 'ASC'} LIMIT %s"
        last = MAX_VERSION if upto is None else upto
        rows = self._select(statement, (stream, after, last, limit))
        return [(row["originator_version"], row["state"]) for row in rows]

    def select_last_two(self, streams: Sequence[str]) -> list[list[Row]]:
        """Return the last two rows of each stream, oldest first, in one round trip."""
        found: dict[str, list[Row]] = {stream: [] for stream in streams}
        for row in self._select(" UNION ALL ".join(SELECT_LAST_TWO for _ in streams), streams):
            found[row["originator_id"]].append((row["originator_version"], row["state"]))
        return [sorted(found[stream]) for stream in streams]

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def _select(self, statement: str, parameters: Sequence[object]) -> Sequence[DictRow]:
        with self.datastore.get_connection() as connection:
            return connection.execute(statement, parameters).fetchall()

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        """Insert all of the rows or none, using server-side parameter binding.

        The library's method would use our default cursor, which puts values into the statement's
        text. The server logs the text of any failed statement, including an insert that loses a
        race.
        """
        rows = [
            self.construct_pg_stored_event(
                event.originator_id, event.originator_version, event.topic, event.state
            )
            for event in stored_events
        ]
        size = sum(len(event.state) for event in stored_events)
        with self.datastore.get_connection() as connection:
            assert isinstance(connection, Connection)

            def send() -> None:
                # A pipeline is one transaction, which the server commits without waiting for us.
                with connection.pipeline():
                    psycopg.Cursor(connection).execute(SET_LOCK_TIMEOUT)
                    psycopg.Cursor(connection).execute(self.insert_events_statement, (rows,))

            with connection.longer_timeout(size / SLOWEST_BYTES_PER_SECOND):
                retry_while_locked(send, _is_lock_error, self._label)

    def has_table(self) -> bool:
        [row] = self.query("SELECT to_regclass(%s) IS NOT NULL AS present", f"public.{TABLE}")
        if row["present"]:
            # Another program may have made the table and its row type since this one connected.
            self.datastore.register_type_adapters()
        return bool(row["present"])

    def create_table(self) -> None:
        """Create the table and its row type, in one transaction and under a lock.

        The library's method uses several transactions, so two programs that each made a database's
        first campaign could race.
        """
        if self.has_table():
            return
        row_type = f"public.{self.stored_event_type_name}"
        with self.datastore.get_connection() as connection, connection.transaction():
            cursor = psycopg.Cursor(connection)
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", (CREATE_TABLE_LOCK,))
            cursor.execute("SELECT 1 WHERE to_regtype(%s) IS NOT NULL", (row_type,))
            has_row_type = cursor.fetchone() is not None
            for statement in self.sql_create_statements:
                # CREATE TYPE has no IF NOT EXISTS.
                if not (has_row_type and "CREATE TYPE" in statement.as_string()):
                    cursor.execute(statement)
        self.datastore.register_type_adapters()


def _make_pool(options: Mapping[str, Any], label: str) -> ConnectionPool[Any]:
    settings = {
        "autocommit": True,
        "prepare_threshold": None,
        "row_factory": dict_row,
        "cursor_factory": _lock_waiting_cursor(label),
        **options,
    }
    # A pool that cannot connect says only that it timed out. To get the server's own reason, the
    # first connection is made here, and handed to the pool when it first asks for one.
    unused_connections = [_connect(settings)]

    class PooledConnection(Connection):
        @classmethod
        def connect(cls, *args: Any, **kwargs: Any) -> Any:
            if unused_connections:
                return unused_connections.pop()
            return Connection.connect(*args, **kwargs)

    return ConnectionPool(
        connection_class=PooledConnection,
        kwargs=settings,
        min_size=0,
        max_size=MAX_CONNECTIONS,
        open=False,
        timeout=CONNECT_SECONDS,
        # By default the pauses between tries grow to minutes, and outlast the server's restart.
        reconnect_timeout=1,
    )


def _connect(settings: Mapping[str, Any]) -> Connection:
    """Connect, with a few retries if the server says that there are too many connections.

    A connection that was just closed counts against a limit until the server has seen it go.
    """
    for pause in (0.05, 0.2, 0.75):
        try:
            return Connection.connect(**settings)
        except psycopg.OperationalError as error:
            if "too many" not in str(error):
                raise
        time.sleep(pause)
    return Connection.connect(**settings)


def _lock_waiting_cursor(label: str) -> type[psycopg.ClientCursor[Any]]:
    """Return a cursor class that waits for locks in short tries, and says that it is waiting.

    The cursor has to do the waiting, since the recorder would silently retry for seconds.
    """

    # A client-side cursor prepares no statement, and can send the timeout in the same message.
    class Cursor(psycopg.ClientCursor[Any]):
        def execute(self, query: Any, params: Any = None, **_: Any) -> Any:
            set_timeout = SET_LOCK_TIMEOUT if isinstance(query, str) else SQL(SET_LOCK_TIMEOUT)
            send = partial(super().execute, set_timeout + query, params)
            retry_while_locked(send, _is_lock_error, label)
            self.nextset()  # Skip the result of setting the timeout.
            return self

    return Cursor


def _is_lock_error(error: Exception) -> bool:
    return isinstance(error, psycopg.errors.LockNotAvailable)
