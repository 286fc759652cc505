"""Keeps a Discord channel up to date: each entry in order, the buttons, and the pinned table."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord
from msgspec.structs import replace

from ledger.bot import binding, messages, pending, posts, widgets
from ledger.bot.actions import Row
from ledger.bot.binding import Binding, LastChannel, Posted
from ledger.bot.markup import safe_text
from ledger.bot.pinned import RETRY_REFUSED_SECONDS, PinnedTable
from ledger.bot.posts import BAD_REQUEST, Post
from ledger.campaign import Campaign, Replaced
from ledger.core.operator_log import warn
from ledger.hosting import CampaignPool, CampaignWorker, ChangePoller
from projections.party import status

ENTRIES_PER_BATCH = 100
RETRY_SECONDS = 3
BINDING_LOST = safe_text(
    "Its file was replaced by a backup or an older copy, which gives nobody a seat. The bot's "
    "owner can /bind it again, and what was played meanwhile is then posted.",
    "The campaign is no longer bound to this channel.",
)


class _Update(NamedTuple):
    """What the channel should be sent, all read in one transaction."""

    posted: Posted  # what the channel had been sent before
    posts: list[Post]
    newest_entry: int
    table: discord.Embed
    rows: list[Row]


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
        self.pinned = PinnedTable(discord_channel, self.subscription.start)
        self.failure = ""  # why the last catch-up failed, if it did
        self.posted_entry = 0  # the newest entry that this process has posted
        self._buttons_entry = 0  # the newest entry when the buttons were last drawn
        self._told_of_loss = False
        self._replaced_receipt = ""  # the last one that the channel was warned about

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
            await self._announce_if_binding_is_lost()
            return False
        self._told_of_loss = False
        posted = update.posted
        self.posted_entry = posted.entry
        await self._announce_if_replaced(await self.pinned.receipt(posted.table))
        for index, post in enumerate(update.posts):
            await posts.send(self._discord, post, index)
            self.posted_entry = max(post.entries, default=posted.entry)
            posted = await self._save(replace(posted, entry=self.posted_entry))
        if posted.entry < update.newest_entry:
            return True
        table = await self.pinned.show(posted.table, update.table)
        if table != posted.table:
            posted = await self._save(replace(posted, table=table))
        await self._update_buttons(posted, update)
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
            binding.keep_posted(campaign, posted)
        entries = players.follow(after=posted.entry).poll(ENTRIES_PER_BATCH)
        members = {str(joined): f"<@{member}>" for member, joined in bound.seats.items()}
        return _Update(
            posted,
            posts.posts_for({entry.n: messages.entry(players, entry.n) for entry in entries}),
            now.entry,
            messages.pinned_table(now, members, players.receipt()),
            pending.rows(pending.offers_in(players)),
        )

    async def _save(self, posted: Posted) -> Posted:
        await self.watcher.run(lambda campaign: binding.keep_posted(campaign, posted))
        return posted

    async def _announce_if_binding_is_lost(self) -> None:
        """Say once why nothing more is posted, unless the owner unbound or moved the campaign."""
        last, bound = await self.watcher.run(
            lambda campaign: (
                campaign.remembered_here(LastChannel),
                binding.read(campaign, Binding),
            )
        )
        is_lost = last.channel == self._discord.id or not bound.name
        if is_lost and not (last.told or self._told_of_loss):
            await self._discord.send(BINDING_LOST)
            warn(f"{self.name} has lost its Discord channel to an older file. /bind it again.")
            self._told_of_loss = True
            await self.watcher.run(
                lambda campaign: campaign.remember_here(replace(last, told=True))
            )

    async def _announce_if_replaced(self, receipt: str) -> None:
        """Tell the channel if the campaign no longer has the entry in the pinned receipt.

        That receipt is kept by Discord, so replacing the campaign's file cannot change it.
        """
        if receipt in ("", self._replaced_receipt):
            return
        try:
            await self.watcher.run(lambda campaign: campaign.follow(after=receipt).poll(limit=0))
        except Replaced:
            number = receipt.partition(":")[0]
            detail = f"It no longer has #{number} as it was posted here. Ask the GM why."
            warning = safe_text(detail, "The campaign has been replaced.")
            await self._discord.send(f"{warning}\n{messages.receipt(receipt)}")
            self._replaced_receipt = receipt

    async def _update_buttons(self, posted: Posted, update: _Update) -> None:
        """Show the buttons for the commands that play is waiting for.

        If any button is new, all are sent again at the foot of the channel. Otherwise the messages
        are edited in place, so that no message moves just as someone presses its button.
        """
        keys = [action.key for row in update.rows for action in row.actions]
        if (keys, update.newest_entry) == (posted.buttons, self._buttons_entry):
            return
        views = widgets.prompts(update.rows, update.newest_entry)
        old = [self._discord.get_partial_message(prompt) for prompt in posted.prompts]
        prompts = posted.prompts
        if not (set(keys).issubset(posted.buttons) and await _edited(old, views)):
            for message in old:
                with suppress(discord.NotFound):
                    await message.delete()
            prompts = [await self._send_buttons(view) for view in views]
        await self._save(replace(posted, prompts=prompts, buttons=keys))
        self._buttons_entry = update.newest_entry

    async def _send_buttons(self, view: discord.ui.LayoutView) -> int:
        try:
            message = await self._discord.send(view=view)
        except discord.HTTPException as error:
            if error.status != BAD_REQUEST:
                raise
            message = await self._discord.send(
                safe_text("Discord would not take the buttons. /play has them.")
            )
        return message.id


async def _edited(old: list[discord.PartialMessage], views: list[discord.ui.LayoutView]) -> bool:
    """Put new buttons in the old messages, and return whether that could be done."""
    if len(old) != len(views):
        return False
    try:
        for message, view in zip(old, views, strict=True):
            await message.edit(content=None, view=view)
    except discord.HTTPException as error:
        if isinstance(error, discord.NotFound) or error.status == BAD_REQUEST:
            return False
        raise
    return True
