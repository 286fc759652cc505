"""Lets all of a process's campaigns in one PostgreSQL database share one pool of connections."""

import os
import threading
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from ledger.store.postgres_recorder import Datastore, Recorder


class SharedPool:
    """A recorder and its connections, with a count of their users. The last user closes them."""

    def __init__(self, options: Mapping[str, Any], label: str) -> None:
        self._datastore = Datastore(options, label)
        self._users = 0
        try:
            self.recorder = Recorder(self._datastore, label)
        except BaseException:
            self._datastore.close()
            raise

    @classmethod
    def acquire(cls, options: Mapping[str, Any], label: str) -> "SharedPool":
        """Return the pool for these connection options. The caller must `release` it once."""
        # The process id is in the key because a forked process must not use its parent's sockets.
        key = os.getpid(), frozenset(options.items())
        with _pools_lock:
            pool = _pools.get(key)
            if pool is None or pool._users == 0:
                pool = _pools[key] = cls(options, label)
            pool._users += 1
            return pool

    def release(self) -> None:
        with _pools_lock:
            self._users -= 1
            if self._users == 0:
                self._datastore.close()


_pools: WeakValueDictionary[object, SharedPool] = WeakValueDictionary()
_pools_lock = threading.Lock()
