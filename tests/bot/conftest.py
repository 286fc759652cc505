from contextlib import asynccontextmanager, closing

import pytest

from ledger.hosting import CampaignPool
from tests.support.driver import Driver

DEFERRED = 5


@pytest.fixture
def party():
    """A Daggerheart table with two characters, before any session. The next entry is #4."""
    return Driver().given(
        "new Test",
        "add Mira --hp 6 --armor 3 --thresholds 5/10 --trait agility=2",
        "add Bram --hp 2 --thresholds 5/10",
    )


class Server:
    """A simulated Discord server, with a GM who owns the bot, two players and a stranger."""

    def __init__(self, env, bot):
        self.env, self._bot, self.guild = env, bot, env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ana, self.bo, self.stranger = (
            self.guild.add_member(env.create_user(name)) for name in ("gm", "ana", "bo", "stranger")
        )
        self._onlooker = self.guild.add_member(env.create_user("onlooker"))
        env.bot.owners.add(self.gm.id)

    async def slash(self, member, name, /, channel=None, shared=False, **options):
        """The answer, having checked who can see it."""
        start = len(self.env.http_requests)
        result = await member.slash(channel or self.channel, name, **options)
        # Discord waits three seconds for this, so no work may come before it.
        [first] = [x for x in self.env.http_requests[start:] if x.path.endswith("/callback")]
        assert first.json["type"] == DEFERRED
        return self.read(result, shared)

    def read(self, result, shared=False):
        answers = [result.response, *result.followups]
        assert all(each.ephemeral != shared for each in answers)
        return plain("\n".join(each.content for each in answers))

    async def names(self, member, name, option, typed="", **filled):
        found = await member.autocomplete(self.channel, name, option, typed, **filled)
        return [each["value"] for each in found]

    async def press(self, member, label, **answers):
        exact = [pair for pair in self.buttons() if label == pair[1].label]
        [(message, button)] = exact or [pair for pair in self.buttons() if label in pair[1].label]
        result = await member.click(message, custom_id=button.custom_id)
        return self.read(await member.submit_modal(result, answers) if result.modal else result)

    def buttons(self):
        rows = ((m, row) for m in self.public() for row in m.components)
        return [(message, button) for message, row in rows for button in row.children]

    def public(self, channel=None):
        return (channel or self.channel).history(viewer=self._onlooker)

    def told(self, channel=None):
        return plain("\n".join(each.content for each in self.public(channel) if not each.pinned))

    def pinned(self):
        [message] = self.channel.pinned_messages()
        return message

    async def restart(self):
        await self.env.restart_bot(self._bot([self.gm.id]))
        await self.wait()

    async def wait(self, seconds=1):
        await self.env.advance_time(seconds)

    async def seated(self, name="table.ledger"):
        await self.slash(self.gm, "bind", campaign=name, gm=self.gm)
        await self.slash(self.gm, "seat", member=self.ana, name="mira")
        await self.slash(self.gm, "seat", member=self.bo, name="bram")


def plain(text):
    return text.replace("**", "").replace("\\", "")


@asynccontextmanager
async def simulated(place="."):
    import simcord

    from ledger.bot.client import Bot

    with closing(CampaignPool(place, whole=True)) as club:
        invitations = []

        def bot(owners=()):
            return Bot(club, owners, invitations.append)

        async with simcord.run(bot(), settle_timeout=60) as env:
            server = Server(env, bot)
            server.invitations = invitations
            yield server
