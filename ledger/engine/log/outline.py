"""Reads a stored campaign's name and origin, without loading its game."""

from contextlib import closing
from typing import NamedTuple

import msgspec

from ledger.core.envelope import UNREADABLE, unwrap
from ledger.core.refusals import Damaged
from ledger.core.streams import COMMITS, Streams
from ledger.engine.log.journal import lines, newest_number
from ledger.engine.proof.copy_detection import last_backup, was_written_here_by
from ledger.store import StoreLocation


class Outline(NamedTuple):
    id: str  # the hash of its first entry, which all of its copies share
    name: str
    created: str  # a UTC time, which sorts as text
    is_scripted: bool  # its first commit of play held several entries, as a script's does
    is_untouched_backup: bool  # it is a backup, and nobody has played in it
    is_restored: bool  # it is an untouched backup that now sits at the original's path


class _Command(msgspec.Struct):
    do: str
    name: object = ""


class _Public(msgspec.Struct):
    command: _Command
    time: str = ""


def outline(location: StoreLocation) -> Outline:
    with closing(location.open()) as store:
        creation_hash, creation = _read(store, 1)
        backup = last_backup(store)
        first_play = store.read(COMMITS, after=1, limit=1)
        is_untouched_backup = bool(backup) and last_played(store) <= backup
        return Outline(
            creation_hash,
            str(creation.command.name),
            creation.time,
            is_scripted=bool(first_play) and first_play[0][0] > 2,
            is_untouched_backup=is_untouched_backup,
            is_restored=is_untouched_backup and was_written_here_by(store, backup),
        )


def last_played(streams: Streams) -> int:
    """Return the newest entry that is not a reseal, since merely serving a copy reseals it."""
    number = newest_number(streams)
    while _read(streams, number)[1].command.do == "reseal":
        number -= 1
    return number


def _read(streams: Streams, number: int) -> tuple[str, _Public]:
    """Return an entry's hash, and the few fields that can be decoded without its game."""
    envelope = unwrap(*next(lines(streams, number, number)))
    try:
        return envelope.hash, msgspec.json.decode(envelope.public, type=_Public)
    except UNREADABLE:
        raise Damaged(number, "cannot be read") from None
