"""A process's connections to one PostgreSQL database, which all of its campaigns there share.

Nothing is left set on a connection, so a pooler may give each transaction a different one.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import psycopg
from eventsourcing.persistence import InterfaceError, OperationalError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL

from ledger.store.base import TRY_SECONDS, patiently
from ledger.store.postgres_connection import Connection

TABLE = "campaign_ledger"
MOST_CONNECTIONS = 10
CONNECT_SECONDS = 5
SETUP_LOCK = 0x6C6564676572
# It lasts until the end of the statements that are sent with it.
IMPATIENTLY = f"SELECT set_config('lock_timeout', '{TRY_SECONDS * 1000:.0f}', true); "
# A large write is given the time that it would take at this rate.
SLOWEST_BYTES_A_SECOND = 100_000

# The pool would log its connection errors over the refusal that explains them.
logging.getLogger("psycopg.pool").disabled = True


def _is_locked(error: Exception) -> bool:
    return isinstance(error, psycopg.errors.LockNotAvailable)


def _waiting_cursor(label: str) -> type[psycopg.ClientCursor[Any]]:
    """Waiting happens below the recorder, which would try again in silence for seconds."""

    # Binding on this side prepares no statement, and lets the time limit go in the same message.
    class Cursor(psycopg.ClientCursor[Any]):
        def execute(self, query: Any, params: Any = None, **_: Any) -> Any:
            limited = IMPATIENTLY + query if isinstance(query, str) else SQL(IMPATIENTLY) + query
            patiently(partial(super().execute, limited, params), _is_locked, label)
            self.nextset()
            return self

    return Cursor


def _connect(settings: Mapping[str, Any]) -> Connection:
    """A connection that was just closed counts against a limit until the server has seen it go."""
    for pause in (0.05, 0.2, 0.75):
        try:
            return Connection.connect(**settings)
        except psycopg.OperationalError as error:
            if "too many" not in str(error):
                raise
        time.sleep(pause)
    return Connection.connect(**settings)


class _Datastore(PostgresDatastore):
    def __init__(self, options: Mapping[str, Any], label: str) -> None:
        super().__init__(
            "",
            "",
            "",
            "",
            "",
            connect_timeout=CONNECT_SECONDS,
            pool_size=0,
            max_overflow=MOST_CONNECTIONS,
            originator_id_type="text",
        )
        # The library takes five options by name; a URL may carry any of libpq's, such as sslmode.
        settings = self.pool.kwargs = {
            "autocommit": True,
            "prepare_threshold": None,
            "row_factory": dict_row,
            "cursor_factory": _waiting_cursor(label),
            **options,
        }
        # A pool that cannot connect says only that it timed out, so the first is made here.
        made = [_connect(settings)]

        class Pooled(Connection):
            @classmethod
            def connect(cls, *given: Any, **named: Any) -> Any:
                return made.pop() if made else Connection.connect(*given, **named)

        self.pool.connection_class = Pooled
        # Or its pauses would grow to minutes, and outlast the server's return.
        self.pool.reconnect_timeout = 1

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], None]:
        return lambda connection: None

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        try:
            with super().get_connection() as connection:
                yield connection
        except OperationalError:
            # The rest are most likely dead or silent too, and each would use up one of the retries.
            self.pool.drain()
            raise


class Pool:
    """`share` gives one, and each taker calls `release` once."""

    def __init__(self, options: Mapping[str, Any], label: str) -> None:
        self._datastore = _Datastore(options, label)
        self._label, self._takers = label, 0
        try:
            self.recorder = PostgresAggregateRecorder(self._datastore, events_table_name=TABLE)
        except BaseException:
            self._datastore.close()
            raise

    @classmethod
    def share(cls, options: Mapping[str, Any], label: str) -> "Pool":
        # A forked process must not talk on its parent's sockets.
        key = os.getpid(), frozenset(options.items())
        with _sharing:
            pool = _pools.get(key)
            if pool is None or not pool._takers:
                pool = _pools[key] = cls(options, label)
            pool._takers += 1
            return pool

    def release(self) -> None:
        with _sharing:
            self._takers -= 1
            if not self._takers:
                self._datastore.close()

    @retry(OperationalError, max_attempts=2)
    def select(self, query: str, *given: object) -> Sequence[DictRow]:
        with self._datastore.cursor() as cursor:
            return cursor.execute(query, given).fetchall()

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def insert(self, events: Sequence[StoredEvent]) -> None:
        """Add all of the rows or none, with their values sent apart from the statement.

        The server logs the text of a statement that fails, as one does that loses a race.
        """
        recorder = self.recorder
        rows = [
            recorder.construct_pg_stored_event(
                event.originator_id, event.originator_version, event.topic, event.state
            )
            for event in events
        ]
        seconds = sum(len(event.state) for event in events) / SLOWEST_BYTES_A_SECOND
        with self._datastore.get_connection() as connection:
            assert isinstance(connection, Connection)

            def send() -> None:
                # A pipeline is one transaction, which the server commits without waiting for us.
                with connection.pipeline():
                    psycopg.Cursor(connection).execute(IMPATIENTLY)
                    psycopg.Cursor(connection).execute(recorder.insert_events_statement, (rows,))

            with connection.allowing(seconds):
                patiently(send, _is_locked, self._label)

    def has_table(self) -> bool:
        if found := self.select("SELECT to_regclass(%s) AS found", f"public.{TABLE}")[0]["found"]:
            # Another program may have made it, and its type, since this pool was opened.
            self._datastore.register_type_adapters()
        return bool(found)

    def create_table(self) -> None:
        """The recorder's own way takes several transactions, which no lock of ours could span."""
        if self.has_table():
            return
        kind = f"public.{self.recorder.stored_event_type_name}"
        with self._datastore.get_connection() as connection, connection.transaction():
            cursor = psycopg.Cursor(connection)
            # Two first campaigns at once would otherwise race to create the table.
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", (SETUP_LOCK,))
            cursor.execute("SELECT 1 WHERE to_regtype(%s) IS NOT NULL", (kind,))
            has_type = cursor.fetchone()
            for statement in self.recorder.sql_create_statements:
                if not (has_type and "CREATE TYPE" in statement.as_string()):
                    cursor.execute(statement)
        self._datastore.register_type_adapters()


_pools: WeakValueDictionary[object, Pool] = WeakValueDictionary()
_sharing = threading.Lock()
