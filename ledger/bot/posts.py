"""Packs entries into the channel's messages, and sends each in a form that Discord will take."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import discord

from ledger.bot import embeds
from ledger.bot.markup import LONGEST_MESSAGE, safe_text, split_into_messages, utf16_length
from ledger.bot.reply import Reply
from ledger.core.envelope import digest
from ledger.core.operator_log import warn

# Discord's status for a message that it will never take, as when a filter blocks its words.
BAD_REQUEST = 400
NONCE_DIGITS = 24


class Post(NamedTuple):
    """One message, which has either text or embeds."""

    entries: dict[int, Reply]  # those that it completes, by number
    text: str = ""
    embeds: tuple[discord.Embed, ...] = ()


def posts_for(entries: dict[int, Reply]) -> list[Post]:
    """Return the messages for some entries. Short entries share one, and a long entry has many."""
    posts: list[Post] = []
    for number, reply in entries.items():
        *first_parts, last = _posts_of(number, reply)
        if posts and not first_parts and (joined := _joined(posts[-1], last)):
            posts[-1] = joined
        else:
            posts += [*first_parts, last]
    return posts


def _posts_of(number: int, reply: Reply) -> Iterator[Post]:
    if reply.embed:
        yield Post({number: reply}, embeds=(reply.embed,))
        return
    *first_parts, last = split_into_messages(reply.lines)
    yield from (Post({}, part) for part in first_parts)
    yield Post({number: Reply([last])}, last)


def _joined(first: Post, second: Post) -> Post | None:
    entries = first.entries | second.entries
    text = f"{first.text}\n{second.text}"
    both = (*first.embeds, *second.embeds)
    if not both and utf16_length(text) <= LONGEST_MESSAGE:
        return Post(entries, text)
    if first.embeds and second.embeds and embeds.fit(list(both)):
        return Post(entries, embeds=both)
    return None


async def send(channel: discord.PartialMessageable, post: Post, index: int) -> None:
    """Send the `index`th post of a batch. One that Discord refuses does not hold up the next."""
    try:
        await _send_in_any_form(channel, post, index)
    except discord.HTTPException as error:
        if error.status != BAD_REQUEST:
            raise
        if len(post.entries) > 1:
            for number, reply in post.entries.items():
                await send(channel, next(_posts_of(number, reply)), index)
            return
        what = next((f"#{number}" for number in post.entries), "a part of the next entry")
        warn(f"Discord refused the message for {what}: {error}")
        await channel.send(safe_text(f"Discord would not take {what}. /log shows it."))


async def _send_in_any_form(channel: discord.PartialMessageable, post: Post, index: int) -> None:
    lines = [line for embed in post.embeds for line in embeds.as_lines(embed)] or [post.text]
    if post.embeds:
        try:
            await channel.send(embeds=post.embeds, nonce=_nonce(channel, index, lines))
            return
        except discord.Forbidden:
            pass  # The bot may lack only the permission Embed Links, so try plain text.
    for text in split_into_messages(lines):
        await channel.send(text, nonce=_nonce(channel, index, [text]), suppress_embeds=True)


def _nonce(channel: discord.PartialMessageable, index: int, lines: Iterable[str]) -> str:
    """If the bot stops between sending and saving, this makes Discord drop the repeat."""
    return digest(" ".join((str(channel.id), str(index), *lines)).encode())[:NONCE_DIGITS]
