"""Sealed dice: rolls that are fixed by a secret seed before play, and can be checked afterwards.

A seed gives a series of *draws*, which are random values. An entry takes all of its dice from one
draw. A hash chain commits to the draws in advance: each hash in the chain is a *link*, and the
first link is published as the *seal*. A *cut* is a player's phrase that is mixed into later draws.
docs/format.md specifies the algorithm.
"""

import hmac
import struct
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count

from ledger.core.entry import Die
from ledger.dice.sources import Dice

# The number of draws that one seed gives.
DRAWS = 1024
WAYPOINTS = range(32, DRAWS, 32)
HASH_BYTES = 32
ZERO_HASH = bytes(HASH_BYTES)
UINT32_VALUES = 2**32
_split_into_uint32s = struct.Struct(">8I").unpack


class Seal:
    """The draws of one seed, and the chain of hashes that commits to them."""

    def __init__(self, seed: bytes, waypoints: bytes = b"") -> None:
        """`waypoints` is what `Seal.waypoints` gave. It only saves hashing the whole chain."""
        self.seed = seed
        # A link is computed from the nearest later one that is known.
        self._links = {DRAWS: ZERO_HASH}
        for index, start in zip(WAYPOINTS, range(0, len(waypoints), HASH_BYTES), strict=False):
            self._links[index] = waypoints[start : start + HASH_BYTES]

    def waypoints(self) -> bytes:
        """Return a few evenly spaced links, from which any other is quick to compute."""
        return b"".join(bytes.fromhex(self.link(index)) for index in WAYPOINTS)

    def draw(self, index: int) -> bytes:
        return hmac.digest(self.seed, index.to_bytes(8), "sha256")

    def link(self, index: int) -> str:
        """Return the hash, in hex, that commits to the draw at `index` and to every later draw."""
        links = self._links
        known = next(later for later in range(index, DRAWS + 1) if later in links)
        for missing in range(known - 1, index - 1, -1):
            links[missing] = link_before(links[missing + 1], sha256(self.draw(missing)).digest())
        return links[index].hex()

    def leads_to(self, index: int, link: str) -> bool:
        """Return whether this seed's draw at `index` is the one that a link commits to."""
        next_link = bytes.fromhex(self.link(index + 1))
        return link_before(next_link, sha256(self.draw(index)).digest()).hex() == link


def link_before(link: bytes, draw_digest: bytes) -> bytes:
    """Return a draw's link in the chain, given the next link and the hash of the draw."""
    return sha256(link + draw_digest).digest()


def cut(cuts: str, phrase: str) -> str:
    """Add a player's phrase to `cuts`, the running hash of all the phrases that cut the dice."""
    return sha256((bytes.fromhex(cuts) or ZERO_HASH) + phrase.encode()).hexdigest()


def numbers(draw: bytes, cuts: str, salt: str) -> Iterator[int]:
    """Yield the endless series of 32-bit numbers from which a draw's faces are taken."""
    prefix = draw + (bytes.fromhex(cuts) or ZERO_HASH)
    suffix = salt.encode()
    for block in count():
        yield from _split_into_uint32s(sha256(prefix + block.to_bytes(4) + suffix).digest())


def face(source: Iterator[int], sides: int) -> int:
    """Take the face of one die from a series of 32-bit numbers."""
    # Numbers beyond the last whole multiple of `sides` are skipped, so that no face is favoured.
    limit = UINT32_VALUES - UINT32_VALUES % sides
    number = next(source)
    while number >= limit:
        number = next(source)
    return number % sides + 1


class Sealed(Dice):
    """Rolls dice from the next draw. The draw is used up only if the rule asks for a die."""

    def __init__(self, open_draw: Callable[[], Iterator[int]]) -> None:
        super().__init__()
        self._open_draw = open_draw
        self._numbers: Iterator[int] | None = None

    def _next(self, role: str, sides: int) -> Die:
        if self._numbers is None:
            self._numbers = self._open_draw()
        return Die(role, sides, face(self._numbers, sides), "sealed")
