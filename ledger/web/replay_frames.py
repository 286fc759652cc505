"""Encodes the status display after each entry as edits, which `static/replay_slider.js` applies.

Each block of the table is drawn by the same macro as on the live page, and split into lines of
HTML. Most entries change only a line or two, and usually to a line that has been drawn before. So
each distinct line is sent once, and an edit refers to lines by their numbers.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ledger.kit.game import Game
from ledger.mechanics.table import Table
from ledger.web.table_blocks import TableBlock, table_blocks
from projections.countdowns import clocks

# The block's index, the position to start at, how many lines to remove, and then the numbers of the
# lines to insert. All but the first are the arguments of JavaScript's `splice`.
Edit = list[int]


class EncodedFrames(NamedTuple):
    """One chapter's frames. A frame is the list of edits that one entry makes."""

    blocks: list[str]  # the keys of the table's blocks
    lines: list[str]  # the new lines of HTML, which are numbered after those of earlier chapters
    frames: list[list[Edit]]


class FrameEncoder:
    """Encodes the chapters of one page, and remembers which lines the page already has."""

    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._line_numbers: dict[str, int] = {}

    def encode(self, tables: Iterable[Table]) -> EncodedFrames:
        first_new_line = len(self._line_numbers)
        # block key -> (the latest version of the block, the numbers of its lines)
        latest: dict[str, tuple[TableBlock, list[int]]] = {}
        frames = []
        previous_table = None
        for table in tables:
            frames.append([] if table is previous_table else self._frame(table, latest))
            previous_table = table
        return EncodedFrames(list(latest), list(self._line_numbers)[first_new_line:], frames)

    def _frame(self, table: Table, latest: dict[str, tuple[TableBlock, list[int]]]) -> list[Edit]:
        """Return an edit for each block that differs from `latest`, and update `latest`."""
        edits = []
        for block in table_blocks(self._game.panel(table), clocks(table)):
            old_block, old_lines = latest.get(block.key, (None, []))
            if block != old_block:
                new_lines = self._number_lines(str(block.render()))
                latest[block.key] = (block, new_lines)
                block_index = list(latest).index(block.key)
                edits.append([block_index, *_splice_arguments(old_lines, new_lines)])
        return edits

    def _number_lines(self, html: str) -> list[int]:
        """Return the number of each line. A line that is new gets the next free number."""
        return [
            self._line_numbers.setdefault(line, len(self._line_numbers))
            for line in html.splitlines(keepends=True)
        ]


def _splice_arguments(old: list[int], new: list[int]) -> list[int]:
    """Return the splice that turns `old` into `new`, keeping their common prefix and suffix."""
    start = _common_prefix_length(old, new)
    common_suffix_length = _common_prefix_length(old[start:][::-1], new[start:][::-1])
    removed_count = len(old) - start - common_suffix_length
    inserted = new[start : len(new) - common_suffix_length]
    return [start, removed_count, *inserted]


def _common_prefix_length(first: list[int], second: list[int]) -> int:
    shorter_length = min(len(first), len(second))
    for index in range(shorter_length):
        if first[index] != second[index]:
            return index
    return shorter_length
