"""eventsourcing's own EventStore reads a campaign, on both back ends, and cannot write to it."""

import shutil
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from eventsourcing.application import Repository
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import EventStore, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore
from msgspec.structs import replace

from ledger.campaign import Campaign, Refusal
from ledger.core.envelope import wrap
from ledger.core.refusals import Damaged
from ledger.mechanics.notes import Note
from ledger.store.event_store import EntryMapper
from tests.support.driver import FROZEN, thawed

SET_ENTRY = (
    "UPDATE stored_events SET state = ? WHERE originator_id = 'entries' AND originator_version = ?"
)


def versions(store, **bounds):
    return [recorded.originator_version for recorded in store.get("entries", **bounds)]


def fold(empty, recorded_entries):
    """Rebuild the state as "The state" in docs/format.md says, with undos and corrections."""
    entries = {recorded.originator_version: recorded.entry for recorded in recorded_entries}
    path = [entries[max(entries)]]
    while path[-1].n > 1:
        path.append(entries[path[-1].base])
    steps = {}
    for entry in reversed(path):
        steps[entry.n] = entry
        steps.update((step.n, step) for step in entry.revised)
        steps.update(dict.fromkeys(entry.struck))
    state = empty
    for number, step in steps.items():
        if step:
            for event in step.full_events:
                state = event.apply(state)
            state = state.after_step(number)
    return state


def test_each_entry_is_a_domain_event_with_its_typed_events(kept):
    with kept.given("roll mira 9,4").open() as campaign:
        store = campaign.event_store()
        *_, recorded = store.get("entries")
        entry = campaign.entry()
    assert type(store) is EventStore
    assert isinstance(recorded, DomainEventProtocol)
    assert (recorded.originator_id, recorded.originator_version) == ("entries", 3)
    assert recorded.timestamp == datetime.strptime(entry.time, "%Y-%m-%dT%H:%M:%S%z")
    assert recorded.timestamp.tzinfo is UTC
    assert recorded.entry == entry
    assert recorded.events == entry.events != ()


def test_ranges_mean_what_they_do_to_the_librarys_recorders(kept):
    with kept.given("note a", "note b", "note c").open() as campaign:
        store = campaign.event_store()
        assert versions(store, gt=1, lte=4) == [2, 3, 4]
        assert versions(store, gt=-5, lte=99) == [1, 2, 3, 4, 5]
        assert versions(store, gt=1, limit=2) == [2, 3]
        assert versions(store, lte=4, desc=True, limit=2) == [4, 3]
        assert versions(store, gt=3, desc=True, limit=9) == [5, 4]
        assert versions(store, gt=5) == versions(store, limit=0) == versions(store, lte=0) == []
        kept.when("note from another connection")
        assert versions(store, gt=5) == [6]


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*.ledger")))
def test_a_repository_folds_an_earlier_releases_campaign_to_its_state_and_changes_no_byte(name):
    table = thawed(name)
    before = Path(table.location).read_bytes()
    with table.open() as campaign:
        state = Repository(campaign.event_store(secrets=True)).get(
            "entries", projector_func=lambda _, recorded: fold(campaign.game.empty, recorded)
        )
        assert state == campaign.state()
    assert Path(table.location).read_bytes() == before
    assert [path.name for path in Path().iterdir()] == [table.location]


def test_secrets_are_read_only_when_the_gm_asks_for_them(kept):
    with kept.given("note zzyzx --secret").open() as campaign:
        for store in (campaign.event_store(), campaign.for_players().event_store()):
            [recorded] = store.get("entries", gt=2)
            assert recorded.entry.withheld
            assert "zzyzx" not in repr(recorded) + repr(store.recorder.select_events("entries"))
        [recorded] = campaign.event_store(secrets=True).get("entries", gt=2)
        assert "zzyzx" in repr(recorded.events)
        with pytest.raises(Refusal, match="only the GM"):
            campaign.for_players().event_store(secrets=True)


def test_no_other_stream_can_be_read(kept):
    with kept.open() as campaign:
        campaign.link_tokens()
        recorder = campaign.event_store(secrets=True).recorder
        assert recorder.select_events("seeds") == recorder.select_events("kept/links") == []


def test_nothing_can_be_written(kept):
    with kept.open() as campaign:
        store = campaign.event_store(secrets=True)
        with pytest.raises(Refusal, match="read-only"):
            store.put(list(store.get("entries")))
        with pytest.raises(Refusal, match="read-only"):
            store.recorder.insert_events([StoredEvent("entries", 3, "row", b"{}")])
        assert campaign.entry().n == 2


def test_entries_that_are_not_committed_are_left_out(kept):
    with kept.open() as campaign:

        def write_and_read():
            campaign.do(Note("pending"))
            return versions(campaign.event_store())

        assert campaign.atomically(write_and_read) == [1, 2]


@pytest.mark.parametrize(
    ("harm", "fault"),
    [
        ("altered", "#3 does not match its hash"),
        ("rehashed", "#4 does not follow #3"),
        ("removed", "#3 is missing"),
    ],
)
def test_a_damaged_log_is_refused(table, harm, fault):
    with table.open() as campaign:
        line = list(campaign.export())[2].strip()
        _, rehashed = wrap(replace(campaign.entry(3), by="someone else", hash=""))
    if harm == "removed":
        table.sql("DELETE FROM stored_events WHERE state = ?", line)
    else:
        table.sql(SET_ENTRY, rehashed if harm == "rehashed" else line.replace(b"Bram", b"Brom"), 3)
    with table.open() as campaign, pytest.raises(Damaged, match=fault):
        versions(campaign.event_store())


def test_the_mapper_works_with_the_librarys_sqlite_recorder(table):
    with table.given("note zzyzx --secret").open() as campaign:
        mapper = EntryMapper(campaign.game.codec)
    # That recorder switches its file to WAL, so it gets a copy.
    copy = shutil.copy(table.location, "copy.db")
    with closing(SQLiteDatastore(copy, originator_id_type="text")) as datastore:
        recorded = list(EventStore(mapper, SQLiteAggregateRecorder(datastore)).get("entries"))
    assert [item.originator_version for item in recorded] == [1, 2, 3, 4, 5]
    assert "zzyzx" not in repr(recorded)


def test_the_mapper_works_with_the_librarys_postgresql_recorder(database):
    from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
    from psycopg.conninfo import conninfo_to_dict

    name = uuid.uuid4().hex
    with Campaign.create(f"{database}/{name}", "T") as campaign:
        mapper = EntryMapper(campaign.game.codec)
        first = campaign.entry()
    with PostgresDatastore(**conninfo_to_dict(database), originator_id_type="text") as datastore:
        recorder = PostgresAggregateRecorder(datastore, events_table_name="campaign_ledger")
        [recorded] = EventStore(mapper, recorder).get(f"campaign/{name}/entries")
    assert recorded.entry == first
