"""A seat and a button stay with their character, and an older file brings no seat back."""

import shutil

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_an_older_file_gives_no_seat_back_until_the_gm_does(table, caplog):
    async with simulated() as s:
        await s.seated()
        shutil.copy(table.location, "older.bak")
        await s.slash(s.gm, "unseat", member=s.bo)
        shutil.copy("older.bak", table.location)
        assert "no seat" in await s.slash(s.bo, "roll")
        assert "is recorded" in await s.slash(s.ana, "roll")
        assert "They stay taken away" in caplog.text
        await s.slash(s.gm, "seat", member=s.bo, name="bram")
        assert "is recorded" in await s.slash(s.bo, "roll")


async def test_an_older_file_does_not_give_a_character_back_to_their_former_player(table):
    async with simulated() as s:
        await s.seated()
        shutil.copy(table.location, "older.bak")
        await s.slash(s.gm, "seat", member=s.stranger, name="bram")
        shutil.copy("older.bak", table.location)
        await s.restart()
        assert "no seat" in await s.slash(s.bo, "roll")


async def test_an_older_file_does_not_bring_back_a_former_gm(table):
    async with simulated() as s:
        await s.slash(s.gm, "bind", campaign="table", gm=s.stranger)
        await s.slash(s.stranger, "seat", member=s.ana, name="mira")
        shutil.copy(table.location, "older.bak")
        await s.slash(s.gm, "bind", campaign="table", gm=s.gm)
        shutil.copy("older.bak", table.location)
        assert "No campaign is bound" in await s.slash(s.stranger, "status")
        await s.slash(s.gm, "bind", campaign="table", gm=s.gm)
        assert "is recorded" in await s.slash(s.ana, "roll")


async def test_a_running_bot_rolls_no_old_dice_from_an_older_file(table):
    async with simulated() as s:
        await s.seated()
        shutil.copy(table.location, "older.bak")
        await s.slash(s.ana, "roll")
        shutil.copy("older.bak", table.location)
        assert "sealed afresh" in await s.slash(s.ana, "roll")


async def test_a_seat_follows_its_character_when_a_merge_is_undone_and_made_again(table):
    Driver(shutil.copy(table.location, "laptop.bak")).when("add Tess --hp 6")
    table.when("merge laptop.bak")
    async with simulated() as s:
        await s.seated()
        await s.slash(s.gm, "seat", member=s.stranger, name="tess")
        table.given("undo", "add Odo --hp 6")
        assert "no seat" in await s.slash(s.stranger, "roll")
        table.when("merge laptop.bak")
        await s.slash(s.stranger, "roll")
        assert "Tess rolls" in table.when("log --last 1")


async def test_an_old_button_does_nothing_for_another_character_of_that_name_and_number(table):
    async with simulated() as s:
        await s.seated()
        laptop = Driver(shutil.copy(table.location, "laptop.bak"))
        table.given("add Tess --hp 6", "rest short")
        await s.wait()
        [(message, button)] = [pair for pair in s.buttons() if pair[1].label == "Tess: Prepare"]
        s.env.inject_error("DELETE", "/channels/*/messages/*", status=403, times=None)
        shutil.copy(laptop.given("add Tess --hp 5", "rest short").location, table.location)
        answer = await s.gm.click(message, custom_id=button.custom_id)
        assert ("no longer owed" in s.read(answer), table["entry"]) == (True, 6)
