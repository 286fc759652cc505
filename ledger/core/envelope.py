"""Entries as bytes: `{hash, public, hidden}`, the same in a stored row and in an export."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal, TypeVar, Union

import msgspec
from msgspec import Raw, Struct, defstruct
from msgspec.structs import force_setattr, replace

from ledger.core.commands import ENGINE, FORMAT
from ledger.core.entry import Entry, Part, Step
from ledger.core.refusals import Damaged, TooNew
from ledger.core.vocabulary import Command, Event, tag_of

S = TypeVar("S", bound=Step)
Tags = Mapping[str, type[Command] | type[Event]]

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError, TypeError)
# More entries than a command reads on its way from a snapshot.
TAG_BY_TAG = 256


class Envelope(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    hash: str
    public: Raw
    hidden: tuple[Raw, ...]


class _Creation(Struct):
    format: int
    game: str = ""


class _First(Struct):
    command: _Creation


class _Tagged(Struct, rename={"command": "do", "event": "is"}):
    command: str = ""
    event: str = ""


encode = msgspec.json.Encoder().encode
_decode_envelope = msgspec.json.Decoder(Envelope).decode


def digest(data: bytes | Raw) -> str:
    return sha256(data).hexdigest()


def unwrap(number: int, line: bytes) -> Envelope:
    """The envelope of an entry, with its hash checked."""
    try:
        envelope = _decode_envelope(line)
    except UNREADABLE as error:
        raise Damaged(number, f"cannot be read ({error})") from None
    if digest(envelope.public) != envelope.hash:
        raise Damaged(number, "does not match its hash: it was altered")
    return envelope


def for_players(envelope: Envelope) -> Envelope:
    """The players' view. All that leaves for players is made from what this returns."""
    return Envelope(envelope.hash, envelope.public, ())


def game_of(first: bytes) -> str:
    """The game that entry 1 names, unless its format is too new to read."""
    try:
        creation = msgspec.json.decode(unwrap(1, first).public, type=_First).command
    except UNREADABLE:
        raise Damaged(1, "is missing: the log does not start with a campaign's creation") from None
    if creation.format != FORMAT:
        raise TooNew(1, f"format {creation.format}")
    return creation.game


def wrap(entry: Entry) -> tuple[Entry, bytes]:
    """Salt and hash a new entry's hidden parts, then hash the entry."""
    parts: list[Raw] = []

    def salted(part: Part) -> tuple[Part, str]:
        part = replace(part, salt=os.urandom(16).hex())
        parts.append(Raw(encode(part)))
        return part, digest(parts[-1])

    def conceal(step: S) -> S:
        if (whole := step.hidden) is None:
            return step
        words = Part(step.n, note=whole.note), Part(step.n, id=whole.id)
        apart = tuple(salted(each)[1] for each in words if each.note or each.id)
        part, hashed = salted(replace(whole, note="", id="", apart=apart))
        return replace(step, part=hashed, hidden=replace(part, note=whole.note, id=whole.id))

    public = entry = conceal(entry)
    if entry.revised:
        entry = replace(entry, revised=tuple(map(conceal, entry.revised)))
    if parts:
        bare = tuple(replace(step, hidden=None) for step in entry.revised)
        secret_id = entry.hidden and entry.hidden.id
        public = replace(entry, hidden=None, revised=bare, id="" if secret_id else entry.id)
    data = encode(public)
    entry = replace(entry, hash=digest(data))
    return entry, encode(Envelope(entry.hash, Raw(data), tuple(parts)))


class _Decoder:
    """Decodes entries, or hidden parts, given a `shape` for any type of command and of event.

    msgspec prepares every member of a union at once, which would be a twentieth of a command's
    time. So the first few are decoded tag by tag, which is slower for each but prepares only the
    tags that occur. The union decodes the rest, and has the last word on any fault.
    """

    def __init__(self, shape: Callable[[Any, Any], Any], commands: Tags, events: Tags) -> None:
        self._shape, self._commands, self._events = shape, commands, events
        self._left = TAG_BY_TAG

    @cached_property
    def _by_union(self) -> Callable[[bytes | Raw], Any]:
        unions = (Union[tuple(each.values())] for each in (self._commands, self._events))  # noqa: UP007
        return msgspec.json.Decoder(self._shape(*unions)).decode

    @cached_property
    def _unopened(self) -> Any:
        return self._shape(Raw, Raw)

    def _by_tag(self, data: bytes | Raw) -> Any:
        decode = msgspec.json.decode
        found = decode(data, type=self._unopened)
        for step in (found, *getattr(found, "revised", ())):
            if (raw := step.command) is not None:
                kind = self._commands[decode(raw, type=_Tagged).command]
                force_setattr(step, "command", decode(raw, type=kind))
            kinds = ((raw, self._events[decode(raw, type=_Tagged).event]) for raw in step.events)
            force_setattr(step, "events", tuple(decode(raw, type=kind) for raw, kind in kinds))
        return found

    def decode(self, data: bytes | Raw) -> Any:
        if self._left > 0:
            self._left -= 1
            with suppress(KeyError, *UNREADABLE):
                return self._by_tag(data)
        return self._by_union(data)


def _entry_shape(command: Any, event: Any) -> Any:
    step: list[Any] = [
        ("command", command),
        ("events", tuple[event, ...], ()),
        ("hidden", None, None),
    ]
    stored_step: Any = defstruct("Step", step, bases=(Step,))
    entry: list[Any] = [("revised", tuple[stored_step, ...], ()), ("hash", Literal[""], "")]
    return defstruct("Entry", step + entry, bases=(Entry,))


def _part_shape(command: Any, event: Any) -> Any:
    # Raw cannot be in a union, and holds a null as it holds anything else.
    optional = command if command is Raw else command | None
    part: list[Any] = [("command", optional, None), ("events", tuple[event, ...], ())]
    return defstruct("Part", part, bases=(Part,))


class Codec:
    """Decodes one game's entries. The set of tags is closed: a file can name no code to run."""

    def __init__(
        self, commands: Iterable[type[Command]], events: Iterable[type[Event]], revision: int
    ) -> None:
        self._revision = revision
        tags = {tag_of(each): each for each in commands}, {tag_of(each): each for each in events}
        self._entry = _Decoder(_entry_shape, *tags).decode
        self._part = _Decoder(_part_shape, *tags).decode

    def entry(self, number: int, envelope: Envelope) -> Entry:
        try:
            entry: Any = self._entry(envelope.public)
        except UNREADABLE as error:
            raise _unreadable(number, "cannot be read", error) from None
        if entry.rules > self._revision or entry.engine > ENGINE:
            raise TooNew(number, "a later revision of the rules")
        if entry.n != number:
            raise Damaged(number, f"is missing: #{entry.n} stands in its place")
        # The struct is still private to this call. Completing it in place saves a replay a copy of
        # every entry.
        force_setattr(entry, "hash", envelope.hash)
        if envelope.hidden:
            parts = {digest(raw): raw for raw in envelope.hidden}
            for step in (entry, *entry.revised):
                force_setattr(step, "hidden", self.hidden(number, step.part, parts))
            held = (step for step in (entry, *entry.revised) if step.hidden)
            if parts.keys() - {each for step in held for each in (step.part, *step.hidden.apart)}:
                raise Damaged(number, "has a hidden part that does not match its hash")
            if entry.hidden and entry.hidden.id:
                force_setattr(entry, "id", entry.hidden.id)
        return entry  # type: ignore[no-any-return]

    def hidden(self, number: int, hashed: str, parts: Mapping[str, bytes | Raw]) -> Part | None:
        """The part with this hash, and what was kept apart from it, as far as they are at hand."""
        if hashed not in parts:
            return None
        part = self.part(number, parts[hashed])
        for words in (self.part(number, parts[each]) for each in part.apart if each in parts):
            part = replace(part, note=words.note or part.note, id=words.id or part.id)
        return part

    def part(self, number: int, data: bytes | Raw) -> Part:
        try:
            part: Any = self._part(data)
        except UNREADABLE as error:
            raise _unreadable(number, "has a hidden part that cannot be read", error) from None
        return part  # type: ignore[no-any-return]


def _unreadable(number: int, fault: str, error: Exception) -> Damaged | TooNew:
    """These bytes match their hash, so sound JSON of another shape was written that way."""
    if isinstance(error, msgspec.ValidationError):
        return TooNew(number, f"a tag, field or value that is not known here ({error})")
    return Damaged(number, f"{fault} ({error})")
