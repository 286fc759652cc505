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
    async with simulated() as server:
        await server.seated()
        table = server.pinned().id
        await server.slash(server.gm, "gm session start", title="The ford")
        await server.slash(
            server.gm, "gm foe add", name="Ogre", hp="9", thresholds="7/14", difficulty="13"
        )
        assert not await server.slash(server.ana, "roll", trait="agi", dice="9,4", vs="12")
        assert "Mira rolls Agility" in server.channel_text()
        await server.slash(server.ana, "attack", target="ogre", dice="11,9")
        await server.restart()
        for other in (server.bo, server.gm):
            assert "someone else's" in await server.press(other, "Mira: Roll damage")
        assert "no seat" in await server.press(server.stranger, "Mira: Roll damage")
        await server.press(server.ana, "Mira: Roll damage")
        assert (party["owed"], server.buttons()) == ([], [])
        await server.slash(server.gm, "gm damage", target="mira", amount="6")
        await server.press(server.ana, "Armor")
        assert (party["Mira.hp.marked"], party["Mira.armor.marked"], server.buttons()) == (1, 1, [])
        await server.slash(server.gm, "do", line="damage bram 20")
        await server.press(server.bo, "Avoid Death")
        await server.slash(server.gm, "gm rest short")
        await server.press(server.ana, "Mira: Tend", on=["Bram"])
        await server.press(server.ana, "Mira: Prepare")
        assert not [button for button in server.buttons() if "Mira" in button.label]
        await server.slash(server.gm, "gm rest finish")
        await server.do(server.bo, "dispute 7 That die was cocked")
        assert "cocked" in await server.do(server.ana, "disputes")
        assert "Taken on trust" in await server.do(server.bo, "audit 7")
        assert "average 7" in await server.do(server.ana, "odds 2d6")
        assert "Mira" in await server.do(server.ana, "luck")
        assert "Agility" in await server.slash(server.ana, "status", name="mira")
        await server.slash(server.gm, "gm session end")
        assert "Session 1: The ford" in server.channel_text()
        assert "The ford" in await server.do(server.bo, "recap")
        receipt = re.findall(r"Receipt: `(.*)`", server.channel_text())[-1]
        party.when(f"verify --receipt {receipt}")
        numbers = [int(n) for n in re.findall(r"(?m)^#(\d+) (?!now)", server.channel_text())]
        assert list(dict.fromkeys(numbers)) == list(range(5, party["entry"] + 1))
        await server.wait(5)
        assert (server.pinned().id, "Armor ▰▱▱ 1/3" in server.pinned_text()) == (table, True)
        intents = server.env.bot.intents
        assert not any((intents.members, intents.presences, intents.message_content))
        assert "applications.commands" in server.invitations[0]


async def test_many_channels_play_all_four_games():
    plays = {
        "daggerheart": ("add Mira --hp 6", "gain", {"resource": "hope"}),
        "fallen-empire": ("add Mira", "dice", {"expression": "2d6"}),
        "freedom-fantasies": ("add Mira --hp 6", "roll", {"vs": "10"}),
        "jackrealms": ("add Mira", "note", {"text": "a jack"}),
    }
    write("torn.ledger", "not a campaign")
    async with simulated() as server:
        for game, (add, name, options) in plays.items():
            table = Driver(f"{game}.ledger").given(f"new {game} --game {game}", add)
            here = server.guild.create_text_channel(game)
            await server.slash(server.gm, "bind", channel=here, campaign=game, gm=server.gm)
            await server.slash(server.gm, "gm seat", channel=here, member=server.ana, name="Mira")
            assert not await server.slash(server.ana, name, channel=here, **options)
            table.when(f"note only in {game}")
        shutil.copy("jackrealms.ledger", "a-copy.ledger")
        await server.restart()
        for game in plays:
            assert re.findall(
                r"only in ([\w-]+)", server.channel_text(server.guild.channels[game])
            ) == [game]
        assert "another game" in await server.slash(server.gm, "gm rest short", channel=here)
        await server.slash(server.gm, "do", channel=here, line="note last")
    assert Driver("jackrealms.ledger")["entry"] == 5


async def test_any_other_game_is_played_by_slash_commands():
    table = Driver().given("new T --setup 2d6", "add Mira sharp=2", "foe add Wrecker harm=4")
    async with simulated() as server:
        here = server.guild.create_text_channel("marsh")
        await server.slash(server.gm, "bind", channel=here, campaign="table", gm=server.gm)
        await server.slash(server.gm, "gm seat", channel=here, member=server.ana, name="Mira")
        for name, options in (
            ("roll", {"roll": "notice", "dice": "4,4"}),
            ("gain", {"track": "harm", "amount": "2"}),
            ("use", {"track": "luck"}),
        ):
            assert not await server.slash(server.ana, name, channel=here, **options)
        theirs = {"track": "harm", "who": "wrecker"}
        assert "GM" in await server.slash(server.ana, "gain", channel=here, **theirs)
        await server.slash(server.gm, "gm rest start", channel=here, rest="night")
        await server.slash(server.gm, "gm rest finish", channel=here)
    assert "4 + 4 + 2 = 10. Hit" in table.when("log")
    assert (table["Mira.tracks.Harm.value"], table["Mira.tracks.Luck.value"]) == (2, 3)


async def test_a_database_is_played_as_a_folder_is(club):  # noqa: F811
    table = Driver(f"{club}/ash").given("new Ash", "add Mira --hp 6", "add Bram --hp 6")
    async with simulated(club) as server:
        await server.seated("ash")
        await server.slash(server.ana, "roll", dice="9,4")
        await server.wait()
        table.when("note from a terminal")
        await server.wait()
        assert re.findall(r"(?m)^#\d+", server.channel_text()) == ["#4", "#5"]
        assert "Mira rolls" in server.channel_text()


async def test_another_games_downtime_is_played_with_buttons():
    table = Driver().given("new T --game jackrealms", "add Mira", "add Bram", "downtime start")
    async with simulated() as server:
        await server.seated()
        assert not await server.press(server.ana, "Mira: Rest for 1")
        assert not [button for button in server.buttons() if "Mira: Rest for 1" in button.label]
    assert table["entry"] == 5


async def test_an_interaction_or_a_button_makes_one_entry(party, monkeypatch):
    async with simulated() as server:
        await server.seated()
        bot, delivered = server.env.bot, []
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
        await server.slash(server.ana, "roll")
        assert (len(delivered), party["entry"]) == (1, 4)
        monkeypatch.setattr(bot, "on_interaction", once)
        await server.slash(server.gm, "gm rest short")
        server.env.inject_error("PATCH", "/channels/*/messages/*", status=403, times=None)
        await server.press(server.ana, "Mira: Prepare")
        assert "done already, as #6" in await server.press(server.ana, "Mira: Prepare")
