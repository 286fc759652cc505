"""What every kind of Discord interaction needs: the member's seat, and ways to answer them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import discord

from ledger.bot import handlers, lines, menu, messages, queries, widgets
from ledger.bot.binding import MemberSeat, seat_of
from ledger.bot.channel import Channel
from ledger.bot.markup import safe_text, split_into_messages
from ledger.bot.reply import Reply, Written
from ledger.bot.tables import BoundChannels
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignWorker
from ledger.kit.lines import Parsed
from ledger.replies import Question

T = TypeVar("T")
# A function that runs in a campaign's worker thread, and is given the member's seat.
SeatedWork = Callable[[Campaign, MemberSeat], T]
Answer = Reply | discord.ui.LayoutView

# Discord waits three seconds for a response. Most responses can be deferred, but a form and a list
# of suggestions cannot, so their work must finish sooner.
IMMEDIATE_RESPONSE_SECONDS = 2
# If the channel has not had an entry by then, the member who made it is shown it privately.
POSTING_SECONDS = 3
MOST_MESSAGES = 5


class Interaction:
    """One slash command, press or form. Only the member sees what it answers."""

    def __init__(self, interaction: discord.Interaction, tables: BoundChannels) -> None:
        self.discord = interaction
        self.tables = tables
        self.data: Any = interaction.data or {}
        self.member_id = interaction.user.id
        self.channel_id = interaction.channel_id or 0
        here = interaction.channel
        # A thread plays its channel's campaign, unless it is bound to one of its own.
        is_in_a_thread = isinstance(here, discord.Thread) and self.channel_id not in tables
        self.table_id: int = getattr(here, "parent_id", 0) if is_in_a_thread else self.channel_id

    @property
    def channel(self) -> Channel:
        return self.tables[self.table_id]

    async def defer_and_answer(
        self, work: Callable[[], Awaitable[Answer]], *, thinking: bool
    ) -> None:
        """Acknowledge the interaction, do the work, and send any answer or refusal.

        With `thinking`, the member sees a placeholder meanwhile, which the answer replaces.
        """
        try:
            await self.discord.response.defer(ephemeral=True, thinking=thinking)
        except (discord.HTTPException, discord.InteractionResponded):
            # Either this is a second delivery, or Discord has told the member that the command
            # failed and they will retry. In both cases the work must not be done.
            return
        try:
            answer = await work()
        except Refusal as refusal:
            answer = messages.refused(refusal)
        except Exception:
            apology = "The bot ran into an unexpected error. Tell the bot's owner."
            await self._send(messages.say(apology), thinking=thinking)
            raise
        await self._send(answer, thinking=thinking)

    async def _send(self, answer: Answer, *, thinking: bool) -> None:
        parts = message_parts(answer) if isinstance(answer, Reply) else [{"view": answer}]
        # The member may have dismissed the placeholder.
        with suppress(discord.NotFound):
            if thinking and parts:
                await self.discord.edit_original_response(**parts.pop(0))
            elif thinking:
                # The channel has the result, so this leaves nothing for the member to dismiss.
                await self.discord.delete_original_response()
            for part in parts:
                await self.discord.followup.send(**part, ephemeral=True)

    # Work on the campaign

    async def run_in(self, worker: CampaignWorker, work: SeatedWork[T]) -> T:
        """Run work in a worker's thread. A member who has no seat is refused."""

        def with_seat(campaign: Campaign) -> T:
            return work(campaign, seat_of(campaign, self.table_id, self.member_id))

        return await worker.run(with_seat)

    async def make_entry(self, retry_id: str, parse: SeatedWork[Parsed]) -> Reply:
        """Run the command that `parse` returns, unless one with this retry id has already run."""

        def give(campaign: Campaign, seat: MemberSeat) -> Written:
            parse_for_seat = partial(parse, campaign, seat)
            return handlers.give(campaign, seat, retry_id, parse_for_seat)

        channel = self.channel
        written = await self.run_in(channel.writer, give)
        if not written.entry:
            return written.private
        await asyncio.wait([channel.subscription.start()], timeout=POSTING_SECONDS)
        is_in_sight = channel.posted_entry >= written.entry and self.table_id == self.channel_id
        return written.private if is_in_sight else written.whole

    async def do_line(self, line: str, retry_id: str) -> Reply:
        """Answer a typed line, which may ask for help, be a query, or make an entry."""
        if seating := lines.seating_in(line):
            return await self.reseat(*seating)

        def help_or_question(_: Campaign, seat: MemberSeat) -> list[str] | Question | None:
            return queries.help_in(seat, line) or queries.question_in_line(seat, line)

        # The writer's thread does only short work, so this does not wait behind a long replay.
        request = await self.run_in(self.channel.writer, help_or_question)
        if isinstance(request, Question):
            return await self.ask(request)
        if request:
            return Reply(request)
        return await self.make_entry(retry_id, lambda _, seat: lines.command_in(seat, line))

    async def ask(self, question: Question, *, shared: bool = False) -> Reply:
        """Answer a query. A refusal is private, even if the answer would have been `shared`."""
        shared = shared or question.query.public
        # What the whole channel sees is always the players' view.
        question = question._replace(players=True) if shared else question
        reader = self.channel.reader
        work = partial(queries.answer, question, self.table_id, self.member_id)
        if question.query.heavy:
            reply = await self.tables.workers.run(reader.location, work)
        else:
            reply = await reader.run(work)
        return await self._share(reply) if shared else reply

    async def _share(self, reply: Reply) -> Reply:
        here = self.discord.client.get_partial_messageable(self.channel_id)
        signed = reply._replace(lines=[f"-# Shared by <@{self.member_id}>", *reply.lines])
        try:
            for part in message_parts(signed):
                await here.send(**part)
        except discord.HTTPException as error:
            raise Refusal(
                f"I cannot post that here: {error.text}.", "Check my permissions."
            ) from None
        return Reply()

    async def reseat(self, member: int, name: str | None) -> Reply:
        channel = self.channel
        reply = await self.run_in(
            channel.writer, lambda _, seat: handlers.reseat(seat, member, name)
        )
        channel.subscription.start()
        return reply

    async def menu(self, page: str) -> discord.ui.LayoutView:
        drawn = await self.run_in(self.channel.writer, lambda _, seat: menu.menu(seat, page))
        return widgets.menu(drawn)


def message_parts(reply: Reply) -> list[dict[str, Any]]:
    """Return the arguments for each message of a reply: its embed, its text, and its buttons."""
    texts = list(islice(split_into_messages(reply.lines), MOST_MESSAGES + 1))
    if len(texts) > MOST_MESSAGES:
        texts[-1] = safe_text("The rest is too long for Discord.")
    parts: list[dict[str, Any]] = [{"content": text} for text in texts]
    if reply.embed:
        first = parts.pop(0) if parts else {}
        parts.insert(0, first | {"embed": reply.embed})
    if parts and (reply.buttons or reply.opens_menu or reply.texts):
        parts[-1]["view"] = widgets.under(reply)
    return parts
