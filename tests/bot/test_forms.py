import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_the_restock_form_opens_with_what_is_on_hand():
    table = Driver().given("new T --game fallen-empire", "add Mira", "add Bram")
    table.given("item add mira rope", "item add mira chalk", "downtime start")
    async with simulated() as s:
        await s.seated()
        [(message, button)] = [each for each in s.buttons() if each[1].label == "Mira: Restock"]
        opened = await s.ana.click(message, custom_id=button.custom_id)
        [box] = opened.modal["components"]
        assert "replaces the equipment" in box["description"]
        await s.ana.submit_modal(opened, {"items": box["component"]["value"] + ", lamp"})
    assert list(table["Mira.equipment"]) == ["rope", "chalk", "lamp"]
