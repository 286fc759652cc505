"""Keeps a Discord channel up to date: each entry in order, the pinned table, and the buttons.

The pinned table is a pinned message that shows the state of play: the party, the adversaries and
the countdowns.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord
from msgspec.structs import replace

from ledger.bot import binding, markup, messages, widgets
from ledger.bot.binding import Binding, Posted
from ledger.bot.markup import LONGEST_MESSAGE, safe_text, utf16_length
from ledger.bot.pending import PendingButton, pending_buttons
from ledger.campaign import Campaign, Replaced
from ledger.core.entry import Entry
from ledger.core.envelope import digest
from ledger.core.operator_log import warn
from ledger.hosting import CampaignPool, CampaignWorker, ChangePoller
from projections.party import Status, status

ENTRIES_PER_BATCH = 100
RETRY_SECONDS = 3
# The wait after a 403 or 404 is longer, since Discord bans an IP address that keeps getting them.
RETRY_REFUSED_SECONDS = 60
# Room at the end of the pinned message for its last two lines.
FOOTER_CHARACTERS = 200
RECEIPT_AT_END = re.compile(r"`(\d+:[0-9a-f]+)`\Z")


class _Post(NamedTuple):
    text: str
    last_entry: int  # the last entry that has been posted in full, once this message is sent


class _Update(NamedTuple):
    """What the channel should be sent, all read in one transaction."""

    posted: Posted  # what the channel had been sent before
    posts: list[_Post]
    newest_entry: int
    table_text: str
    prompt_text: str
    dues: list[PendingButton]

    @property
    def button_keys(self) -> list[str]:
        return [due.key for due in self.dues]


class Channel:
    """A campaign's channel. `poller` has it catch up whenever the campaign changes."""

    def __init__(
        self,
        pool: CampaignPool,
        poller: ChangePoller,
        bound: Binding,
        game: str,
        discord_channel: discord.PartialMessageable,
    ) -> None:
        self.name = bound.name
        self.guild = bound.guild
        self.game = game
        self._discord = discord_channel
        # With three workers, neither a long read nor a waiting write holds up the channel.
        self.watcher = CampaignWorker(pool, bound.name)
        self.writer = CampaignWorker(pool, bound.name)
        self.reader = CampaignWorker(pool, bound.name)
        self.subscription = poller.subscribe(bound.name, self._catch_up)
        self.failure = ""  # why the last catch-up failed, if it did
        self._pinned_text: str | None = None  # None until the pinned message has been fetched

    async def _catch_up(self) -> float | None:
        """Post all that is new. After a failure, return the seconds to wait before a retry.

        The retry starts where this try stopped.
        """
        try:
            has_more = True
            while has_more:
                has_more = await self._post_batch()
        except Exception as error:  # noqa: BLE001 (nothing awaits this, and it is tried again)
            failure = str(error) or repr(error)
            if failure != self.failure:
                warn(f"The bot cannot post in the channel of {self.name}: {failure}")
            self.failure = failure
            is_refused = isinstance(error, discord.Forbidden | discord.NotFound)
            return RETRY_REFUSED_SECONDS if is_refused else RETRY_SECONDS
        self.failure = ""
        return None

    async def _post_batch(self) -> bool:
        """Post one batch of entries, and return whether more are waiting.

        After the last batch, this also updates the buttons and the pinned table.
        """
        update = await self.watcher.run(
            lambda campaign: campaign.atomically(partial(self._read_update, campaign))
        )
        if update is None:
            return False
        posted = update.posted
        if self._pinned_text is None:
            self._pinned_text = await self._fetch_pinned_text(posted)
        if update.table_text != self._pinned_text:
            await self._announce_if_replaced(self._pinned_text)
        for index, post in enumerate(update.posts):
            # If the bot stops between sending and saving, the nonce makes Discord drop the repeat.
            nonce = digest(f"{self._discord.id} {index} {post.text}".encode())[:24]
            await self._discord.send(post.text, nonce=nonce, suppress_embeds=True)
            posted = await self._save(replace(posted, entry=post.last_entry))
        if posted.entry < update.newest_entry:
            return True
        if update.table_text != self._pinned_text or posted.buttons != update.button_keys:
            posted = await self._update_buttons(posted, update)
            await self._update_pinned_table(posted, update.table_text)
        return False

    def _read_update(self, campaign: Campaign) -> _Update | None:
        """Return what the channel lacks, or None if the campaign is no longer bound to it."""
        bound = binding.current(campaign)
        if bound.channel != self._discord.id:
            return None
        players = campaign.for_players()
        now = status(players)
        posted = binding.read(campaign, Posted)
        if posted.entry > now.entry:
            # An older file was restored while a post was being sent, and the post's entry number
            # was then saved in that older file.
            posted = replace(posted, entry=now.entry)
            binding.keep(campaign, posted)
        entries = players.follow(after=posted.entry).poll(ENTRIES_PER_BATCH)
        return _Update(
            posted,
            _posts_for(players, entries),
            now.entry,
            _table_text(now, bound, players.receipt()),
            _prompt_text(now),
            pending_buttons(players.history()),
        )

    async def _save(self, posted: Posted) -> Posted:
        await self.watcher.run(lambda campaign: binding.keep(campaign, posted))
        return posted

    async def _fetch_pinned_text(self, posted: Posted) -> str:
        if posted.table:
            with suppress(discord.NotFound):
                return (await self._discord.fetch_message(posted.table)).content
        return ""

    async def _announce_if_replaced(self, pinned_text: str) -> None:
        """Tell the channel if the campaign no longer has the entry in the pinned receipt.

        That receipt is kept by Discord, so replacing the campaign's file cannot change it.
        """
        pinned = RECEIPT_AT_END.search(pinned_text)
        if pinned is None:
            return
        receipt = pinned[1]
        try:
            await self.watcher.run(lambda campaign: campaign.follow(after=receipt).poll(limit=0))
        except Replaced:
            number = receipt.partition(":")[0]
            detail = f"It no longer has #{number} as it was posted here. Ask the GM why."
            warning = safe_text(detail, "The campaign has been replaced.")
            await self._discord.send(f"{warning}\n{messages.receipt(receipt)}")
            self._pinned_text = ""

    async def _update_pinned_table(self, posted: Posted, text: str) -> None:
        """Edit the pinned message, or send and pin a new one if there is none."""
        if posted.table:
            with suppress(discord.NotFound):
                await self._discord.get_partial_message(posted.table).edit(content=text)
                self._pinned_text = text
                return
        message = await self._discord.send(text, suppress_embeds=True)
        await self._save(replace(posted, table=message.id))
        self._pinned_text = text
        try:
            await message.pin()
        except discord.HTTPException:
            await self._discord.send(
                safe_text("I could not pin the table. Someone else will have to.")
            )

    async def _update_buttons(self, posted: Posted, update: _Update) -> Posted:
        """Show the buttons for the commands that play is waiting for.

        If any button is new, all are sent again at the foot of the channel. Otherwise the messages
        are edited in place, so that no button moves just as someone presses it.
        """
        views = list(widgets.buttons(update.dues, update.newest_entry))
        keys = update.button_keys
        old_messages = [self._discord.get_partial_message(prompt) for prompt in posted.prompts]
        if len(views) == len(old_messages) and set(keys).issubset(posted.buttons):
            with suppress(discord.NotFound):
                for message, view in zip(old_messages, views, strict=True):
                    await message.edit(content=update.prompt_text, view=view)
                return await self._save(replace(posted, buttons=keys))
        for message in old_messages:
            with suppress(discord.NotFound):
                await message.delete()
        prompts = [(await self._discord.send(update.prompt_text, view=view)).id for view in views]
        return await self._save(replace(posted, prompts=prompts, buttons=keys))


def _posts_for(players: Campaign, entries: Sequence[Entry]) -> list[_Post]:
    """Return the messages for some entries. Short entries share one, and a long entry has many."""
    posts: list[_Post] = []
    for entry in entries:
        *first_parts, last_part = markup.split_into_messages(messages.entry(players, entry.n))
        if posts and not first_parts:
            joined = f"{posts[-1].text}\n{last_part}"
            if utf16_length(joined) <= LONGEST_MESSAGE:
                posts[-1] = _Post(joined, entry.n)
                continue
        posts.extend(_Post(part, entry.n - 1) for part in first_parts)
        posts.append(_Post(last_part, entry.n))
    return posts


def _table_text(now: Status, bound: Binding, receipt: str) -> str:
    """Return the pinned message: as much of the table as fits, and then a receipt."""
    text, *overflow = markup.split_into_messages(
        messages.table(now, bound), LONGEST_MESSAGE - FOOTER_CHARACTERS
    )
    if overflow:
        text += "\n/status has the rest."
    return f"{text}\n-# {messages.receipt(receipt)}"


def _prompt_text(now: Status) -> str:
    """Return the text that goes above the buttons."""
    waiting = (safe_text(owed.text, "Waiting:") for owed in now.panel.owed)
    return next(markup.split_into_messages(waiting), safe_text("", "If you wish:"))
