"""Keeps the live table's latest entries in words, and tells only the new ones after a write."""

from msgspec.structs import replace

from ledger.campaign import History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Entry
from ledger.core.refusals import Damaged
from projections.feed import FeedItem, feed_item

STORY_LENGTH = 40
# A run of secrets is one line, so the story may have to read more entries than it has lines.
MOST_ENTRIES_READ = 200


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
    """The latest entries as one view sees them, newest first. A run of secrets is one item."""

    def __init__(self) -> None:
        self.items: list[FeedItem] = []
        self.damage: Damaged | None = None  # why an entry is missing from `items`
        self._told: dict[int, FeedItem] = {}  # by entry, before any run is folded
        self._seen: Entry | None = None
        self._names: set[str] = set()

    def catch_up(self, history: History) -> None:
        newest = history.newest
        # An undone entry's names are withdrawn only while nothing on the table has them.
        names = history.table().new_words()
        first = max(1, newest.n - MOST_ENTRIES_READ + 1)
        kept: dict[int, FeedItem] = {}
        self.damage = None
        try:
            if names == self._names and is_plain_play_since(history, self._seen):
                kept = self._told
        except Damaged as damage:
            self.damage = damage
        self._told = {}
        runs: list[list[FeedItem]] = []
        for number in range(newest.n, first - 1, -1):
            try:
                item = kept.get(number) or feed_item(history, history.entry(number))
            except Damaged as damage:
                self.damage = damage
                continue
            self._told[number] = item
            if runs and _are_alike_secrets(runs[-1][-1], item):
                runs[-1].append(item)
            else:
                runs.append([item])
            if len(runs) == STORY_LENGTH:
                break
        self.items, self._seen, self._names = list(map(_folded, runs)), newest, names


def _are_alike_secrets(newer: FeedItem, older: FeedItem) -> bool:
    """Return whether two secrets differ only in their numbers, so that a dispute keeps its line."""
    renumbered = replace(older, told=replace(older.told, entry=newer.told.entry))
    return older.told.is_bare_secret and renumbered == newer


def _folded(run: list[FeedItem]) -> FeedItem:
    if len(run) == 1:
        return run[0]
    return replace(run[0], effects=(*run[0].effects, f"{len(run)} in a row"))
