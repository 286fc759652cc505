"""Describes what to do next, as data. A terminal prints it; the page and the bot make buttons."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.core.field_words import write
from ledger.core.text import listed, quoted
from ledger.core.usage import COMMAND, OTHER_TARGETS, Field, fields_of, places_of


class Suggest:
    """A suggested command, with some of its fields filled in and an optional reason.

    A field that the user still has to give is `...`, or a list of the choices for it. `dice` and
    `note` may be given too, as text, although they are not fields of the command.
    """

    def __init__(self, command: Any, why: str = "", /, **fields: Any) -> None:
        self.command = command
        self.why = why
        self.fields = fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Suggest) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Suggest({' '.join(self.words())})"

    @property
    def given(self) -> dict[str, Any]:
        """Return the fields that have a value, without those that are left to the user."""
        return {
            name: value
            for name, value in self.fields.items()
            if value is not ... and not isinstance(value, list)
        }

    def unexplained(self) -> "Suggest":
        """Return the same suggestion without its reason."""
        return Suggest(self.command, **self.fields)

    def words(self) -> list[str]:
        """Return the command as it is typed, with each word quoted for a shell."""
        if not self.fields:
            # Evaluating the command's fields would add a millisecond to an answer.
            syntax = self.command.usage.syntax.split()
            return [word.strip(".") for word in syntax if not word.startswith("[")]
        remaining = _with_targets_joined(self.fields)
        words: list[str] = []
        for place in places_of(self.command):
            typed = []
            if place.shape == COMMAND:
                # A nested command is already a quoted line, so it is not quoted again.
                line = remaining.pop(place.field.name if place.field else "instead", None)
                typed = [line] if isinstance(line, str) else []
            elif place.field and place.field.name in remaining:
                typed = _shell_words(place.field, remaining.pop(place.field.name))
            if typed or place.optional:
                words += typed
            else:
                words.append(place.shape)
        fields = fields_of(self.command)
        for name, value in remaining.items():
            if name in fields:
                words += _as_option(fields[name], value)
            else:
                words += [f"--{name}", quoted(value)]
        return words


class Adjust:
    """Advice to change the options of the command that was just refused."""

    verb = ""

    def __init__(self, command: object, *names: str, why: str = "", **values: Any) -> None:
        fields = fields_of(command if isinstance(command, type) else type(command))
        self.fields = [fields[name] for name in (*names, *values)]
        self.values = values
        self.why = why

    def sentence(self, *, typed: bool) -> str:
        """Return the advice. It names fields by flag if `typed`, and otherwise as a form does."""
        names = [self.option(field) if typed else _in_a_form(field) for field in self.fields]
        reason = f" {self.why}" if self.why else ""
        return f"{self.verb if typed else self.verb_in_a_form()} {listed(names, 'or')}{reason}."

    def verb_in_a_form(self) -> str:
        return self.verb

    def option(self, field: Field) -> str:
        return field.flags[0]


class Omit(Adjust):
    """Advice to leave an option out."""

    verb = "Leave out"


class Give(Adjust):
    """Advice to add an option."""

    verb = "Add"

    def verb_in_a_form(self) -> str:
        is_picked = all(f.named or f.choices or not f.takes_a_value for f in self.fields)
        return "Choose" if is_picked else "Fill in"

    def option(self, field: Field) -> str:
        return " ".join(_as_option(field, self.values.get(field.name, ...)))


class Terminal(str):
    """A sentence that helps only at a terminal, such as one about a file."""


Advice = str | Suggest | Adjust


def for_a_terminal(advice: Sequence[Advice]) -> str:
    """Return advice as text, with its suggested commands written out."""
    text = ""
    previous: Advice | None = None
    for piece in advice:
        if isinstance(previous, Suggest):
            is_alternative = isinstance(piece, Suggest) and not piece.why
            text += ", or " if is_alternative else ". "
        elif previous:
            text += " "
        if isinstance(piece, Suggest):
            line = f"ledger {' '.join(piece.words())}"
            text += f"{piece.why}: {line}" if piece.why else line
        elif isinstance(piece, Adjust):
            text += piece.sentence(typed=True)
        else:
            text += piece
        previous = piece
    return text


def for_a_page(advice: Iterable[Advice]) -> str:
    """Return the advice that needs no terminal. Suggestions are left out, to become buttons."""
    sentences = []
    for piece in advice:
        if isinstance(piece, Adjust):
            sentences.append(piece.sentence(typed=False))
        elif not isinstance(piece, Suggest | Terminal):
            sentences.append(piece)
    return " ".join(sentences)


def either(commands: Sequence[Suggest]) -> str:
    """Return alternative commands as text.

    Those that differ in only one word share a line: `ledger death Bram avoid|risk`.
    """
    lines = [command.words() for command in commands]
    if len({len(line) for line in lines}) == 1:
        columns = [list(dict.fromkeys(column)) for column in zip(*lines, strict=True)]
        differing = [position for position, column in enumerate(columns) if len(column) > 1]
        if len(differing) == 1 and differing[0] > 0:
            return f"ledger {' '.join('|'.join(column) for column in columns)}"
    return for_a_terminal(commands)


def _in_a_form(field: Field) -> str:
    return f'"{field.ask.title}"' if field.ask and field.ask.title else f"the {field.label}"


def _with_targets_joined(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a copy of the fields in which several targets are one word, with commas."""
    joined = dict(fields)
    for first, others in OTHER_TARGETS.items():
        if other_targets := joined.pop(others, ()):
            joined[first] = ",".join((joined[first], *other_targets))
    return joined


def _as_option(field: Field, value: Any) -> list[str]:
    """Return a field as command-line words, with its flag repeated before each of its values."""
    flag = field.flags[0]
    if not field.takes_a_value:
        return [flag] if value is ... else [flag for _ in write(field, value)]
    return [part for word in _shell_words(field, value) for part in (flag, word)]


def _shell_words(field: Field, value: Any) -> list[str]:
    """Return a value's words quoted for a shell, with placeholders for what is left to the user."""
    if value is ...:
        return [field.shape]
    if isinstance(value, list):
        return ["|".join(map(quoted, value)) or field.shape]
    if isinstance(value, dict):
        value = {key: "N" if item is ... else item for key, item in value.items()}
    return [quoted(word) for word in write(field, value)]
