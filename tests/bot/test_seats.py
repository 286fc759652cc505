"""A seat and a button stay with their character, and an older file brings no seat back."""

import shutil

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_an_older_file_gives_no_seat_back_until_the_gm_does(table, caplog):
    async with simulated() as server:
        await server.seated()
        shutil.copy(table.location, "older.bak")
        await server.slash(server.gm, "gm unseat", member=server.bo)
        shutil.copy("older.bak", table.location)
        assert "no seat" in await server.slash(server.bo, "roll")
        assert not await server.slash(server.ana, "roll")
        assert "They stay taken away" in caplog.text
        await server.slash(server.gm, "gm seat", member=server.bo, name="bram")
        assert not await server.slash(server.bo, "roll")


async def test_an_older_file_does_not_give_a_character_back_to_their_former_player(table):
    async with simulated() as server:
        await server.seated()
        shutil.copy(table.location, "older.bak")
        await server.slash(server.gm, "gm seat", member=server.stranger, name="bram")
        shutil.copy("older.bak", table.location)
        await server.restart()
        assert "no seat" in await server.slash(server.bo, "roll")


async def test_an_older_file_does_not_bring_back_a_former_gm(table):
    async with simulated() as server:
        await server.slash(server.gm, "bind", campaign="table", gm=server.stranger)
        await server.slash(server.stranger, "gm seat", member=server.ana, name="mira")
        shutil.copy(table.location, "older.bak")
        await server.slash(server.gm, "bind", campaign="table", gm=server.gm)
        shutil.copy("older.bak", table.location)
        assert "No campaign is bound" in await server.slash(server.stranger, "status")
        await server.slash(server.gm, "bind", campaign="table", gm=server.gm)
        assert not await server.slash(server.ana, "roll")


async def test_a_running_bot_rolls_no_old_dice_from_an_older_file(table):
    async with simulated() as server:
        await server.seated()
        shutil.copy(table.location, "older.bak")
        await server.slash(server.ana, "roll")
        shutil.copy("older.bak", table.location)
        assert "sealed afresh" in await server.slash(server.ana, "roll")


async def test_a_seat_follows_its_character_when_a_merge_is_undone_and_made_again(table):
    Driver(shutil.copy(table.location, "laptop.bak")).when("add Tess --hp 6")
    table.when("merge laptop.bak")
    async with simulated() as server:
        await server.seated()
        await server.slash(server.gm, "gm seat", member=server.stranger, name="tess")
        table.given("undo", "add Odo --hp 6")
        assert "no seat" in await server.slash(server.stranger, "roll")
        table.when("merge laptop.bak")
        await server.slash(server.stranger, "roll")
        assert "Tess rolls" in table.when("log --last 1")


async def test_an_old_button_does_nothing_for_another_character_of_that_name_and_number(table):
    async with simulated() as server:
        await server.seated()
        laptop = Driver(shutil.copy(table.location, "laptop.bak"))
        table.given("add Tess --hp 6", "rest short")
        await server.wait()
        [button] = [each for each in server.buttons() if each.label.startswith("Tess: Prepare ·")]
        server.env.inject_error("DELETE", "/channels/*/messages/*", status=403, times=None)
        shutil.copy(laptop.given("add Tess --hp 5", "rest short").location, table.location)
        answer = await button.press(server.gm)
        assert ("no longer waiting" in answer.followups[0].content, table["entry"]) == (True, 6)
