"""One campaign's live table, in this process and without HTTP."""

import asyncio
import threading
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from starlette.exceptions import HTTPException

from ledger.hosting import CampaignPool
from ledger.web import live_updates
from ledger.web.links import Seat

GM = Seat("gm", "GM")
TV = Seat("watch", "Players")


def with_room(table, scenario):
    async def run():
        with closing(CampaignPool(table.location, whole=False)) as pool:
            room = live_updates.LiveTable(pool, table.location, {}, lambda seats: None)
            await room.refresh()
            await scenario(room)

    asyncio.run(run())


def test_only_seats_with_a_page_open_are_drawn_and_a_newcomer_is_up_to_date(table, monkeypatch):
    async def scenario(room):
        assert room.now.updates == {}
        await room.update_for(TV)
        with monkeypatch.context() as patch:
            await room.update_for(GM)
            assert set(room.now.updates) == {"gm", "watch"}
            patch.setattr(live_updates, "WATCHED_SECONDS", 0)
            await room.update_for(GM)
        table.when("note after the GM left")
        await room.refresh()
        assert set(room.now.updates) == {"watch"}
        assert "after the GM left" in (await room.update_for(GM))["story"]

    with_room(table, scenario)


def test_the_table_is_drawn_while_a_write_is_waiting(table):
    async def scenario(room):
        await room.update_for(TV)
        room.admit(next(iter(room.now.seats)))
        may_finish = threading.Event()
        waiting = asyncio.create_task(room.writer.run(lambda campaign: may_finish.wait(20)))
        await asyncio.sleep(0.1)
        table.when("note meanwhile")
        await room.refresh()
        assert "meanwhile" in (await room.update_for(TV))["story"]
        may_finish.set()
        assert await waiting

    with_room(table, scenario)


def test_a_seat_that_went_before_it_was_first_drawn_is_told_that_its_link_is_closed(table):
    async def scenario(room):
        bram = next(seat for seat in room.now.seats.values() if seat.name == "Bram")
        table.when("rewind 2")
        with pytest.raises(HTTPException, match="no longer opens"):
            await room.update_for(bram)

    with_room(table, scenario)


def test_a_stream_ends_if_its_first_drawing_fails(table):
    async def scenario(room):
        token = next(iter(room.now.seats))
        Path(table.location).unlink()
        assert [message async for message in room.stream(token)] == [b"retry: 500\n\n"]

    with_room(table, scenario)


def test_a_fresh_seal_is_never_the_headline(table, serve):
    table.given("note the ferry sinks", "reseal")
    now = httpx.get(serve(table).links["Players"] + "now", trust_env=False).json()
    assert "the ferry sinks" in now["latest"]
