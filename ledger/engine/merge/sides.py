"""One of two copies, indexed so that its entries can be found in the other.

An entry's *identity* is the hash that it had where it was first made. Carrying keeps that.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from ledger.core.commands import (
    Bookkeeping,
    Correction,
    Decline,
    Dispute,
    Merge,
    Request,
    Reveal,
    Ruling,
    Strike,
    Uphold,
)
from ledger.core.entry import Entry, Step
from ledger.engine.log.play_path import PlayPath, Undoings
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import EVERY
from ledger.engine.log.timeline import evolve
from ledger.mechanics.imported import ImportRoll


def last_shared(one: LogReader, other: LogReader, upto: int) -> int:
    """The last entry that two logs share, or 0. Each hash covers all that came before it."""

    def differs(number: int) -> bool:
        return one.journal.entry(number).hash != other.journal.entry(number).hash

    return bisect_left(range(1, upto + 1), True, key=differs)


class Side:
    def __init__(self, reader: LogReader, head: Entry, parted: int) -> None:
        self.reader, self.head, self.parted = reader, head, parted
        self._path = PlayPath(reader.journal, head)
        self._path.reach(0)
        self._at_parting = PlayPath(reader.journal, reader.journal.entry(parted))
        self._undoings = Undoings(reader.journal, head)
        self.identity = [""]  # by number
        self._numbers: dict[str, list[int]] = {}
        self._copies: set[int] = set()
        self._versions: dict[int, list[str]] = {}
        self._steps: list[int] = []
        self._played: tuple[int, Any] = 0, reader.game.empty
        self.corrected_by: dict[int, int] = {}
        self.left: set[str] = set()  # what its merges were told to leave behind
        self.imports: dict[int, ImportRoll] = {}  # the imported rolls that were not undone
        self.answers: dict[int, Entry] = {}  # by the number of the request
        self.drawn: dict[int, int] = {}  # how many draws it has used of each seal
        self.record: list[Entry] = []
        self.settled: dict[int, Entry] = {}  # by the number of the dispute
        self._open: dict[int, list[int]] = {}
        for entry in reader.journal.entries(1, head.n):
            self._take_in(entry)

    def _take_in(self, entry: Entry) -> None:
        command, number, carried = entry.full_command, entry.n, entry.carried
        identity = entry.identity
        self.identity.append(identity)
        self._numbers.setdefault(identity, []).append(number)
        if entry.draw:
            self.drawn[entry.position.seal] = entry.position.draw
        if entry.approves:
            self.answers[entry.approves] = entry
        if carried:
            self._copies.add(number)
        if not isinstance(command, Bookkeeping):
            self._steps.append(number)
            if carried and carried.version:
                self._versions[number] = [carried.version]
            if isinstance(command, ImportRoll) and self.on_path(number):
                self.imports[number] = command
        elif isinstance(command, Dispute | Uphold | Reveal | Request | Decline):
            self.record.append(entry)
            if isinstance(command, Decline):
                self.answers[command.entry or 0] = entry
            if isinstance(command, Dispute):
                self._open.setdefault(command.entry, []).append(number)
            elif isinstance(command, Uphold):
                self._settle(entry, command.entry)
        elif self.on_path(number):
            if isinstance(command, Merge):
                self.left.update(command.left)
            if isinstance(command, Ruling):
                self._settle(entry, command.entry, *command.drop)
            if isinstance(command, Correction) and entry.revised and type(command) is not Strike:
                aim, version = entry.revised[0].n, (carried and carried.version) or identity
                self._versions.setdefault(aim, []).append(version)
                self.corrected_by[aim] = number

    @property
    def steps(self) -> list[str]:
        """The identities of the steps of play."""
        return list(dict.fromkeys(self.identity[number] for number in self._steps))

    def _settle(self, by: Entry, *numbers: int) -> None:
        for number in numbers:
            self.settled |= dict.fromkeys(self._open.pop(number, ()), by)

    def call(self, number: int, identity: str) -> None:
        """Take an entry for the other copy's one of this identity."""
        self._numbers.setdefault(identity, []).append(number)
        self.identity[number] = identity

    def table_before(self, number: int) -> Any:
        """The state that a step was played on. Asking in rising order is quickest."""
        done, table = self._played
        if not done < number <= done + EVERY:
            done, table = number - 1, self.reader.timeline.table(self._path, number - 1)
        for _, step in self._path.steps(done + 1, number - 1):
            table = evolve(table, step.n, step.full_events)
        self._played = number - 1, table
        return table

    def steps_in_force(self) -> Iterator[Step]:
        return (step for _, step in self._path.steps(1, self.head.n))

    def entry(self, number: int) -> Entry:
        return self.reader.journal.entry(number)

    def on_path(self, number: int) -> bool:
        return self._path.latest(number) == number

    def struck_by(self, number: int) -> int:
        step, by = self._path.revised.get(number, (None, 0))
        return by if step is None and self.on_path(number) else 0

    def undone_by(self, number: int) -> int:
        travel = self._undoings.of(number)
        return travel.n if travel else 0

    def in_force(self, number: int) -> bool:
        return bool(number) and self.on_path(number) and not self.struck_by(number)

    def step(self, number: int) -> Step:
        """A step as it stands, with whatever is known of its hidden part."""
        entry = self.entry(number)
        return self.reader.disclosed(self._path.version(entry) or entry)

    def numbers(self, identity: str) -> list[int]:
        return self._numbers.get(identity, [])

    def number(self, identity: str) -> int:
        """Where an entry is in this copy, or 0. An undone merge brought nothing."""
        held = [n for n in self.numbers(identity) if self.on_path(n) or n not in self._copies]
        return max(held, key=lambda n: (self.in_force(n), self.on_path(n), n), default=0)

    def versions(self, number: int) -> list[str]:
        """The identities of a step and of the corrections aimed at it, oldest first."""
        return [self.identity[number], *self._versions.get(number, ())]

    def made(self, identity: str) -> bool:
        return any(number not in self._copies for number in self.numbers(identity))

    def took_back(self, identity: str, other: "Side") -> int:
        """The number of this entry if it was undone here while the other copy may still hold it."""
        numbers = self.numbers(identity)
        if any(map(self.on_path, numbers)):
            return 0
        since = max(other.numbers(identity), default=0) > self.parted

        def undone() -> Iterator[int]:
            for number in reversed(numbers):
                shared = number <= self.parted and self._at_parting.latest(number) == number
                if shared or (number not in self._copies and (number > self.parted or since)):
                    yield number

        return next(undone(), 0)
