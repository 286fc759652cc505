"""What the bot says in one go, as data that a worker thread or process can return."""

from collections.abc import Sequence
from typing import NamedTuple

from discord import Embed

from ledger.bot import embeds


class LineButton(NamedTuple):
    """A button that gives a typed line, with the rights of whoever presses it."""

    label: str
    line: str
    grave: bool = False


class Reply(NamedTuple):
    lines: Sequence[str] = ()  # in Markdown
    embed: Embed | None = None
    buttons: Sequence[LineButton] = ()
    opens_menu: bool = False  # it has a button for the member's menu
    # For a sheet: the id of its card, and id -> name for each text that can be picked to read.
    texts: tuple[str, dict[str, str]] | None = None

    def as_lines(self) -> list[str]:
        """Return all of its words, without an embed."""
        return [*(embeds.as_lines(self.embed) if self.embed else ()), *self.lines]


class Written(NamedTuple):
    """The answer to a command that made an entry."""

    private: Reply  # what the channel is not told, which is usually nothing
    entry: int = 0
    whole: Reply = Reply()  # for a member who will not see the channel's post
