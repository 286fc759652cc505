"""Keeps the live table's latest entries in words, and tells only the new ones after a write."""

from ledger.campaign import History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Entry
from ledger.core.refusals import Damaged
from projections.feed import FeedItem, feed_item

STORY_LENGTH = 40


def is_plain_play_since(history: History, seen: Entry | None) -> bool:
    """Return whether the log has at most grown since `seen`, by entries that act on no other."""
    if seen is None or not 0 <= history.newest.n - seen.n < STORY_LENGTH:
        return False
    if history.entry(seen.n) != seen:
        return False  # The campaign was replaced by another copy.
    return not any(
        isinstance(entry.command, Bookkeeping) or entry.approves or entry.repeats
        for entry in history.entries_back(seen.n + 1, history.newest.n, undone=True)
    )


class Story:
    """The latest entries as one view sees them, newest first."""

    def __init__(self) -> None:
        self.items: list[FeedItem] = []
        self.damage: Damaged | None = None  # why an entry is missing from `items`
        self._seen: Entry | None = None
        self._names: set[str] = set()

    def catch_up(self, history: History) -> None:
        newest = history.newest
        # An undone entry's names are withdrawn only while nothing on the table has them.
        names = history.table().new_words()
        first = max(1, newest.n - STORY_LENGTH + 1)
        kept: dict[int, FeedItem] = {}
        self.damage = None
        try:
            if names == self._names and is_plain_play_since(history, self._seen):
                kept = {item.told.entry: item for item in self.items}
        except Damaged as damage:
            self.damage = damage
        items = []
        for number in range(newest.n, first - 1, -1):
            try:
                items.append(kept.get(number) or feed_item(history, history.entry(number)))
            except Damaged as damage:
                self.damage = damage
        self.items, self._seen, self._names = items, newest, names
