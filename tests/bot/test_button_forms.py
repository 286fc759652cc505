"""A button that needs more than a tap opens a form, which is filled in from the table."""

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_the_restock_form_opens_with_what_is_on_hand():
    table = Driver().given("new T --game fallen-empire", "add Mira", "add Bram")
    table.given('item add mira "rope, 50 ft"', "item add mira chalk", "downtime start")
    async with simulated() as server:
        await server.seated()
        opened = await server.tap(server.ana, "Mira: Restock")
        [box] = opened.modal["components"]
        assert "replaces the equipment" in box["description"]
        await server.ana.submit_modal(opened, {"items": box["component"]["value"] + ", lamp"})
    assert list(table["Mira.equipment"]) == ["rope, 50 ft", "chalk", "lamp"]


async def test_two_buttons_for_one_move_differ_by_what_they_ask(table):
    table.given("rest short")
    async with simulated() as server:
        await server.seated()
        await server.press(server.ana, "Mira: Prepare together", together=["Bram"])
        assert "Mira asked to prepare" in await server.press(server.bo, "Bram: Prepare")
        assert "someone else's" in await server.press(server.bo, "GM: Interrupt the rest")
        await server.press(server.gm, "GM: Interrupt the rest", reason="wolves")
    assert table["rest"] is None
