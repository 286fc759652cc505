"""Changes a part of a stored command, as `correct 41 +2` and `correct 41 --vs 12` do.

An *amendment* is the words that describe such a change. A *listing* is one item in the library.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec import NODEFAULT, structs
from msgspec.structs import replace

from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import listed, shortened
from ledger.core.usage import Field, Given, fields_of
from ledger.core.vocabulary import Command, tag_of
from ledger.dice import notation
from ledger.dice.parser import is_roll
from ledger.dice.sources import parse_faces
from ledger.kit.catalogue import Catalogue, Verb
from ledger.kit.fields import is_notation, read
from ledger.kit.option_parsing import separate_options
from ledger.kit.secret_flag import require_no_stray_secret
from ledger.mechanics.names import abbreviation_matches, same_as
from ledger.mechanics.typed_values import whole

# These classify a positional word: something to add, the faces of dice, or a new amount.
SIGNED = re.compile(r"[+-]\s*(\d|d[\d%]).*", re.IGNORECASE)
FACES = re.compile(r"\d+(\s*,\s*\d+)+")
AMOUNT = re.compile(r"(\d|d[\d%])[\dd%khl+\s-]*", re.IGNORECASE)
# The names under which a command may keep the number that is added to its roll.
MODIFIER_FIELDS = ("mod", "bonus")

KnownNames = Callable[[str], Collection[str]]


class Amended(NamedTuple):
    command: Command
    dice: tuple[int, ...] | None


def amended(catalogue: Catalogue, old: Command, words: Sequence[str], known: KnownNames) -> Amended:
    """Return the command with the changes that these words describe, and any new faces.

    `known(kind)` returns the names of that kind that existed when the command was given.
    """
    verb = catalogue.verbs.get(tag_of(old))
    if verb is None:
        raise Refusal("that entry was not typed, so no part of it can be changed.", "Strike it.")
    editor = _CommandEditor(verb, old, known)
    try:
        editor.apply(words, catalogue)
    except BadUsage as error:
        raise BadUsage(error.cause, *(error.advice or [editor.advice()])) from None
    return Amended(editor.command, editor.dice)


def refilled(old: Command, new: Command, with_library: Callable[[Command], Command]) -> Command:
    """Update the numbers that came from the library, if an amendment names another listing.

    Otherwise the stored numbers stay, even if the library has changed since.
    """
    fields = fields_of(type(old))
    changed = {name for name in fields if getattr(old, name) != getattr(new, name)}
    kept = [name for name, field in fields.items() if field.required or name in changed]

    def stripped(command: Command) -> Command:
        return type(command)(**{name: getattr(command, name) for name in kept})

    def from_library(command: Command) -> Command:
        try:
            return with_library(stripped(command))
        except Refusal:
            return stripped(command)

    old_listing = from_library(old)
    new_listing = from_library(new)
    defaults = stripped(new)
    stale = {}
    for name, field in fields.items():
        if name in changed or getattr(old_listing, name) == getattr(new_listing, name):
            continue
        # A number that was given by hand outranks the library's.
        was_given_by_hand = field.ask and getattr(old, name) != getattr(old_listing, name)
        if not was_given_by_hand:
            stale[name] = getattr(defaults, name)
    return with_library(structs.replace(new, **stale)) if stale else new


class _CommandEditor:
    """Applies the words of an amendment to a command. `command` and `dice` hold the result."""

    def __init__(self, verb: Verb, old: Command, known: KnownNames) -> None:
        self.command = old
        self.dice: tuple[int, ...] | None = None
        self._verb = verb
        self._known = known
        self._fields = {name: field for name, field in fields_of(type(old)).items() if field.ask}
        self._placed = [
            place.field for place in verb.places if place.field and place.field.name in self._fields
        ]
        # In an amendment, a positional field can be given by flag too, as in --who.
        self._flags = {flag: field for field in self._fields.values() for flag in field.flags}

    def advice(self) -> str:
        flags = [field.flags[0] for field in self._fields.values()]
        if not flags:
            return "Give the whole command, in quotes."
        return f"Change {listed(flags, 'or')}; or give the whole command, in quotes."

    def apply(self, words: Sequence[str], catalogue: Catalogue) -> None:
        clearing_flags = self._clearing_flags()
        arguments = separate_options(words, clearing_flags | self._flags, catalogue.verbs.values())
        arguments.require_finished()
        given: Given = {}
        for flag, value in arguments.options:
            if flag in clearing_flags:
                self._clear(self._fields[clearing_flags[flag].name])
            else:
                given.setdefault(self._flags[flag].name, []).append(value)
        if "secret" not in given:
            require_no_stray_secret(arguments.positional)
            require_no_stray_secret(value for _, value in arguments.options)
        for name, field_words in given.items():
            self._give(self._fields[name], field_words)
        for word in arguments.positional:
            self._apply_positional(word.strip().replace("−", "-"))

    def _clearing_flags(self) -> dict[str, Field]:
        """Return negated flag -> field for each long flag. For example, `--no-vs` clears `--vs`."""
        clearing_flags = {}
        for flag, field in self._flags.items():
            negated = f"--no-{flag.removeprefix('--')}"
            if flag.startswith("--") and negated not in self._flags:
                clearing_flags[negated] = replace(field, hint=bool, type=bool, ask=None)
        return clearing_flags

    def _set(self, field: Field, value: object) -> None:
        self.command = structs.replace(self.command, **{field.name: value})

    def _clear(self, field: Field) -> None:
        """Put a field back to its default."""
        if field.required:
            raise BadUsage(f"{self._verb.name} cannot do without its {field.label}.")
        (info,) = (info for info in structs.fields(self.command) if info.name == field.name)
        factory = info.default_factory
        self._set(field, info.default if factory is NODEFAULT else factory())

    def _give(self, field: Field, words: Sequence[str]) -> None:
        """Set a field. If its option can be repeated, add to the old value instead."""
        old = getattr(self.command, field.name)
        new = read(field, words)
        if field.repeats and isinstance(old, dict):
            new = old | {same_as(key, old) or key: value for key, value in new.items()}
        elif field.repeats and old:
            new = old + new
        self._set(field, new)

    def _apply_positional(self, word: str) -> None:
        """Apply a word that has no flag: a number to add, faces, a new amount, or a name."""
        amount_field = self._amount_field()
        if SIGNED.fullmatch(word):
            self._add(word)
        elif self._verb.usage.rolls and FACES.fullmatch(word):
            self.dice = parse_faces(word)
        elif amount_field and (AMOUNT.fullmatch(word) or is_roll(word)):
            self._give(amount_field, [word])
        else:
            self._give(self._field_for_name(word), [word])

    def _field_for_name(self, word: str) -> Field:
        """Return the one positional field that could hold this name."""
        fields = [
            field for field in self._placed if abbreviation_matches(word, self._choices(field))
        ]
        if len(fields) > 1:
            labels = listed((field.label for field in fields), "or")
            raise BadUsage(f"{shortened(word)!r} could be its {labels}.")
        if not fields:
            raise BadUsage(
                f"{shortened(word)!r} is not a step of play, nor a part of `{self._verb.name}`."
            )
        return fields[0]

    def _choices(self, field: Field) -> Collection[str]:
        return self._known(field.named) if field.named else field.choices

    def _amount_field(self) -> Field | None:
        """Return the first positional field that holds a number or dice."""
        for field in self._placed:
            if field.kind == "number" or is_notation(field):
                return field
        return None

    def _modifier_field(self) -> Field | None:
        for name in MODIFIER_FIELDS:
            if name in self._fields and self._fields[name].kind == "number":
                return self._fields[name]
        return None

    def _add(self, word: str) -> None:
        """Add a signed number, or dice, to the command's modifier or else to its amount."""
        field = self._modifier_field() or self._amount_field()
        if field is None:
            raise BadUsage(f"`{self._verb.name}` has no one number to add {shortened(word)} to.")
        old = getattr(self.command, field.name) or 0
        if not is_notation(field):
            self._set(field, old + whole(word))
        elif notation.parse(word).terms:
            self._set(field, f"{old}{word}")
        else:
            self._set(field, _add_to_constant(str(old or ""), notation.parse(word).constant))


def _add_to_constant(expression: str, number: int) -> str:
    """Add a number to a dice expression's trailing constant: 2d6+3 plus 2 is 2d6+5."""
    dice = expression
    constant = number
    if last_number := re.search(r"(?:^\s*|([+-])\s*)(\d+)\s*$", expression):
        dice = expression[: last_number.start()].strip()
        constant += int("".join(last_number.groups("")))
    if not dice:
        return str(constant)
    return f"{dice}{constant:+}" if constant else dice
