"""Dice that are fixed before play and can be checked afterwards. See docs/format.md."""

import hmac
import struct
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count

from ledger.core.entry import Die
from ledger.dice.sources import Dice

DRAWS = 1024
NOTHING = bytes(32)
WORD = 2**32
_words = struct.Struct(">8I").unpack


class Seal:
    """A seed's draws, and the links that commit to them in order."""

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self._links = [NOTHING]  # from the last one back, as far as has been asked for

    def draw(self, index: int) -> bytes:
        return hmac.digest(self.seed, index.to_bytes(8), "sha256")

    def link(self, index: int) -> str:
        links = self._links
        for earlier in range(DRAWS - len(links), index - 1, -1):
            links.append(link_before(links[-1], sha256(self.draw(earlier)).digest()))
        return links[DRAWS - index].hex()


def link_before(link: bytes, draw_digest: bytes) -> bytes:
    return sha256(link + draw_digest).digest()


def cut(cuts: str, phrase: str) -> str:
    """The running hash of the players' cuts, after one more."""
    return sha256((bytes.fromhex(cuts) or NOTHING) + phrase.encode()).hexdigest()


def numbers(draw: bytes, cuts: str, salt: str) -> Iterator[int]:
    """The endless run of 32-bit numbers that one draw's faces are taken from."""
    start, end = draw + (bytes.fromhex(cuts) or NOTHING), salt.encode()
    for block in count():
        yield from _words(sha256(start + block.to_bytes(4) + end).digest())


def face(source: Iterator[int], sides: int) -> int:
    # Numbers past the last whole multiple are skipped, so every face is exactly as likely.
    limit = WORD - WORD % sides
    while (number := next(source)) >= limit:
        pass
    return number % sides + 1


class Sealed(Dice):
    """Rolls from the next draw, which is opened only if the rule wants a die."""

    def __init__(self, open_draw: Callable[[], Iterator[int]]) -> None:
        super().__init__()
        self._open_draw = open_draw
        self._source: Iterator[int] | None = None

    def _next(self, role: str, sides: int) -> Die:
        if self._source is None:
            self._source = self._open_draw()
        return Die(role, sides, face(self._source, sides), "sealed")
