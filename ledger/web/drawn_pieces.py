"""Keeps the pieces of a page from one drawing to the next, so that only changed ones are drawn."""

from collections.abc import Callable, Hashable
from typing import Any


class DrawnPieces:
    """Pieces of HTML, each with what it was drawn from. A piece that a drawing skips is dropped."""

    def __init__(self) -> None:
        self._earlier: dict[Hashable, tuple[object, str]] = {}
        self._current: dict[Hashable, tuple[object, str]] = {}

    def start_drawing(self) -> None:
        self._earlier = self._current
        self._current = {}

    def get(self, key: Hashable, sources: object, draw: Callable[..., str], *arguments: Any) -> str:
        """Return the piece `key`. Call `draw` with the arguments only if `sources` have changed.

        `sources` must hold everything that the piece depends on.
        """
        piece = self._current.get(key) or self._earlier.pop(key, None)
        if piece is None or piece[0] != sources:
            piece = (sources, draw(*arguments))
        self._current[key] = piece
        return piece[1]
