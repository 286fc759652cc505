"""Whole sessions of each game are played in a simulated Discord server."""

import re
import shutil

import pytest

from tests.bot.conftest import simulated
from tests.hosting.conftest import club, database  # noqa: F401
from tests.support.driver import Driver, write

pytest.importorskip("simcord")


async def test_a_whole_session(party):
    party.given("equip mira Bow --trait agility --damage d8")
    async with simulated() as s:
        await s.seated()
        table = s.pinned().id
        await s.slash(s.gm, "session start", title="The ford")
        await s.slash(s.gm, "foe add", name="Ogre", hp="9", thresholds="7/14", difficulty="13")
        assert "is recorded" in await s.slash(s.ana, "roll", trait="agi", dice="9,4", vs="12")
        assert "Mira rolls Agility" in s.told()
        await s.slash(s.ana, "attack", who="ogre", dice="11,9")
        await s.restart()
        for other in (s.bo, s.gm):
            assert "someone else's" in await s.press(other, "Mira: Roll damage")
        assert "no seat" in await s.press(s.stranger, "Mira: Roll damage")
        await s.press(s.ana, "Mira: Roll damage")
        assert (party["owed"], s.buttons()) == ([], [])
        await s.slash(s.gm, "damage", who="mira", amount="6")
        await s.press(s.ana, "Armor")
        assert (party["Mira.hp.marked"], party["Mira.armor.marked"], s.buttons()) == (1, 1, [])
        await s.slash(s.gm, "do", line="damage bram 20")
        await s.press(s.bo, "Avoid Death")
        await s.slash(s.gm, "rest short")
        await s.press(s.ana, "Mira: Tend", on=["Bram"])
        await s.press(s.ana, "Mira: Prepare")
        assert not [each for _, each in s.buttons() if "Mira" in each.label]
        await s.slash(s.gm, "rest finish")
        await s.slash(s.bo, "dispute", entry="7", reason="That die was cocked")
        assert "cocked" in await s.slash(s.ana, "disputes")
        assert "Taken on trust" in await s.slash(s.bo, "audit", shared=True, entry=7, share=True)
        assert "average 7" in await s.slash(s.ana, "odds", line="2d6")
        assert "Mira" in await s.slash(s.ana, "luck")
        assert "Agility" in await s.slash(s.ana, "status", name="mira")
        await s.slash(s.gm, "session end")
        assert "Session 1: The ford" in s.told()
        assert "The ford" in await s.slash(s.bo, "recap")
        receipt = re.findall(r"Receipt: `(.*)`", s.told())[-1]
        party.when(f"verify --receipt {receipt}")
        numbers = [int(n) for n in re.findall(r"(?m)^#(\d+) (?!now)", s.told())]
        assert list(dict.fromkeys(numbers)) == list(range(5, party["entry"] + 1))
        assert (s.pinned().id, "Armor 1/3" in s.pinned().content) == (table, True)
        intents = s.env.bot.intents
        assert not any((intents.members, intents.presences, intents.message_content))
        assert "applications.commands" in s.invitations[0]


async def test_many_channels_play_all_four_games():
    plays = {
        "daggerheart": ("add Mira --hp 6", "count", {"thing": "gold", "amount": "3"}),
        "fallen-empire": ("add Mira", "dice", {"expression": "2d6"}),
        "freedom-fantasies": ("add Mira --hp 6", "roll", {"vs": "10"}),
        "jackrealms": ("add Mira", "note", {"text": "a jack"}),
    }
    write("torn.ledger", "not a campaign")
    async with simulated() as s:
        for game, (add, name, options) in plays.items():
            table = Driver(f"{game}.ledger").given(f"new {game} --game {game}", add)
            here = s.guild.create_text_channel(game)
            await s.slash(s.gm, "bind", channel=here, campaign=game, gm=s.bo)
            await s.slash(s.bo, "seat", channel=here, member=s.ana, name="Mira")
            assert "#3 is recorded" in await s.slash(s.ana, name, channel=here, **options)
            table.when(f"note only in {game}")
        shutil.copy("jackrealms.ledger", "a-copy.ledger")
        await s.restart()
        for game in plays:
            assert re.findall(r"only in ([\w-]+)", s.told(s.guild.channels[game])) == [game]
        assert "another game" in await s.slash(s.bo, "rest short", channel=here)
        await s.slash(s.bo, "do", channel=here, line="note last")
    assert Driver("jackrealms.ledger")["entry"] == 5


async def test_a_database_is_played_as_a_folder_is(club):  # noqa: F811
    table = Driver(f"{club}/ash").given("new Ash", "add Mira --hp 6", "add Bram --hp 6")
    async with simulated(club) as s:
        await s.seated("ash")
        await s.slash(s.ana, "roll", dice="9,4")
        await s.wait()
        table.when("note from a terminal")
        await s.wait()
        assert re.findall(r"(?m)^#\d+ \w+", s.told()) == ["#4 Mira", "#5 Note"]


async def test_another_games_downtime_is_played_with_buttons():
    table = Driver().given("new T --game jackrealms", "add Mira", "add Bram", "downtime start")
    async with simulated() as s:
        await s.seated()
        assert "needs a bet" in await s.press(s.ana, "Mira: Plan")
        assert "is recorded" in await s.press(s.ana, "Mira: Rest for 1")
        assert not [each for _, each in s.buttons() if "Mira: Rest for 1" in each.label]
    assert table["entry"] == 5


async def test_an_interaction_or_a_button_makes_one_entry(party, monkeypatch):
    async with simulated() as s:
        await s.seated()
        bot, delivered = s.env.bot, []
        once = bot.on_interaction

        async def twice(interaction):
            delivered.append(interaction)
            await once(interaction)
            await once(interaction)
            # As another process of the bot would see it, had Discord taken both answers.
            with monkeypatch.context() as patch:

                async def taken(*_, **__):
                    pass

                patch.setattr(type(interaction.response), "defer", taken)
                await once(interaction)

        monkeypatch.setattr(bot, "on_interaction", twice)
        assert "done already, as #4" in await s.slash(s.ana, "roll")
        assert (len(delivered), party["entry"]) == (1, 4)
        monkeypatch.setattr(bot, "on_interaction", once)
        await s.slash(s.gm, "rest short")
        s.env.inject_error("PATCH", "/channels/*/messages/*", status=403, times=None)
        await s.press(s.ana, "Mira: Prepare")
        assert "done already, as #6" in await s.press(s.ana, "Mira: Prepare")
