import re
import shutil

import pytest
from msgspec.structs import replace

from ledger.bot import binding
from tests.bot.conftest import plain, simulated
from tests.hosting.conftest import club, database  # noqa: F401
from tests.support.driver import Driver, ledger, write

pytest.importorskip("simcord")


@pytest.fixture
def party():
    return Driver().given(
        "new Test",
        "add Mira --hp 6 --armor 3 --thresholds 5/10 --trait agility=2",
        "add Bram --hp 2 --thresholds 5/10",
    )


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


async def test_nobody_else_can_act_or_open_a_file(party, tmp_path):
    (tmp_path / "club").mkdir()
    party.when(f"backup {tmp_path}/club/ash.ledger")
    ash = Driver(f"{tmp_path}/club/ash.ledger")
    async with simulated(f"{tmp_path}/club") as s:
        assert "no campaign is bound" in (await s.slash(s.gm, "do", line="gain fear")).lower()
        assert "owner" in await s.slash(s.stranger, "bind", campaign="ash", gm=s.stranger)
        assert await s.names(s.stranger, "bind", "campaign") == []
        assert await s.names(s.gm, "bind", "campaign") == ["ash.ledger"]
        for path in ("../table.ledger", str(tmp_path / "table.ledger")):
            assert "played here" not in await s.slash(s.gm, "bind", campaign=path, gm=s.gm)
        await s.seated("ash")
        assert "no seat" in await s.slash(s.stranger, "roll", who="Mira")
        assert "no seat" in await s.slash(s.stranger, "status")
        assert await s.names(s.stranger, "roll", "who") == []
        assert "another character" in await s.slash(s.bo, "roll", who="Mira")
        assert "Only the GM" in await s.slash(s.bo, "seat", member=s.bo, name="Mira")
        assert "Only the GM" in await s.slash(s.bo, "rest long")
        assert "owner" in await s.slash(s.bo, "unbind")
        for line in ("export out.jsonl --gm", "-c table.ledger status", "play x"):
            assert "not a command" in await s.slash(s.gm, "do", line=line)
        await s.slash(s.gm, "unseat", member=s.bo)
        assert "no seat" in await s.slash(s.bo, "roll")
        await s.slash(s.gm, "unbind")
        await s.restart()
        assert "no campaign is bound" in (await s.slash(s.ana, "do", line="roll mira")).lower()
    assert ash["entry"] == 3


async def test_secrets_go_only_to_the_gm(party):
    async with simulated() as s:
        await s.seated()
        made = await s.slash(s.gm, "countdown add", name="Zanzibar", start="4", secret=True)
        assert "Zanzibar" in made
        await s.slash(s.gm, "note", text="Zanzibar is the duke", secret=True)
        party.given("foe add Ogre --hp 987 --thresholds 7/14 --difficulty 13")
        assert await s.names(s.gm, "countdown tick", "countdown", "z") == ["Zanzibar"]
        assert "countdown tick Zanzibar" in await s.names(s.gm, "do", "line", "countdown tick ")
        assert "Zanzibar" in await s.slash(s.gm, "status")
        seen = [
            *await s.names(s.ana, "countdown tick", "countdown"),
            *await s.names(s.ana, "do", "line", "countdown tick "),
            await s.slash(s.ana, "do", line="reveal z"),
            await s.slash(s.ana, "do", line="roll mira --countdown z"),
            await s.slash(s.ana, "odds", line="attack ogre --by mira"),
            await s.slash(s.ana, "status", name="ogre"),
            await s.slash(s.ana, "audit", entry=5),
        ]
        await s.slash(s.gm, "audit", shared=True, entry=4, share=True)
        await s.slash(s.gm, "status", shared=True, share=True)
        await s.slash(s.gm, "recap", shared=True, share=True)
        await s.wait()
        everything = " ".join([*seen, s.told(), s.pinned().content.rpartition("Receipt")[0]])
        assert not re.search(r"Zanzibar|\b987\b", everything)
        assert "#6 Into the scene" in s.told()


async def test_the_channel_catches_up_in_order_and_users_text_stays_text(party):
    async with simulated() as s:
        await s.seated()
        s.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
        hostile = "@everyone <@1> **b** ||s|| [l](https://x.example) discord.gg/x"
        party.given(f'note "{hostile}"', f'note "{"*😀" * 4000}"', *["gain mira hope", "undo"] * 3)
        await s.wait(5)
        tried = len(s.env.http_requests)
        await s.wait(5)
        assert len(s.env.http_requests) == tried
        assert "#4" not in s.told()
        s.env.backend.faults.clear()
        await s.restart()
        assert re.findall(r"(?m)^#(\d+) ", s.told()) == [str(n) for n in range(4, 12)]
        assert s.told().count("😀") == 4000
        [sent] = [each for each in s.public() if "everyone" in each.content]
        assert hostile in plain(sent.content).replace("\u200b", "")
        assert not re.search(r"@everyone|<@1|\*\*b|\|\||[^\\]://|discord\.gg", sent.content)
        assert (sent.mention_everyone, sent.mentions) == (False, [])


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


async def test_the_channel_says_when_the_file_no_longer_matches_it(party):
    async with simulated() as s:
        await s.seated()
        shutil.copy(party.location, "before.bak")
        await s.slash(s.ana, "roll", dice="1,2")
        shutil.copy("before.bak", party.location)
        party.when("roll mira 12,12")
        await s.restart()
        await s.wait()
        assert s.told().count("The campaign has been replaced. It no longer has #4") == 1


async def test_posting_goes_on_in_a_file_that_was_put_back_while_a_post_was_on_its_way(party):
    async with simulated() as s:
        await s.seated()
        with party.open() as campaign:
            binding.keep(campaign, replace(binding.read(campaign, binding.Posted), entry=9))
        await s.restart()
        party.when("note after")
        await s.wait()
        assert "#4 Note: after" in s.told()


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


def test_without_a_token_it_says_where_to_get_one(party, monkeypatch):
    monkeypatch.delenv("LEDGER_DISCORD_TOKEN", raising=False)
    assert "Bot page" in party.refused("discord")
    assert "goes with --all" in ledger("discord .").said


def test_it_prints_its_invitation_and_never_its_token(party, monkeypatch):
    import discord
    import simcord

    async def start(bot, token):
        if token != "made-up":
            raise discord.LoginFailure
        async with simcord.run(bot):
            assert 42 in bot.owners

    monkeypatch.setattr(discord.Client, "start", start)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", ' "made-up"\n')
    said = party.when("discord --owner 42")
    assert ("https://discord.com/oauth2/authorize?" in said, "made-up" in said) == (True, False)
    monkeypatch.setenv("LEDGER_DISCORD_TOKEN", "mistyped")
    assert "does not know that token" in party.refused("discord")
