"""A simulated Discord server, in which the real bot runs."""

from contextlib import asynccontextmanager, closing

import pytest

from ledger.hosting import CampaignPool
from tests.support.driver import Driver

# The type of the response with which a bot acknowledges a command, and answers later.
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

    def __init__(self, env, make_bot, invitations):
        self.env = env
        self.invitations = invitations
        self._make_bot = make_bot
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ana, self.bo, self.stranger = (
            self.guild.add_member(env.create_user(name)) for name in ("gm", "ana", "bo", "stranger")
        )
        self._onlooker = self.guild.add_member(env.create_user("onlooker"))
        env.bot.owners.add(self.gm.id)

    async def slash(self, member, name, /, channel=None, shared=False, **options):
        """Run a slash command and return its answer, after checking who can see that."""
        start = len(self.env.http_requests)
        result = await member.slash(channel or self.channel, name, **options)
        # Discord waits three seconds for this, so no work may come before it.
        requests = self.env.http_requests[start:]
        [first] = [request for request in requests if request.path.endswith("/callback")]
        assert first.json["type"] == DEFERRED
        return self.read(result, shared)

    def read(self, result, shared=False):
        answers = [result.response, *result.followups]
        assert all(answer.ephemeral != shared for answer in answers)
        return plain("\n".join(answer.content for answer in answers))

    async def names(self, member, name, option, typed="", **filled):
        """Return what the bot suggests while an option is being typed."""
        choices = await member.autocomplete(self.channel, name, option, typed, **filled)
        return [choice["value"] for choice in choices]

    async def press(self, member, label, **answers):
        """Press a button, fill in any form that it opens, and return the answer."""
        exact = [pair for pair in self.buttons() if label == pair[1].label]
        [(message, button)] = exact or [pair for pair in self.buttons() if label in pair[1].label]
        result = await member.click(message, custom_id=button.custom_id)
        return self.read(await member.submit_modal(result, answers) if result.modal else result)

    def buttons(self):
        """Return each button in the channel, as a pair of its message and itself."""
        messages = self.public_messages()
        rows = ((message, row) for message in messages for row in message.components)
        return [(message, button) for message, row in rows for button in row.children]

    def public_messages(self, channel=None):
        return (channel or self.channel).history(viewer=self._onlooker)

    def channel_text(self, channel=None):
        """Return all that has been posted in the channel, except the pinned table."""
        messages = self.public_messages(channel)
        return plain("\n".join(message.content for message in messages if not message.pinned))

    def pinned(self):
        [message] = self.channel.pinned_messages()
        return message

    async def restart(self):
        await self.env.restart_bot(self._make_bot([self.gm.id]))
        await self.wait()

    async def wait(self, seconds=1):
        await self.env.advance_time(seconds)

    async def seated(self, name="table.ledger"):
        """Bind the campaign, and seat Ana as Mira and Bo as Bram."""
        await self.slash(self.gm, "bind", campaign=name, gm=self.gm)
        await self.slash(self.gm, "seat", member=self.ana, name="mira")
        await self.slash(self.gm, "seat", member=self.bo, name="bram")


def plain(text):
    """Return a message without its bold type and its escapes."""
    return text.replace("**", "").replace("\\", "")


@asynccontextmanager
async def simulated(place="."):
    import simcord

    from ledger.bot.client import Bot

    with closing(CampaignPool(place, whole=True)) as pool:
        invitations = []

        def make_bot(owners=()):
            return Bot(pool, owners, invitations.append)

        async with simcord.run(make_bot(), settle_timeout=60) as env:
            yield Server(env, make_bot, invitations)
