"""Changes one thing in a stored command, as `correct 41 +2` and `correct 41 --vs 12` do."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import NODEFAULT, structs

from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import listed, shortened
from ledger.core.usage import Field, fields_of
from ledger.core.vocabulary import Command, tag_of
from ledger.dice import notation
from ledger.dice.sources import parse_faces
from ledger.kit.catalogue import Catalogue, Verb
from ledger.kit.lines import require_no_stray_secret, sort
from ledger.mechanics import values
from ledger.mechanics.names import meanings, same_as

NO = "--no-"
SIGNED = re.compile(r"[+-]\s*(\d|d[\d%]).*", re.IGNORECASE)
FACES = re.compile(r"\d+(\s*,\s*\d+)+")
AMOUNT = re.compile(r"(\d|d[\d%])[\dd%khl+\s-]*", re.IGNORECASE)


class Amended(NamedTuple):
    command: Command
    dice: tuple[int, ...] | None


def amended(
    catalogue: Catalogue,
    old: Command,
    words: Sequence[str],
    known: Callable[[str], Collection[str]],
) -> Amended:
    """`known` gives the names of a kind, as they were when the command was given."""
    verb = catalogue.verbs.get(tag_of(old))
    if verb is None:
        raise Refusal("that entry was not typed, so no part of it can be changed.", "Strike it.")
    draft = _Draft(verb, old, known)
    try:
        draft.change(words, catalogue)
    except BadUsage as error:
        raise BadUsage(error.cause, *(error.advice or draft.advice())) from None
    return Amended(draft.command, draft.dice)


def refilled(old: Command, new: Command, fill: Callable[[Command], Command]) -> Command:
    """Stored numbers stay, unless the change names something else in the library."""
    fields = fields_of(type(old))
    changed = {name for name in fields if getattr(old, name) != getattr(new, name)}

    def bare(command: Command) -> Command:
        kept = (name for name, field in fields.items() if field.required or name in changed)
        return type(command)(**{name: getattr(command, name) for name in kept})

    def looked_up(command: Command) -> Command:
        with suppress(Refusal):
            return fill(bare(command))
        return bare(command)

    was, now, blank = looked_up(old), looked_up(new), bare(new)
    stale = {
        name: getattr(blank, name)
        for name, field in fields.items()
        if name not in changed and getattr(was, name) != getattr(now, name)
        # A number that was given by hand outranks the library's.
        if not field.ask or getattr(old, name) == getattr(was, name)
    }
    return fill(structs.replace(new, **stale)) if stale else new


class _Draft:
    def __init__(self, verb: Verb, old: Command, known: Callable[[str], Collection[str]]) -> None:
        self.command = old
        self.dice: tuple[int, ...] | None = None
        self._verb, self._known = verb, known
        self._fields = {name: f for name, f in fields_of(type(old)).items() if f.ask}
        self._placed = [p.field for p in verb.places if p.field and p.field.name in self._fields]
        # Here a field that has a place in the syntax is an option too, as in --who.
        self._flags = {flag: field for field in self._fields.values() for flag in field.flags}

    def advice(self) -> tuple[str, ...]:
        names = [field.flags[0] for field in self._fields.values()]
        parts = f"Change {listed(names, 'or')}; " if names else ""
        return (f"{parts}{'or g' if parts else 'G'}ive the whole command, in quotes.",)

    def change(self, words: Sequence[str], catalogue: Catalogue) -> None:
        undoing = {
            NO + flag[2:]: field._replace(hint=bool, type=bool, ask=None)
            for flag, field in self._flags.items()
            if flag[:2] == "--" and NO + flag[2:] not in self._flags
        }
        loose, options, waiting = sort(words, undoing | self._flags, catalogue)
        if waiting:
            raise BadUsage(f"{waiting} needs a value.")
        given: dict[str, list[str]] = {}
        for flag, value in options:
            if flag in undoing:
                self._clear(self._fields[undoing[flag].name])
            else:
                given.setdefault(self._flags[flag].name, []).append(value)
        if "secret" not in given:
            require_no_stray_secret([*loose, *(value for _, value in options)])
        for name, typed in given.items():
            self._give(self._fields[name], typed)
        for word in loose:
            self._take(word.strip().replace("−", "-"))

    def _set(self, field: Field, value: object) -> None:
        self.command = structs.replace(self.command, **{field.name: value})

    def _clear(self, field: Field) -> None:
        if field.required:
            raise BadUsage(f"{self._verb.name} cannot do without its {field.label}.")
        (info,) = (each for each in structs.fields(self.command) if each.name == field.name)
        factory: Any = info.default_factory
        self._set(field, factory() if info.default is NODEFAULT else info.default)

    def _give(self, field: Field, words: Sequence[str]) -> None:
        """An option that can be repeated adds to what is there. Any other takes its place."""
        old, new = getattr(self.command, field.name), values.read(field, words)
        if field.repeats and isinstance(old, dict):
            new = old | {same_as(key, old) or key: value for key, value in new.items()}
        elif field.repeats and old:
            new = old + new
        self._set(field, new)

    def _take(self, word: str) -> None:
        """A bare word is a change by so much, faces, an amount, or a name."""
        if SIGNED.fullmatch(word):
            return self._add(word)
        if self._verb.usage.rolls and FACES.fullmatch(word):
            self.dice = parse_faces(word)
            return None
        if (AMOUNT.fullmatch(word) or notation.is_roll(word)) and (amount := self._amount()):
            return self._give(amount, [word])
        fitting = [field for field in self._placed if meanings(word, self._choices(field))]
        if len(fitting) != 1:
            why = f"could be its {listed((each.label for each in fitting), 'or')}"
            why = why if fitting else f"is not a step of play, nor a part of `{self._verb.name}`"
            raise BadUsage(f"{shortened(word)!r} {why}.")
        return self._give(fitting[0], [word])

    def _choices(self, field: Field) -> Collection[str]:
        return self._known(field.named) if field.named else field.choices

    def _amount(self) -> Field | None:
        """The number or the dice that the syntax has a place for."""
        found = (each for each in self._placed if each.kind == "number" or _is_notation(each))
        return next(found, None)

    def _add(self, word: str) -> None:
        numbers = (self._fields.get(name) for name in ("mod", "bonus"))
        field = next((each for each in numbers if each and each.kind == "number"), self._amount())
        if field is None:
            raise BadUsage(f"`{self._verb.name}` has no one number to add {shortened(word)} to.")
        old = getattr(self.command, field.name) or 0
        if not _is_notation(field):
            self._set(field, old + values.whole(word))
        elif notation.parse(word).terms:
            self._set(field, f"{old}{word}")
        else:
            dice, constant = _parted(str(old or ""))
            constant += notation.parse(word).constant
            self._set(field, dice + f"{constant:+}" * bool(constant) if dice else str(constant))


def _is_notation(field: Field) -> bool:
    return field.kind == "text" and _holds(field.hint, notation.Notation.__metadata__[0])  # type: ignore[attr-defined]


def _holds(hint: Any, mark: object) -> bool:
    marks = getattr(hint, "__metadata__", ())
    inner = getattr(hint, "__args__", ())
    return any(each is mark for each in marks) or any(_holds(each, mark) for each in inner)


def _parted(text: str) -> tuple[str, int]:
    """Dice and the number at their end, as 2d6 and 3."""
    found = re.search(r"(?:^\s*|([+-])\s*)(\d+)\s*$", text)
    return (text[: found.start()].strip(), int((found[1] or "") + found[2])) if found else (text, 0)
