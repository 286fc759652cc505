"""The table, a sheet and a card are compact embeds, and names are suggested in a useful order."""

import pytest

from tests.bot.conftest import simulated
from tests.bot.test_buttons import armed  # noqa: F401

pytest.importorskip("simcord")

from ledger.bot.sheets import bar

pytestmark = pytest.mark.usefixtures("armed")


def test_a_long_track_is_drawn_to_scale():
    assert [bar(2, 4, 1), bar(1, 100), bar(9, 3)] == ["▰▰▱▱✕", "▰" + "▱" * 11, "▰▰▰"]


async def test_a_sheet_is_one_message_that_says_each_number_once(party):
    party.given("set mira --evasion 11")
    async with simulated() as server:
        await server.seated()
        assert "Evasion 11" in server.pinned_text()
        assert "Against them: Ogre" in server.pinned_text()
        sheet = await server.slash(server.ana, "status", name="mira")
        assert "HP ▱▱▱▱▱▱ 0/6" in sheet
        assert [sheet.lower().count(word) for word in ("evasion", "thresholds", "mend")] == [
            1,
            1,
            0,
        ]
        message = server.answer
        assert "mend an ally" in await server.press(server.ana, "Poultice", message)
        party.given("card remove mira poultice")
        assert "no longer on the sheet" in await server.press(server.ana, "Poultice", message)


async def test_a_card_is_looked_up_by_its_name_or_its_words_and_a_feature_by_its_name(party):
    party.given("library add --sample")
    async with simulated() as server:
        await server.seated()
        assert await server.names(server.ana, "lookup", "name") != []
        assert (await server.names(server.ana, "lookup", "name"))[:2] == ["Low Blow", "Poultice"]
        for typed in ("poultice", "mend an ally"):
            assert "Poultice (card" in await server.slash(server.bo, "lookup", name=typed)
        assert "Toll Troll" in await server.slash(server.gm, "lookup", name="sweep")
        assert "Troll" not in await server.slash(server.bo, "lookup", name="sweep")
        assert "Troll" not in await server.slash(server.gm, "lookup", name="sweep", share=True)
        assert "Troll" not in server.channel_text()


async def test_what_the_game_offers_is_suggested_first_and_the_dead_never(party):
    party.given("add Odo --hp 1", "mark odo hp", "death odo risk 1,12")
    async with simulated() as server:
        await server.seated()
        assert await server.names(server.ana, "attack", "target") == ["Ogre", "Mira", "Bram"]
        assert await server.names(server.ana, "attack", "target", "Ogre, b") == ["Ogre, Bram"]
        targets = await server.names(server.ana, "use", "target", feature="poultice")
        assert targets == ["Mira", "Bram", "Ogre"]
        first, *_ = await server.ana.autocomplete(server.channel, "use", "feature", "")
        assert (first["value"], "1 Hope" in first["name"]) == ("Poultice", True)
        assert await server.names(server.gm, "gm seat", "name", "b") == ["Bram"]
        assert await server.names(server.ana, "do", "line", 'note "a b') == ['note "a b']
