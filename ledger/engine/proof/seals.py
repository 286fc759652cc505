"""Which sealed draw comes next, how the writer opens it, and how anyone checks it."""

import os
from collections.abc import Iterator
from hashlib import sha256

from msgspec.structs import replace

from ledger.core.commands import Create, Cut, Reseal, Secret
from ledger.core.entry import Entry, Position
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Command
from ledger.dice import sealed
from ledger.dice.sealed import DRAWS, Seal
from ledger.engine.log.reader import LogReader
from ledger.engine.proof.custody import Custody
from ledger.engine.write.submission import DrawTaken, NextDraw

# Seeds have a stream of their own, which only a backup copies.
SEEDS = "seeds"
SEED_BYTES = 32


def next_draw(reader: LogReader, position: Position) -> NextDraw | None:
    if position.draw < DRAWS:
        return NextDraw(position.seal, position.draw, position.link, position.cuts)
    if position.spare:
        return NextDraw(position.spare, 0, reader.journal.entry(position.spare).seal, position.cuts)
    return None


def position_after(
    old: Position, number: int, command: Command, published: str, used: NextDraw | None
) -> Position:
    """`used` is the draw that this entry made, with the link that follows it."""
    if used:
        kept = old.spare if used.seal == old.seal else 0
        spare = number if published and used.seal != number else kept
        return Position(used.seal, used.draw + 1, used.link, spare, old.cuts)
    if type(command) in (Create, Reseal):
        return Position(number, 0, published, 0, old.cuts)
    if type(command) is Cut:
        return replace(old, cuts=sealed.cut(old.cuts, command.phrase))
    return old


class Seals:
    """The writer's seeds."""

    def __init__(self, reader: LogReader, custody: Custody) -> None:
        self._reader, self._custody = reader, custody
        self._open: Seal | None = None
        # The first entry of work that will be thrown away, which may not see the real draws.
        self.rehearsal = 0

    def usable(self, position: Position) -> tuple[NextDraw, Seal] | None:
        """The next draw and its seal, unless this copy has to seal afresh."""
        draw = next_draw(self._reader, position)
        if draw is None or draw.seal < max(self.rehearsal, self._custody.standing.first_own_seal):
            return None
        if not self._opens(draw):
            seeds = self._reader.streams.read(SEEDS, after=draw.seal - 1, upto=draw.seal)
            self._open = Seal(seeds[0][1]) if seeds else None
        return (draw, self._open) if self._open and self._opens(draw) else None

    def _opens(self, draw: NextDraw) -> bool:
        return self._open is not None and self._open.link(draw.draw) == draw.link


class Drawing:
    """What one new entry takes from the seals, and what it adds to them."""

    def __init__(self, seals: Seals, previous: Entry, salt: str, named: NextDraw | None) -> None:
        self._seals, self._previous, self._salt, self._named = seals, previous, salt, named
        self.used: NextDraw | None = None
        self.value = b""
        self.published: Seal | None = None

    def publish(self) -> Seal:
        self.published = Seal(os.urandom(SEED_BYTES))
        return self.published

    def open(self) -> Iterator[int]:
        position = self._previous.position
        found = self._seals.usable(position)
        if self._named and (found is None or found[0] != self._named):
            raise DrawTaken(
                "someone rolled or cut first, so the draw that you named is gone.", "Roll again."
            )
        if found is None:
            found = NextDraw(self._previous.n + 1, 0, ""), self.publish()
        elif found[0].draw >= DRAWS // 2 and not position.spare:
            self.publish()
        (number, index, _, _), seal = found
        self.used = NextDraw(number, index, seal.link(index + 1))
        self.value = seal.draw(index)
        return sealed.numbers(self.value, position.cuts, self._salt)


def check_draw(reader: LogReader, old: Position, entry: Entry) -> None:
    """Check an entry's sealed dice against the link that was published before it."""
    try:
        used = _opened(reader, old, entry)
        expected = position_after(old, entry.n, entry.command, entry.seal, used)
    except ValueError:
        raise Damaged(entry.n, "has a proof of its dice that cannot be read") from None
    if entry.position != expected:
        raise Damaged(entry.n, "misstates where the sealed dice stand")
    if entry.seal and entry.n not in (expected.seal, expected.spare):
        raise Damaged(entry.n, "publishes a seal out of turn")
    if expected.spare == entry.n and old.spare:
        raise Damaged(entry.n, "replaces a seal without saying so")


def _opened(reader: LogReader, old: Position, entry: Entry) -> NextDraw | None:
    rolled = entry.full_dice
    dice = rolled and [die for die in rolled if die.origin == "sealed"]
    if entry.draw is None:
        if dice:
            raise Damaged(entry.n, "has sealed dice with no draw behind them")
        return None
    secret = type(entry.command) is Secret
    value = bytes.fromhex(entry.hidden.draw if secret and entry.hidden else entry.draw.value)
    digest = sha256(value).digest()
    if secret and entry.hidden is None and not dice:
        digest = bytes.fromhex(entry.draw.digest)
    elif not dice or len(value) != len(digest) or (secret and entry.draw.digest != digest.hex()):
        raise Damaged(entry.n, "uses a sealed draw without showing it")
    draw = (
        NextDraw(entry.n, 0, entry.seal)
        if entry.position.seal == entry.n
        else next_draw(reader, old)
    )
    link = bytes.fromhex(entry.position.link)
    if (
        draw is None
        or len(link) != len(digest)
        or sealed.link_before(link, digest).hex() != draw.link
    ):
        raise Damaged(entry.n, "has a draw that is not the one that was sealed")
    source = sealed.numbers(value, old.cuts, entry.draw.salt)
    for die in dice:
        if die.face != sealed.face(source, die.sides):
            raise Damaged(entry.n, "has a sealed die whose face is not the one that was sealed")
    return NextDraw(draw.seal, draw.draw, entry.position.link)
