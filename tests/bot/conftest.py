"""A simulated Discord server, in which the real bot runs."""

import re
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace
from typing import Any, NamedTuple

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
        from ledger.bot.slash_commands import HOST_PERMISSION

        self.env = env
        self._pressed = 0
        self.answer = None  # the last private message
        self.invitations = invitations
        self._make_bot = make_bot
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        hosts = self.guild.create_role("hosts", permissions=HOST_PERMISSION)
        # The stranger can see the GM's commands too, which must give them no rights.
        self.gm, self.stranger = (
            self.guild.add_member(env.create_user(name), roles=[hosts])
            for name in ("gm", "stranger")
        )
        self.ana, self.bo = (self.guild.add_member(env.create_user(name)) for name in ("ana", "bo"))
        self._onlooker = self.guild.add_member(env.create_user("onlooker"))
        env.bot.owners.add(self.gm.id)

    async def slash(self, member, name, /, channel=None, **options):
        """Run a slash command and return its private answer, which is "" if it left none."""
        start = len(self.env.http_requests)
        result = await member.slash(channel or self.channel, name, **options)
        # Discord waits three seconds for this, so no work may come before it.
        requests = self.env.http_requests[start:]
        [first] = [request for request in requests if request.path.endswith("/callback")]
        assert first.json["type"] == DEFERRED
        return self.read(result)

    async def do(self, member, line):
        return await self.slash(member, "do", line=line)

    def read(self, result):
        """Return the new messages that answer an interaction, which must all be private."""
        answers = [answer for answer in (result.response, *result.followups) if answer]
        # A press may edit the message that has the button.
        answers = [answer for answer in answers if answer.id != self._pressed]
        assert all(answer.ephemeral for answer in answers)
        self.answer = answers[-1].message if answers else None
        return "\n".join(text_of(answer.message) for answer in answers)

    async def names(self, member, name, option, typed="", **filled):
        """Return what the bot suggests while an option is being typed."""
        choices = await member.autocomplete(self.channel, name, option, typed, **filled)
        return [choice["value"] for choice in choices]

    async def press(self, member, label, on=None, /, **answers):
        """Press a button in the channel or `on` a message, fill in any form, and read the reply."""
        result = await self.tap(member, label, on)
        return self.read(await member.submit_modal(result, answers) if result.modal else result)

    async def tap(self, member, label, on=None):
        buttons = self.buttons(on)
        exact = [button for button in buttons if button.label.partition(" · ")[0] == label]
        [button] = exact or [button for button in buttons if label in button.label]
        self._pressed = button.message.id
        return await button.press(member)

    def buttons(self, on=None):
        """Return the buttons and the choices of one message, or of all but the pinned table."""
        if on:
            return list(buttons_of(self.latest(on)))
        messages = [message for message in self.public_messages() if not message.pinned]
        return [button for message in messages for button in buttons_of(message)]

    def labels(self, on=None):
        return [button.label for button in self.buttons(on)]

    def latest(self, message):
        """Return a message as it is now, after any edits."""
        from simcord.results import to_discord_message

        return to_discord_message(
            self.env, self.env.backend.get_message(message.channel.id, message.id)
        )

    async def menu(self, member, **options):
        await self.slash(member, "play", **options)
        return self.answer

    def public_messages(self, channel=None):
        return (channel or self.channel).history(viewer=self._onlooker)

    def channel_text(self, channel=None):
        """Return all that has been posted in the channel, except the pinned table."""
        messages = self.public_messages(channel)
        return "\n".join(text_of(message) for message in messages if not message.pinned)

    def pinned(self):
        [message] = self.channel.pinned_messages()
        return message

    def pinned_text(self):
        return text_of(self.pinned())

    def last_embed(self):
        embeds = [
            e for message in self.public_messages() if not message.pinned for e in message.embeds
        ]
        return embeds[-1]

    def refuse(self, monkeypatch, status, is_refused):
        """Have Discord refuse each message in a channel whose JSON `is_refused` picks out."""
        import discord

        def refusing(request):
            async def checked(*ids, params):
                if is_refused(params.payload):
                    error = discord.Forbidden if status == 403 else discord.HTTPException
                    raise error(SimpleNamespace(status=status, reason=""), "Refused")
                return await request(*ids, params=params)

            return checked

        http = self.env.bot.http
        for name in ("send_message", "edit_message"):
            monkeypatch.setattr(http, name, refusing(getattr(http, name)))

    async def restart(self):
        await self.env.restart_bot(self._make_bot([self.gm.id]))
        await self.wait()

    async def wait(self, seconds=1):
        await self.env.advance_time(seconds)

    async def seated(self, name="table.ledger"):
        """Bind the campaign, and seat Ana as Mira and Bo as Bram."""
        await self.slash(self.gm, "bind", campaign=name, gm=self.gm)
        await self.slash(self.gm, "gm seat", member=self.ana, name="mira")
        await self.slash(self.gm, "gm seat", member=self.bo, name="bram")


class Button(NamedTuple):
    """A button, or a choice in a list. In the channel its label starts with its owner's name."""

    label: str
    message: Any
    id: str
    value: str = ""

    async def press(self, member):
        if self.value:
            return await member.select(self.message, [self.value], custom_id=self.id)
        return await member.click(self.message, custom_id=self.id)


def buttons_of(message):
    owner = ""
    for part in message.components:
        if hasattr(part, "content"):
            named = re.match(r"\*\*([^*]+:)\*\* ", part.content)
            owner = f"{named[1]} " if named else ""
        for item in getattr(part, "children", ()):
            for choice in getattr(item, "options", ()):
                label = " · ".join(filter(None, (choice.label, choice.description)))
                yield Button(owner + label, message, item.custom_id, choice.value)
            if hasattr(item, "label"):
                yield Button(owner + item.label, message, item.custom_id)


def text_of(message):
    """Return all the words of a message but those on its buttons. An embed's footer comes first."""
    texts = [getattr(part, "content", "") for part in message.components]
    for embed in message.embeds:
        texts += [f"{embed.footer.text or ''} {embed.title or ''}".strip(), embed.description]
        texts += [f"{field.name}: {field.value}" for field in embed.fields]
    return plain("\n".join(filter(None, [message.content, *texts])))


def plain(text):
    """Return a message without its bold type and its escapes."""
    return text.replace("**", "").replace("\\", "").replace("\u00a0", " ")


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
