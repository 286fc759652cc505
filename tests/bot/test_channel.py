"""The channel gets every entry in order, even after a failure or a replaced file."""

import re
import shutil

import pytest
from msgspec.structs import replace

from ledger.bot import binding
from tests.bot.conftest import plain, simulated

pytest.importorskip("simcord")


async def test_the_channel_catches_up_in_order_and_users_text_stays_text(party):
    async with simulated() as server:
        await server.seated()
        server.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
        hostile = "@everyone <@1> **b** ||s|| [l](https://x.example) discord.gg/x"
        party.given(f'note "{hostile}"', f'note "{"*😀" * 4000}"', *["gain mira hope", "undo"] * 3)
        await server.wait(5)
        tried = len(server.env.http_requests)
        await server.wait(5)
        assert len(server.env.http_requests) == tried
        assert "#4" not in server.channel_text()
        server.env.backend.faults.clear()
        await server.restart()
        assert re.findall(r"(?m)^#(\d+) ", server.channel_text()) == [str(n) for n in range(4, 12)]
        assert server.channel_text().count("😀") == 4000
        [sent] = [message for message in server.public_messages() if "everyone" in message.content]
        assert hostile in plain(sent.content).replace("\u200b", "")
        assert not re.search(r"@everyone|<@1|\*\*b|\|\||[^\\]://|discord\.gg", sent.content)
        assert (sent.mention_everyone, sent.mentions) == (False, [])


async def test_the_channel_says_when_the_file_no_longer_matches_it(party):
    async with simulated() as server:
        await server.seated()
        shutil.copy(party.location, "before.bak")
        await server.slash(server.ana, "roll", dice="1,2")
        await server.wait(5)
        shutil.copy("before.bak", party.location)
        party.when("roll mira 12,12")
        await server.restart()
        await server.wait()
        assert (
            server.channel_text().count("The campaign has been replaced. It no longer has #4") == 1
        )


async def test_posting_goes_on_in_a_file_that_was_put_back_while_a_post_was_on_its_way(party):
    async with simulated() as server:
        await server.seated()
        with party.open() as campaign:
            posted = replace(binding.read(campaign, binding.Posted), entry=9)
            binding.keep_posted(campaign, posted)
        await server.restart()
        party.when("note after")
        await server.wait()
        assert "#4 Note: after" in server.channel_text()


@pytest.mark.parametrize("bot_is_running", [True, False])
async def test_a_restored_backup_gives_no_rights_and_the_channel_is_told_why(party, bot_is_running):
    async with simulated() as server:
        await server.seated()
        await server.do(server.gm, "note kept")
        party.given("backup night.bak")
        await server.do(server.gm, "note lost")
        shutil.copy("night.bak", party.location)
        party.given("note meanwhile")
        await (server.wait() if bot_is_running else server.restart())
        await server.restart()
        assert server.channel_text().count("no longer bound to this channel") == 1
        assert "No campaign is bound" in await server.slash(server.gm, "status")

        await server.slash(server.gm, "bind", campaign="table", gm=server.gm)
        assert "no seat" in await server.slash(server.ana, "roll")
        notes = re.findall(r"Note: (\w+)", server.channel_text())
        assert (notes, len(server.channel.pinned_messages())) == (["kept", "lost", "meanwhile"], 1)


async def test_an_unbound_channel_is_not_told_of_a_loss_or_of_later_play(party):
    async with simulated() as server:
        await server.seated()
        await server.slash(server.gm, "unbind")
        party.given("note unheard")
        await server.restart()
        await server.seated()
        assert not re.search("unheard|no longer", server.channel_text())


async def test_a_deleted_table_is_pinned_again(party):
    async with simulated() as server:
        await server.seated()
        await server.gm.delete(server.pinned())
        await server.do(server.gm, "gain fear")
        await server.wait(5)
        assert "Fear ▰▰▰▱" in server.pinned_text()


async def test_a_table_that_an_earlier_release_pinned_as_text_becomes_an_embed(party):
    async with simulated() as server:
        await server.seated()
        await server.wait(5)
        await server.pinned().edit(content="Fear 2/12", suppress=True)
        await server.restart()
        pinned = server.pinned()
        assert (pinned.content, pinned.flags.suppress_embeds, len(pinned.embeds)) == ("", False, 1)
