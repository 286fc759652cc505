"""Words that were public, and were then taken back: most often, a forgotten `--secret`.

They stay in the log, which cannot change. But no screen of the players' shows them unasked.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger.core.commands import Bookkeeping, OnRecord, Ruling, Secret, Travel
from ledger.core.entry import Entry, Step
from ledger.engine.log.play_path import PlayPath, crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.write.on_record import record
from ledger.mechanics.imported import ImportRoll

S = TypeVar("S", bound=Step)

WITHDRAWN = "[withdrawn]"


class Withdrawn:
    """What has been taken back as of one entry. The GM is shown everything as it was."""

    def __init__(self, reader: LogReader, path: PlayPath) -> None:
        self._reader, self._path = reader, path

    def step(self, step: S) -> S:
        """Any version of a step, as it may be shown here."""
        if not self._reader.journal.players:
            return step
        entry = self._reader.journal.entry(step.n)
        if (now := self._made_secret(entry)) and not isinstance(step.command, Secret):
            return replace(step, command=now.command, dice=(), events=now.events, note="")
        note, words = self._lost(entry, step)
        if step != self._version(entry) and not isinstance(entry.command, Bookkeeping):
            around = (entry, self._reader.journal.entry(entry.base or 1))
            words |= {name for each in around for name in self._names(each)}
        if not (note or words):
            return step
        # A command may hold a name in another form, as Rat for Rat1 and Rat2.
        coined = any(words.intersection(event.new_words()) for event in step.events)
        return replace(
            step,
            command=_blanked(step.command, None if coined else words),
            events=_blanked(step.events, words),
            note="" if note else step.note,
        )

    def table(self, at: Entry) -> Any:
        """The state after an entry, as it may be shown here."""
        table = self._reader.table(at)
        names = self._names(at) if self._reader.journal.players else ()
        return table.only(lambda name: name not in names) if names else table

    def by(self, turn: Entry) -> list[int]:
        """The entries whose public words this travel or correction took back."""
        journal = self._reader.journal
        if isinstance(turn.command, Travel):
            ends = journal.entry(turn.n - 1), journal.entry(turn.base)
            left = [entry.n for entry, leaving in crossed(journal, *ends) if leaving][::-1]
        else:
            left = [*turn.struck, *(step.n for step in turn.revised)]
        return [number for number in left if self._is_withdrawn(journal.entry(number))]

    def words(self, last: int) -> dict[int, list[str]]:
        """The words that have been taken back, by the entry up to `last` that holds them."""
        journal = self._reader.journal
        held = {n: self._lost_words(journal.entry(n)) for n in self._entries(last)}
        # A correction holds words too, and can itself be undone or corrected.
        listed = {word for words in held.values() for word in words}
        for ruling in record(self._reader, journal.entry(last)):
            if isinstance(ruling.command, Ruling):
                lost = [word for step in ruling.revised for word in self._lost_words(step)]
                if new := [word for word in dict.fromkeys(lost) if word not in listed]:
                    held.setdefault(ruling.n, []).extend(new)
                    listed.update(new)
        return dict(sorted(held.items()))

    def _lost_words(self, step: Step) -> list[str]:
        lost_note, words = self._lost(self._reader.journal.entry(step.n), step)
        return [*sorted(words), step.note] if lost_note else sorted(words)

    def _entries(self, last: int) -> Iterator[int]:
        """Every entry up to one whose own public words have been taken back."""
        journal, start = self._reader.journal, 1
        for first, stop in (*self._path.spans(1, last), (last + 1, last)):
            yield from (e.n for e in journal.entries(start, first - 1) if self._is_withdrawn(e))
            start = stop + 1
        revised = (
            journal.entry(n) for n in self._path.revised if self._path.latest(n) == n <= last
        )
        yield from (entry.n for entry in revised if self._is_withdrawn(entry))

    def _version(self, entry: Entry) -> Step | None:
        """One entry far back is not worth a walk over every turn since."""
        if self._path.has_reached(entry.n):
            return self._path.version(entry)
        return self._reader.version(entry.n, self._path.at)

    def _is_withdrawn(self, entry: Entry) -> bool:
        note, words = self._lost(entry, entry)
        return note or bool(words) or self._made_secret(entry) is not None

    def _made_secret(self, entry: Entry) -> Step | None:
        """An imported roll as it stands, if its row has been marked secret since."""
        now = self._version(entry) if isinstance(entry.command, ImportRoll) else None
        return now if now and isinstance(now.command, Secret) else None

    def _lost(self, entry: Entry, step: Step) -> tuple[bool, set[str]]:
        """Whether a version's note is withdrawn, and which of the words that it coined are."""
        words = {word for event in step.events for word in event.new_words()}
        if not (words or step.note) or isinstance(entry.command, OnRecord | Travel):
            return False, set()
        now = self._version(entry)
        if now and not isinstance(now.command, Secret):
            words.clear()
        return bool(step.note and not (now and now.note)), words - self._standing

    @cached_property
    def _standing(self) -> set[str]:
        return _public(self._reader.table(self._path.at))

    def _names(self, at: Entry) -> set[str]:
        """The names on the table after an entry that are not there in the story as it stands."""
        names = _public(self._reader.table(at)) - self._standing
        return names and names - _public(self._reader.timeline.table(self._path, at.n))


def _public(table: Any) -> set[str]:
    secret = {name for name, countdown in table.countdowns.items() if countdown.secret}
    names: set[str] = table.new_words()
    return names - secret


def _blanked(value: Any, words: set[str] | None) -> Any:
    """A value with these words withdrawn wherever they stand, or with all of its words."""
    if isinstance(value, str):
        return WITHDRAWN if value and (words is None or value in words) else value
    if isinstance(value, tuple):
        return tuple(_blanked(each, words) for each in value)
    if isinstance(value, Struct):
        return replace(value, **{key: _blanked(each, words) for key, each in asdict(value).items()})
    return value
