"""Entries as bytes: `{hash, public, hidden}`, the same in a stored row and in an export."""

import os
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any, Literal, TypeVar, Union

import msgspec
from msgspec import Raw, Struct, defstruct
from msgspec.structs import force_setattr, replace

from ledger.core.commands import ENGINE, FORMAT
from ledger.core.entry import Entry, Part, Step
from ledger.core.refusals import Damaged, TooNew
from ledger.core.vocabulary import Command, Event

S = TypeVar("S", bound=Step)

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError, TypeError)


class Envelope(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    hash: str
    public: Raw
    hidden: tuple[Raw, ...]


class _Creation(Struct):
    format: int
    game: str = ""


class _First(Struct):
    command: _Creation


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


class Codec:
    """Decodes one game's entries. The set of tags is closed: a file can name no code to run."""

    def __init__(
        self, commands: Iterable[type[Command]], events: Iterable[type[Event]], revision: int
    ) -> None:
        self._revision = revision
        command: Any = Union[tuple(commands)]  # noqa: UP007
        event: Any = Union[tuple(events)]  # noqa: UP007
        step: list[Any] = [
            ("command", command),
            ("events", tuple[event, ...], ()),
            ("hidden", None, None),
        ]
        stored_step: Any = defstruct("Step", step, bases=(Step,))
        entry: list[Any] = [("revised", tuple[stored_step, ...], ()), ("hash", Literal[""], "")]
        part: list[Any] = [("command", command | None, None), ("events", tuple[event, ...], ())]
        self._entry = msgspec.json.Decoder(defstruct("Entry", step + entry, bases=(Entry,))).decode
        self._part = msgspec.json.Decoder(defstruct("Part", part, bases=(Part,))).decode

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
