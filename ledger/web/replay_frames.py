"""The table after each entry, packed small for the slider. `replay_slider.js` unpacks it.

A card is drawn by the same macro as on the live page, and cut into its lines. Most entries change
a line or two, and to something that has been drawn before.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ledger.kit.game import Game
from ledger.mechanics.table import Table
from ledger.web import templating
from projections.countdowns import clocks


class Reel(NamedTuple):
    blocks: list[str]  # the keys of the table's blocks
    pieces: list[str]  # lines of HTML, numbered on from those of the page's earlier reels
    # For each entry, its edits: a block, where to start, how many lines go, and those that come.
    frames: list[list[list[int]]]


class Film:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._pieces: dict[str, int] = {}

    def reel(self, tables: Iterable[Table]) -> Reel:
        known, pieces = len(self._pieces), self._pieces
        shown: dict[str, tuple[tuple[Any, ...], list[int]]] = {}
        frames: list[list[list[int]]] = []
        previous = None
        for table in tables:
            frames.append([])
            if table is previous:
                continue
            previous = table
            for key, name, arguments in templating.blocks(self._game.panel(table), clocks(table)):
                drawn_from, old = shown.get(key, (None, []))
                if drawn_from != arguments:
                    lines = str(templating.macro(name, *arguments)).splitlines(keepends=True)
                    new = [pieces.setdefault(line, len(pieces)) for line in lines]
                    shown[key] = arguments, new
                    frames[-1].append([list(shown).index(key), *_edit(old, new)])
        return Reel(list(shown), list(pieces)[known:], frames)


def _edit(old: list[int], new: list[int]) -> list[int]:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    return [start, len(old) - start - end, *new[start : len(new) - end]]


def _shared(one: list[int], other: list[int]) -> int:
    apart = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(apart, min(len(one), len(other)))
