"""Chooses the next sealed draw for a new entry, and checks the draw of a stored entry.

A *draw* is the random value behind one roll. A secret seed yields 1,024 draws, which are committed
to by a hash chain. Each hash in the chain is a *link* (no relation to the live page's links):
link[i] = SHA256(link[i + 1] + SHA256(draw[i])). An entry publishes link[0] as the *seal*. Each roll
then discloses its draw and the next link, so anyone can check them against the link before.

The *spare* is the next seal, published once half of the current seal is used. A *cut* is a player's
phrase, which is mixed into all later rolls. Each entry stores a `Position`: the seal in use, the
next draw's index and link, the spare and the hash of the cuts. In a `Position` or a `NextDraw`,
`seal` and `spare` are the numbers of the entries that published them.

"Sealed dice" in docs/format.md has the exact definitions.
"""

import os
from collections.abc import Iterator
from hashlib import sha256

from msgspec.structs import replace

from ledger.core.commands import Create, Cut, Reseal, Secret
from ledger.core.entry import Draw, Entry, Position
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Command
from ledger.dice import sealed
from ledger.dice.sealed import DRAWS, Seal
from ledger.engine.log.reader import LogReader
from ledger.engine.proof.copy_detection import CopyDetector
from ledger.engine.write.submission import DrawTaken, NextDraw

# The name under which the store keeps seeds, apart from the entries. A backup copies the seeds, and
# an export does not.
SEEDS = "seeds"
WAYPOINTS = "waypoints"
SEED_BYTES = 32
HASH_BYTES = 32


def next_draw(reader: LogReader, position: Position) -> NextDraw | None:
    """Return the draw that follows a position, or None if the seal is used up and has no spare."""
    if position.draw < DRAWS:
        return NextDraw(position.seal, position.draw, position.link, position.cuts)
    if position.spare:
        return NextDraw(position.spare, 0, reader.journal.entry(position.spare).seal, position.cuts)
    return None


def position_after(
    old: Position, number: int, command: Command, published: str, used: NextDraw | None
) -> Position:
    """Return where the sealed dice stand after entry `number`.

    `published` is the seal that the entry publishes, or "". `used` is the draw that the entry used,
    if any. Note that `used.link` is the link after that draw, not the link that it had to match.
    """
    if used:
        if published and used.seal != number:
            spare = number
        elif used.seal == old.seal:
            spare = old.spare
        else:
            spare = 0
        return Position(used.seal, used.draw + 1, used.link, spare, old.cuts)
    if type(command) in (Create, Reseal):
        return Position(number, 0, published, 0, old.cuts)
    if type(command) is Cut:
        return replace(old, cuts=sealed.cut(old.cuts, command.phrase))
    return old


class Seals:
    """Loads the seed behind the next draw, if this copy of the campaign may use it."""

    def __init__(self, reader: LogReader, copy_detector: CopyDetector) -> None:
        self._reader = reader
        self._copy_detector = copy_detector
        self._cached_seal: Seal | None = None
        # During a dry run, the number of its first entry. A dry run must not see the real draws,
        # so it may use only seals from that entry on.
        self.dry_run_start = 0

    def usable(self, position: Position) -> tuple[NextDraw, Seal] | None:
        """Return the next draw and its seal, or None if this copy must publish a new seal."""
        draw = next_draw(self._reader, position)
        if draw is None or draw.seal < max(
            self.dry_run_start, self._copy_detector.status.first_own_seal
        ):
            return None
        seal = self._cached_seal
        if seal is None or not seal.leads_to(draw.draw, draw.link):
            seal = self._cached_seal = self._stored_seal(draw)
        return (draw, seal) if seal else None

    def _stored_seal(self, draw: NextDraw) -> Seal | None:
        """Return the seal of a draw, if this copy has the seed that leads to the draw's link."""

        def row_of(stream: str) -> bytes:
            rows = self._reader.streams.read(stream, after=draw.seal - 1, upto=draw.seal)
            return rows[0][1] if rows else b""

        seed = row_of(SEEDS)
        # Waypoints are only a cache, so damaged ones must not cost the campaign its seal.
        seals = (Seal(seed, row_of(WAYPOINTS)), Seal(seed)) if seed else ()
        return next((seal for seal in seals if seal.leads_to(draw.draw, draw.link)), None)


class Drawing:
    """The sealed draw that one new entry uses, and the seal that it publishes, if any."""

    def __init__(self, seals: Seals, previous: Entry, salt: str, expected: NextDraw | None) -> None:
        """`expected` is the draw that the roller's own device was told would be next."""
        self._seals = seals
        self._previous = previous
        self._salt = salt
        self._expected = expected
        self.used: NextDraw | None = None
        self.value = b""
        self.published: Seal | None = None

    def publish(self) -> Seal:
        """Make a new seal for this entry to publish."""
        self.published = Seal(os.urandom(SEED_BYTES))
        return self.published

    def open(self) -> Iterator[int]:
        """Use up the next draw, and return the random numbers from which the faces are taken."""
        position = self._previous.position
        usable = self._seals.usable(position)
        if self._expected and (usable is None or usable[0] != self._expected):
            raise DrawTaken(
                "someone rolled or cut the dice just before you, so nothing was rolled for you.",
                "Roll again.",
            )
        if usable is None:
            draw = NextDraw(self._previous.n + 1, 0, "")
            seal = self.publish()
        else:
            draw, seal = usable
            if draw.draw >= DRAWS // 2 and not position.spare:
                self.publish()  # Publish the spare now, long before it is needed.
        self.used = NextDraw(draw.seal, draw.draw, seal.link(draw.draw + 1))
        self.value = seal.draw(draw.draw)
        return sealed.numbers(self.value, position.cuts, self._salt)


def check_draw(reader: LogReader, old: Position, entry: Entry) -> None:
    """Check an entry's sealed dice against the link that was published before the entry."""
    try:
        used = _check_sealed_dice(reader, old, entry)
        expected = position_after(old, entry.n, entry.command, entry.seal, used)
    except ValueError:
        raise Damaged(entry.n, "has a proof of its dice that cannot be read") from None
    if entry.position != expected:
        raise Damaged(entry.n, "misstates where the sealed dice stand")
    if entry.seal and entry.n not in (expected.seal, expected.spare):
        raise Damaged(entry.n, "publishes a seal out of turn")
    if expected.spare == entry.n and old.spare:
        raise Damaged(entry.n, "replaces a seal without saying so")


def _check_sealed_dice(reader: LogReader, old: Position, entry: Entry) -> NextDraw | None:
    """Check the draw and the faces. Return the draw used, with `link` set to the next link."""
    if entry.draw is None:
        for die in entry.full_dice:
            if die.origin == "sealed":
                raise Damaged(entry.n, "has sealed dice with no draw behind them")
        return None
    sealed_dice = [die for die in entry.full_dice if die.origin == "sealed"]
    value, digest = _value_and_digest(entry, entry.draw, has_sealed_dice=bool(sealed_dice))

    if entry.position.seal == entry.n:
        draw: NextDraw | None = NextDraw(entry.n, 0, entry.seal)
    else:
        draw = next_draw(reader, old)
    next_link = bytes.fromhex(entry.position.link)
    if (
        draw is None
        or len(next_link) != len(digest)
        or sealed.link_before(next_link, digest).hex() != draw.link
    ):
        raise Damaged(entry.n, "has a draw that is not the one that was sealed")

    numbers = sealed.numbers(value, old.cuts, entry.draw.salt)
    for die in sealed_dice:
        if die.face != sealed.face(numbers, die.sides):
            raise Damaged(entry.n, "has a sealed die whose face is not the one that was sealed")
    return NextDraw(draw.seal, draw.draw, entry.position.link)


def _value_and_digest(entry: Entry, draw: Draw, *, has_sealed_dice: bool) -> tuple[bytes, bytes]:
    """Return a draw's value and its digest. Players know only the digest of a secret roll."""
    is_secret = type(entry.command) is Secret
    value = bytes.fromhex(entry.hidden.draw if is_secret and entry.hidden else draw.value)
    if is_secret and entry.hidden is None and not has_sealed_dice:
        return value, bytes.fromhex(draw.digest)
    digest = sha256(value).digest()
    if (
        not has_sealed_dice
        or len(value) != HASH_BYTES
        or (is_secret and draw.digest != digest.hex())
    ):
        raise Damaged(entry.n, "uses a sealed draw without showing it")
    return value, digest
