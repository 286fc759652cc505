import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_the_restock_form_opens_with_what_is_on_hand():
    table = Driver().given("new T --game fallen-empire", "add Mira", "add Bram")
    table.given('item add mira "rope, 50 ft"', "item add mira chalk", "downtime start")
    async with simulated() as s:
        await s.seated()
        [(message, button)] = [each for each in s.buttons() if each[1].label == "Mira: Restock"]
        opened = await s.ana.click(message, custom_id=button.custom_id)
        [box] = opened.modal["components"]
        assert "replaces the equipment" in box["description"]
        await s.ana.submit_modal(opened, {"items": box["component"]["value"] + ", lamp"})
    assert list(table["Mira.equipment"]) == ["rope, 50 ft", "chalk", "lamp"]


async def test_two_buttons_for_one_move_differ_by_what_they_ask(table):
    table.given("rest short")
    async with simulated() as s:
        await s.seated()
        await s.press(s.ana, "Mira: Prepare together", together=["Bram"])
        assert "is recorded" in await s.press(s.bo, "Bram: Prepare")
        assert "someone else's" in await s.press(s.bo, "GM: Interrupt the rest")
        await s.press(s.gm, "GM: Interrupt the rest", reason="wolves")
    assert table["rest"] is None
