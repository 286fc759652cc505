"""Encodes and decodes entries. A stored row and a line of an export are the same envelope.

An *envelope* holds an entry's public JSON, its hash, and its *hidden parts*, which only the GM may
see. A *tag* is the stored name of a command's or an event's class.
"""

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

# The errors that decoding can raise on bad bytes.
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError, TypeError)
# How many entries `_Decoder` decodes tag by tag. A command replays fewer than this from a snapshot.
TAG_BY_TAG = 256


class Envelope(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An entry's public JSON, the hash of those bytes, and the JSON of each hidden part."""

    hash: str
    public: Raw
    hidden: tuple[Raw, ...]


class _Creation(Struct):
    format: int
    game: str = ""


class _FirstEntry(Struct):
    command: _Creation


class _Tagged(Struct, rename={"command": "do", "event": "is"}):
    command: str = ""
    event: str = ""


encode = msgspec.json.Encoder().encode
_decode_envelope = msgspec.json.Decoder(Envelope).decode


def digest(data: bytes | Raw) -> str:
    return sha256(data).hexdigest()


def unwrap(number: int, line: bytes) -> Envelope:
    """Decode the envelope of entry `number`, and check its hash."""
    try:
        envelope = _decode_envelope(line)
    except UNREADABLE as error:
        raise Damaged(number, f"cannot be read ({error})") from None
    if sha256(envelope.public).hexdigest() != envelope.hash:
        raise Damaged(number, "does not match its hash: it was altered")
    return envelope


def for_players(envelope: Envelope) -> Envelope:
    """Drop the hidden parts. Everything that players are shown is made from this result."""
    return Envelope(envelope.hash, envelope.public, ())


def game_of(first: bytes) -> str:
    """Return the name of the game in entry 1, or raise `TooNew` if its format is unknown."""
    try:
        creation = msgspec.json.decode(unwrap(1, first).public, type=_FirstEntry).command
    except UNREADABLE:
        raise Damaged(1, "is missing: the log does not start with a campaign's creation") from None
    if creation.format != FORMAT:
        raise TooNew(1, f"format {creation.format}")
    return creation.game


def wrap(entry: Entry) -> tuple[Entry, bytes]:
    """Hash a new entry and its hidden parts. Return it with those hashes, and its envelope."""
    parts: list[Raw] = []
    public = entry
    if entry.hidden or entry.revised:
        entry = _with_hashed_part(entry, parts)
        revised = tuple(_with_hashed_part(step, parts) for step in entry.revised)
        entry = replace(entry, revised=revised)
        public = replace(
            entry,
            hidden=None,
            revised=tuple(replace(step, hidden=None) for step in revised),
            id="" if entry.hidden and entry.hidden.id else entry.id,
        )
    data = encode(public)
    entry = replace(entry, hash=digest(data))
    return entry, encode(Envelope(entry.hash, Raw(data), tuple(parts)))


def _with_hashed_part(step: S, parts: list[Raw]) -> S:
    """Return a step with the hash of its hidden part, and append that part's JSON to `parts`."""
    hidden = step.hidden
    if hidden is None:
        return step

    def store(part: Part) -> tuple[Part, str]:
        # The salt stops anyone from finding a secret by hashing guesses.
        part = replace(part, salt=os.urandom(16).hex())
        parts.append(Raw(encode(part)))
        return part, digest(parts[-1])

    separate_parts = []
    if hidden.note:
        separate_parts.append(store(Part(step.n, note=hidden.note)))
    if hidden.id:
        separate_parts.append(store(Part(step.n, id=hidden.id)))
    apart = tuple(part_hash for _, part_hash in separate_parts)
    part, part_hash = store(replace(hidden, note="", id="", apart=apart))
    return replace(step, part=part_hash, hidden=replace(part, note=hidden.note, id=hidden.id))


class _Decoder:
    """Decodes entries or hidden parts. `shape(command_type, event_type)` builds their type.

    Decoding by the union of a game's commands and of its events is quickest. But msgspec first has
    to prepare every member of those unions, which would be a twentieth of a command's time. So the
    first entries are decoded tag by tag, which prepares only the tags that occur. The unions decode
    the later entries, and any entry that fails, so that error messages are the same.
    """

    def __init__(self, shape: Callable[[Any, Any], Any], commands: Tags, events: Tags) -> None:
        self._shape = shape
        self._commands = commands
        self._events = events
        self._left_by_tag = TAG_BY_TAG
        self.decode: Callable[[bytes | Raw], Any] = self._decode_early

    def _decode_early(self, data: bytes | Raw) -> Any:
        if self._left_by_tag > 0:
            self._left_by_tag -= 1
            with suppress(KeyError, *UNREADABLE):
                return self._by_tag(data)
        else:
            self.decode = self._by_union
        return self._by_union(data)

    @cached_property
    def _by_union(self) -> Callable[[bytes | Raw], Any]:
        any_command = Union[tuple(self._commands.values())]  # type: ignore[valid-type]  # noqa: UP007
        any_event = Union[tuple(self._events.values())]  # type: ignore[valid-type]  # noqa: UP007
        return msgspec.json.Decoder(self._shape(any_command, any_event)).decode

    @cached_property
    def _raw_shape(self) -> Any:
        return self._shape(Raw, Raw)

    def _by_tag(self, data: bytes | Raw) -> Any:
        decode = msgspec.json.decode
        result = decode(data, type=self._raw_shape)
        for step in (result, *getattr(result, "revised", ())):
            if step.command is not None:
                tag = decode(step.command, type=_Tagged).command
                force_setattr(step, "command", decode(step.command, type=self._commands[tag]))
            events = []
            for raw_event in step.events:
                tag = decode(raw_event, type=_Tagged).event
                events.append(decode(raw_event, type=self._events[tag]))
            force_setattr(step, "events", tuple(events))
        return result


def _entry_shape(command: Any, event: Any) -> Any:
    """Return a subclass of `Entry` for its public bytes, which hold no hash and no hidden part."""
    step: list[Any] = [
        ("command", command),
        ("events", tuple[event, ...], ()),
        ("hidden", None, None),
    ]
    stored_step: Any = defstruct("Step", step, bases=(Step,))
    entry: list[Any] = [("revised", tuple[stored_step, ...], ()), ("hash", Literal[""], "")]
    return defstruct("Entry", step + entry, bases=(Entry,))


def _part_shape(command: Any, event: Any) -> Any:
    # Raw cannot be in a union, but it can hold a null by itself.
    optional = command if command is Raw else command | None
    part: list[Any] = [("command", optional, None), ("events", tuple[event, ...], ())]
    return defstruct("Part", part, bases=(Part,))


class Codec:
    """Decodes one game's entries. The set of tags is fixed, so a file can name no code to run."""

    def __init__(
        self, commands: Iterable[type[Command]], events: Iterable[type[Event]], revision: int
    ) -> None:
        self._revision = revision
        commands_by_tag = {tag_of(command): command for command in commands}
        events_by_tag = {tag_of(event): event for event in events}
        self._entries = _Decoder(_entry_shape, commands_by_tag, events_by_tag)
        self._parts = _Decoder(_part_shape, commands_by_tag, events_by_tag)

    def entry(self, number: int, envelope: Envelope) -> Entry:
        """Decode entry `number`, with whichever hidden parts its envelope has."""
        try:
            entry: Entry = self._entries.decode(envelope.public)
        except UNREADABLE as error:
            raise _decode_refusal(number, "cannot be read", error) from None
        if entry.rules > self._revision or entry.engine > ENGINE:
            raise TooNew(number, "a later revision of the rules")
        if entry.n != number:
            raise Damaged(number, f"is missing: #{entry.n} stands in its place")
        # Nothing else refers to `entry` yet, so it is safe to mutate, which saves a copy.
        force_setattr(entry, "hash", envelope.hash)
        if envelope.hidden:
            self._attach_hidden_parts(entry, envelope.hidden)
        return entry

    def _attach_hidden_parts(self, entry: Entry, raw_parts: Iterable[Raw]) -> None:
        parts = {digest(raw): raw for raw in raw_parts}
        unclaimed = set(parts)
        for step in (entry, *entry.revised):
            hidden = self.hidden(entry.n, step.part, parts)
            force_setattr(step, "hidden", hidden)
            if hidden:
                unclaimed -= {step.part, *hidden.apart}
        if unclaimed:
            raise Damaged(entry.n, "has a hidden part that does not match its hash")
        if entry.hidden and entry.hidden.id:
            force_setattr(entry, "id", entry.hidden.id)

    def hidden(self, number: int, part_hash: str, parts: Mapping[str, bytes | Raw]) -> Part | None:
        """Decode the hidden part with this hash, adding its note and id if `parts` has them too."""
        if part_hash not in parts:
            return None
        part = self.part(number, parts[part_hash])
        for separate_hash in part.apart:
            if separate_hash in parts:
                separate = self.part(number, parts[separate_hash])
                part = replace(part, note=separate.note or part.note, id=separate.id or part.id)
        return part

    def part(self, number: int, data: bytes | Raw) -> Part:
        """Decode one hidden part of entry `number`."""
        try:
            part: Part = self._parts.decode(data)
        except UNREADABLE as error:
            raise _decode_refusal(number, "has a hidden part that cannot be read", error) from None
        return part


def _decode_refusal(number: int, fault: str, error: Exception) -> Damaged | TooNew:
    """Return the refusal for bytes that match their hash but cannot be decoded.

    Valid JSON that does not fit the schema is not damage: a later release must have written it.
    """
    if isinstance(error, msgspec.ValidationError):
        return TooNew(number, f"a tag, field or value that is not known here ({error})")
    return Damaged(number, f"{fault} ({error})")
