"""Hides from the players any text that was public and has since been taken back.

The usual cause is a forgotten `--secret`. The text stays in the log, which cannot change, but the
players' screens show "[withdrawn]" in its place. The text in question is a step's note, and the
names and free text that its events report in `Event.new_words`.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger.core.commands import Bookkeeping, OnRecord, Ruling, Secret, Travel
from ledger.core.entry import Entry, Step
from ledger.core.vocabulary import Event
from ledger.engine.log.play_path import PlayPath, crossed
from ledger.engine.log.reader import LogReader
from ledger.engine.write.on_record import record
from ledger.mechanics.imported import ImportRoll

S = TypeVar("S", bound=Step)

WITHDRAWN = "[withdrawn]"


class Withdrawn:
    """Finds the text that has been taken back by the end of a path. The GM still sees all of it."""

    def __init__(self, reader: LogReader, path: PlayPath) -> None:
        self._reader = reader
        self._journal = reader.journal
        self._path = path

    def step(self, step: S) -> S:
        """Return any version of a step as this reader may see it."""
        if not self._journal.players:
            return step
        entry = self._journal.entry(step.n)
        secret_version = self._secret_version(entry)
        if secret_version and not isinstance(step.command, Secret):
            return replace(
                step, command=secret_version.command, dice=(), events=secret_version.events, note=""
            )

        is_note_withdrawn, words = self._withdrawn_from(entry, step)
        if step != self._version_in_force(entry) and not isinstance(entry.command, Bookkeeping):
            # A step that is no longer in force may mention names that other steps introduced.
            words |= self._withdrawn_names(entry)
            words |= self._withdrawn_names(self._journal.entry(entry.base or 1))
        if not (is_note_withdrawn or words):
            return step
        # The command that introduced a name may hold it in another form, as Rat for Rat1 and Rat2,
        # so all of that command's text is blanked.
        is_their_source = any(words.intersection(event.new_words()) for event in step.events)
        return replace(
            step,
            command=_blanked(step.command, None if is_their_source else words),
            events=tuple(_blanked_event(event, words) for event in step.events),
            note="" if is_note_withdrawn else step.note,
        )

    def table(self, at: Entry) -> Any:
        """Return the state after an entry as this reader may see it."""
        table = self._reader.table(at)
        names = self._withdrawn_names(at) if self._journal.players else ()
        return table.only(lambda name: name not in names) if names else table

    def by(self, turn: Entry) -> list[int]:
        """Return the entries whose public text this travel or correction took back."""
        journal = self._journal
        if isinstance(turn.command, Travel):
            passed = crossed(journal, journal.entry(turn.n - 1), journal.entry(turn.base))
            numbers = [entry.n for entry, is_taken_back in passed if is_taken_back][::-1]
        else:
            numbers = [*turn.struck, *(step.n for step in turn.revised)]
        return [number for number in numbers if self._has_withdrawn_text(journal.entry(number))]

    def words(self, last: int) -> dict[int, list[str]]:
        """Map entry number -> the withdrawn text in that entry, for the entries up to `last`."""
        by_entry = {
            entry.n: self._withdrawn_text(entry) for entry in self._entries_with_withdrawn(last)
        }
        # A ruling's revised steps hold text too, and a ruling can itself be undone or corrected.
        seen = {word for words in by_entry.values() for word in words}
        for entry in record(self._reader, self._journal.entry(last)):
            if isinstance(entry.command, Ruling):
                words = [word for step in entry.revised for word in self._withdrawn_text(step)]
                new_words = [word for word in dict.fromkeys(words) if word not in seen]
                if new_words:
                    by_entry.setdefault(entry.n, []).extend(new_words)
                    seen.update(new_words)
        return dict(sorted(by_entry.items()))

    def _withdrawn_text(self, step: Step) -> list[str]:
        is_note_withdrawn, words = self._withdrawn_from(self._journal.entry(step.n), step)
        return [*sorted(words), step.note] if is_note_withdrawn else sorted(words)

    def _entries_with_withdrawn(self, last: int) -> Iterator[Entry]:
        """Yield the entries up to `last` whose own public text has been taken back."""
        # Only undone, struck or corrected entries can have withdrawn text. The undone entries are
        # in the gaps between the path's spans, and after the last span.
        gap_start = 1
        for span_start, span_end in (*self._path.spans(1, last), (last + 1, last)):
            undone = self._journal.entries(gap_start, span_start - 1)
            yield from filter(self._has_withdrawn_text, undone)
            gap_start = span_end + 1
        for number in self._path.revised:
            if number <= last and self._path.latest(number) == number:
                entry = self._journal.entry(number)
                if self._has_withdrawn_text(entry):
                    yield entry

    def _version_in_force(self, entry: Entry) -> Step | None:
        if self._path.has_read_turns_after(entry.n):
            return self._path.version(entry)
        # For one entry that is far back, the index is quicker than reading every turn since.
        return self._reader.version(entry.n, self._path.at)

    def _has_withdrawn_text(self, entry: Entry) -> bool:
        is_note_withdrawn, words = self._withdrawn_from(entry, entry)
        return is_note_withdrawn or bool(words) or self._secret_version(entry) is not None

    def _secret_version(self, entry: Entry) -> Step | None:
        """Return an imported roll's version in force, if a later import has marked it secret."""
        if not isinstance(entry.command, ImportRoll):
            return None
        current = self._version_in_force(entry)
        return current if current and isinstance(current.command, Secret) else None

    def _withdrawn_from(self, entry: Entry, step: Step) -> tuple[bool, set[str]]:
        """Return whether the note in one version of an entry is withdrawn, and which words are."""
        words = {word for event in step.events for word in event.new_words()}
        if not (words or step.note) or isinstance(entry.command, OnRecord | Travel):
            return False, set()
        current = self._version_in_force(entry)
        if current and not isinstance(current.command, Secret):
            words.clear()
        still_has_note = bool(current and current.note)
        return bool(step.note) and not still_has_note, words - self._current_names

    @cached_property
    def _current_names(self) -> set[str]:
        return _public_names(self._reader.table(self._path.at))

    def _withdrawn_names(self, at: Entry) -> set[str]:
        """Return the names in the state after an entry that undos or corrections have removed."""
        names = _public_names(self._reader.table(at)) - self._current_names
        if not names:
            return names
        # If the corrected history also has a name at this entry, then later play removed the name,
        # and it was not withdrawn.
        return names - _public_names(self._reader.timeline.table(self._path, at.n))


def _public_names(table: Any) -> set[str]:
    secret = {name for name, countdown in table.countdowns.items() if countdown.secret}
    names: set[str] = table.new_words()
    return names - secret


def _blanked_event(event: Event, words: set[str]) -> Event:
    """Withdraw words from an event, but not from a field that holds one of the game's own keys.

    A countdown may be called "armor". Where that word names a track, it gives nothing away, and the
    event could not be told without it.
    """
    for name, value in asdict(event).items():
        blanked = _blanked(value, words)
        if blanked != value:
            changed = replace(event, **{name: blanked})
            with suppress(LookupError):
                changed.tell()
                event = changed
    return event


def _blanked(value: Any, words: set[str] | None) -> Any:
    """Return a value with these words withdrawn wherever they occur. None withdraws all text."""
    if isinstance(value, str):
        return WITHDRAWN if value and (words is None or value in words) else value
    if isinstance(value, tuple):
        return tuple(_blanked(item, words) for item in value)
    if isinstance(value, Struct):
        fields = {name: _blanked(field, words) for name, field in asdict(value).items()}
        return replace(value, **fields)
    return value
