"""A roll is one coloured embed in the channel, and leaves its roller nothing to dismiss."""

from unittest.mock import Mock

import pytest

from ledger.core.refusals import Fault
from tests.bot.conftest import plain, simulated, text_of

pytest.importorskip("simcord")

from ledger.bot.embeds import COLOURS

OGRE = "foe add Ogre --hp 8 --thresholds 7/14 --difficulty 9 --attack 3 --damage 1d10"


async def test_a_roll_is_one_embed_in_its_outcomes_colour(party):
    async with simulated() as server:
        await server.seated()
        before = len(server.public_messages())
        assert await server.slash(server.ana, "roll", trait="agi", vs="12", dice="9,4") == ""
        assert len(server.public_messages()) == before + 1
        embed = server.last_embed()
        assert (embed.title, embed.colour.value) == ("Mira rolls Agility", COLOURS["gold"])
        assert embed.description.startswith("## **15 · Success with Hope**\n-# Hope 9 + Fear 4")
        assert "Hope 2 → 3" in embed.description
        assert embed.footer.text == "#4 · real dice"
        await server.do(server.ana, "roll agility 4,9 --vs 12 --note 'over the wall'")
        assert server.last_embed().colour.value == COLOURS["purple"]
        assert "Note: over the wall" in server.last_embed().description


async def test_several_reactions_have_a_field_each_and_too_many_become_text(party):
    party.given("foe add Rat --count 30 --hp 1 --difficulty 5")
    async with simulated() as server:
        await server.seated()
        await server.slash(server.gm, "gm react", who="rat1, rat2", vs="12", dice="3,15")
        fields = [(field.name, field.value.split("\n")[0]) for field in server.last_embed().fields]
        assert fields == [("Rat1 reacts", "**3 · Failure**"), ("Rat2 reacts", "**15 · Success**")]
        await server.do(server.gm, "react foes --vs 12")
        assert "Rat30" in server.public_messages()[-1].content


async def test_only_the_gm_sees_an_adversarys_total(party):
    party.given(OGRE, "set mira --evasion 10")
    async with simulated() as server:
        await server.seated()
        private = await server.slash(server.gm, "gm attack", by="ogre", target="mira", dice="14")
        assert "## 17" in private
        assert "17" not in server.last_embed().description


async def test_a_roll_that_was_corrected_while_the_bot_was_away_is_posted_as_it_was_played(party):
    async with simulated() as server:
        await server.seated()
        party.given("roll mira agi 9,4 --vs 20", "correct 4 --vs 10", *["dice d6"] * 12)
        await server.wait()
        first, correction = server.channel_text().split("#5")[:2]
        assert ("Failure" in first, "Success" in first, "Success" in correction) == (
            True,
            False,
            True,
        )
        assert [len(message.embeds) for message in server.public_messages()[-2:]] == [10, 3]


async def test_a_players_note_is_signed_and_can_be_found(party):
    async with simulated() as server:
        await server.seated()
        await server.slash(server.ana, "note", text="I keep the key")
        await server.slash(server.gm, "note", text="Night falls")
        assert "#4 Mira's note: I keep the key\n#5 Note: Night falls" in server.channel_text()
        found = await server.slash(server.bo, "log", find="key")
        assert ("#4" in found, "#5" in found) == (True, False)


async def test_without_the_permission_for_embeds_everything_is_text(party, monkeypatch):
    async with simulated() as server:
        server.refuse(monkeypatch, 403, lambda payload: payload.get("embeds"))
        await server.seated()
        assert await server.slash(server.ana, "roll", trait="agi", dice="9,4") == ""
        await server.wait(10)
        assert "#4 · real dice Mira rolls Agility\n## 15" in server.channel_text()
        assert "Hope ▰▰▰▱▱▱ 3/6" in plain(server.pinned().content)
        assert "cannot post that here" in await server.slash(server.ana, "status", share=True)


async def test_a_message_that_discord_always_refuses_holds_up_no_other(party, monkeypatch):
    async with simulated() as server:
        await server.seated()
        server.refuse(monkeypatch, 400, lambda payload: "Blocked" in str(payload))
        party.given("note before", "set mira --name Blocked", "note after", "rest short")
        await server.wait(5)
        assert "#4 Note: before\nDiscord would not take #5. /log shows it.\n#6 Note: after" in (
            server.channel_text()
        )
        assert "would not take the buttons" in text_of(server.public_messages()[-1])
        assert "/status shows the table" in server.pinned().content
        tried = len(server.env.http_requests)
        await server.wait(10)
        assert len(server.env.http_requests) == tried


async def test_a_thread_plays_its_channels_campaign_and_shows_the_roller_their_roll(party):
    from simcord.builders import ChannelHandle

    async with simulated() as server:
        await server.seated()
        parent = server.env.bot.get_channel(server.channel.id)
        made = await (await parent.send("Aside")).create_thread(name="aside")
        thread = ChannelHandle(server.env, server.guild, server.env.backend.get_channel(made.id))
        assert "Mira rolls" in await server.slash(server.ana, "roll", channel=thread)
        assert "Mira rolls" in server.channel_text()


async def test_a_refusal_is_private_even_if_the_answer_would_be_shared(party):
    async with simulated() as server:
        await server.seated()
        before = server.channel_text()
        assert "Lich" in await server.slash(server.gm, "status", name="Secret Lich", share=True)
        assert "no seat" in await server.do(server.stranger, "receipt")
        assert server.channel_text() == before
        assert await server.do(server.ana, "receipt") == ""
        assert f"Shared by <@{server.ana.id}>" in server.public_messages()[-1].content


async def test_a_dry_run_of_a_ruling_is_private_and_writes_nothing(party):
    party.given("roll mira agi 9,4 --vs 20")
    async with simulated() as server:
        await server.seated()
        options = {"entry": "4", "instead": "--vs 10", "dry-run": True}
        preview = await server.slash(server.gm, "gm correct", **options)
        assert ("nothing was written" in preview, "Success" in preview) == (True, True)
    assert party["entry"] == 4


async def test_a_fault_or_a_bug_is_answered_without_its_details(party, monkeypatch):
    from ledger.bot import handlers

    async with simulated() as server:
        await server.seated()
        for error, words in (
            (Fault("/home/gm."), "owner has been told"),
            (KeyError(), "unexpected"),
        ):
            monkeypatch.setattr(handlers, "give", Mock(side_effect=error))
            answer = await server.slash(server.ana, "roll")
            assert (words in answer, "/home" in answer) == (True, False)
        assert [type(error) for error in server.env.errors] == [KeyError]
