"""Stores campaigns in SQLite files or in PostgreSQL. No other package imports eventsourcing."""

import os
from pathlib import Path

from ledger.core.refusals import Refusal
from ledger.store.base import Gone, Store, StoreLocation
from ledger.store.sqlite import FileLocation, FileStore, is_database

__all__ = [
    "FileLocation",
    "FileStore",
    "Gone",
    "Location",
    "Store",
    "StoreLocation",
    "is_database",
    "is_url",
    "locate",
]

Location = str | os.PathLike[str]


def is_url(location: Location) -> bool:
    return isinstance(location, str) and "://" in location


def locate(location: Location) -> StoreLocation:
    """Choose the back end for a path or a URL, without opening anything."""
    if not is_url(location):
        return FileLocation(Path(location))
    if not str(location).lower().startswith(("postgresql://", "postgres://")):
        raise Refusal(
            "a campaign is a file or a postgresql:// URL, and this is some other URL.",
            "Use -c FILE, or -c postgresql://USER@HOST/DATABASE/CAMPAIGN.",
        )
    try:
        from ledger.store.postgres import DatabaseLocation
    except ImportError:
        raise Refusal(
            "PostgreSQL support is not installed.",
            'Install with the postgres extra: pip install ".[postgres]" in a clone.',
        ) from None
    return DatabaseLocation(str(location))
