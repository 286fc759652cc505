"""Lets eventsourcing's own `EventStore` read a campaign's entries, as typed domain events.

The library's `Mapper` imports the class that a row's topic names. A campaign's rows all have one
topic, so `EntryMapper` decodes them with the game's own commands and events instead.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NoReturn, Protocol
from uuid import UUID

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    JSONTranscoder,
    Mapper,
    StoredEvent,
)

from ledger.core.entry import Entry
from ledger.core.envelope import Codec, Envelope, encode, for_players, unwrap
from ledger.core.refusals import Damaged, Refusal
from ledger.core.streams import ENTRIES
from ledger.core.vocabulary import Event
from ledger.store.base import TOPIC

EntryStore = EventStore[str]


@dataclass(frozen=True)
class EntryRecorded:
    """One entry of a campaign, as a domain event. Its version is the entry's number."""

    originator_id: str
    originator_version: int
    timestamp: datetime
    entry: Entry

    @property
    def events(self) -> tuple[Event, ...]:
        """Return the game's events in this entry, with the secret ones if those were read."""
        return self.entry.full_events


class EntryMapper(Mapper[str]):
    """Decodes a stored entry and checks its hashes. It drops the hidden parts unless `secrets`."""

    def __init__(self, codec: Codec, *, secrets: bool = False) -> None:
        super().__init__(JSONTranscoder())  # The base class requires one, but it is never used.
        self._codec = codec
        self.secrets = secrets

    def to_domain_event(self, stored_event: StoredEvent) -> EntryRecorded:
        number = stored_event.originator_version
        envelope = unwrap(number, stored_event.state)
        entry = self._codec.entry(number, envelope if self.secrets else for_players(envelope))
        try:
            timestamp = datetime.fromisoformat(entry.time)
        except ValueError:
            raise Damaged(number, "has a time that cannot be read") from None
        return EntryRecorded(str(stored_event.originator_id), number, timestamp, entry)

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> NoReturn:
        raise _read_only()


class EnvelopeSource(Protocol):
    """What the recorder needs of the engine's journal."""

    codec: Codec

    def chained_envelopes(self, first: int, last: int) -> Iterator[Envelope]: ...


class EntryRecorder(AggregateRecorder):
    """Selects from an open campaign's entries, on either back end, and refuses every insert.

    It has no stream but `entries`, since the others hold seeds and the live page's secret.
    """

    def __init__(self, source: EnvelopeSource, newest: Callable[[], int]) -> None:
        self._source = source
        self._newest = newest

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredEvent]:
        if originator_id != ENTRIES:
            return []
        newest = self._newest()
        first = 1 if gt is None else max(1, gt + 1)
        last = newest if lte is None else min(newest, lte)
        if limit is not None and desc:
            first = max(first, last - limit + 1)
        elif limit is not None:
            last = min(last, first + limit - 1)
        envelopes = self._source.chained_envelopes(first, last)
        events = [
            StoredEvent(ENTRIES, number, TOPIC, encode(envelope))
            for number, envelope in enumerate(envelopes, first)
        ]
        if desc:
            events.reverse()
        return events

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> NoReturn:
        raise _read_only()


def read_only_event_store(
    source: EnvelopeSource, newest: Callable[[], int], *, secrets: bool
) -> EntryStore:
    """Return the library's own `EventStore`, with our mapper and our recorder."""
    return EventStore(EntryMapper(source.codec, secrets=secrets), EntryRecorder(source, newest))


def _read_only() -> Refusal:
    return Refusal(
        "a campaign's event store is read-only, since the ledger must decide and hash each entry.",
        "Make the entry with Campaign.do or Campaign.run.",
    )
