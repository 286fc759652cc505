"""What to do next, as data. A terminal prints it, and a page or a chat can make it a button."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ledger.core.text import listed, quoted
from ledger.core.usage import COMMAND, FURTHER, Field, fields_of, places_of


class Suggest:
    """A command with some of its fields filled in, and perhaps why.

    `...` is a field that is still to be given, and a list is the choices for one.
    `dice` and `note` may be given too, as text, though they are no fields of the command.
    """

    def __init__(self, command: Any, why: str = "", /, **fields: Any) -> None:
        self.command, self.why, self.fields = command, why, fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Suggest) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Suggest({' '.join(self.words())})"

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields.items() if not _is_open(value)}

    def unexplained(self) -> "Suggest":
        return Suggest(self.command, **self.fields)

    def words(self) -> list[str]:
        """The command as it is typed."""
        left = with_targets_joined(self.fields)
        words: list[str] = []
        for shape, field, optional, _ in places_of(self.command):
            if shape == COMMAND and isinstance(left.get(field.name if field else "instead"), str):
                words.append(left.pop(field.name if field else "instead"))
            elif field and left.get(field.name) is not None:
                words += _spelled(field, left[field.name])
            elif not optional:
                words.append(shape)
            left.pop(field.name if field else "", None)
        fields = fields_of(self.command)
        for name, value in left.items():
            if name in fields:
                words += _as_option(fields[name], value)
            else:
                words += [f"--{name}", quoted(value)]
        return words


class Adjust:
    """Advice about the options of the command that was just refused."""

    verb = ""

    def __init__(self, command: object, *names: str, why: str = "", **values: Any) -> None:
        fields = fields_of(command if isinstance(command, type) else type(command))
        self.fields, self.why = [fields[name] for name in (*names, *values)], why and f" {why}"
        self.values = values

    def sentence(self, *, typed: bool) -> str:
        named = (self.option(each) if typed else f"the {each.label}" for each in self.fields)
        return f"{self.verb} {listed(named, 'or')}{self.why}."

    def option(self, field: Field) -> str:
        return field.flags[0]


class Omit(Adjust):
    verb = "Leave out"


class Give(Adjust):
    verb = "Add"

    def option(self, field: Field) -> str:
        return " ".join(_as_option(field, self.values.get(field.name, ...)))


class Terminal(str):
    """A sentence that helps only at a terminal, such as one about a file."""


Advice = str | Suggest | Adjust


def with_targets_joined(fields: dict[str, Any]) -> dict[str, Any]:
    """Several targets are one word, with commas."""
    joined = dict(fields)
    for first, others in FURTHER.items():
        if further := joined.pop(others, ()):
            joined[first] = ",".join((joined[first], *further))
    return joined


def for_a_terminal(advice: Sequence[Advice]) -> str:
    text, last = "", None
    for each in advice:
        if isinstance(last, Suggest):
            text += ", or " if isinstance(each, Suggest) and not each.why else ". "
        elif last:
            text += " "
        if isinstance(each, Suggest):
            text += f"{each.why}{': ' if each.why else ''}ledger {' '.join(each.words())}"
        else:
            text += each if isinstance(each, str) else each.sentence(typed=True)
        last = each
    return text


def for_a_page(advice: Iterable[Advice]) -> str:
    """The advice that needs no terminal, less the commands, which can be shown as buttons."""
    kept = (each for each in advice if not isinstance(each, Suggest | Terminal))
    return " ".join(e if isinstance(e, str) else e.sentence(typed=False) for e in kept)


def either(commands: Sequence[Suggest]) -> str:
    """Several commands, as one line if they differ in only one word: `death Bram avoid|risk`."""
    lines = [each.words() for each in commands]
    columns = [list(dict.fromkeys(column)) for column in zip(*lines, strict=False)]
    alike = len(set(map(len, lines))) == 1 and sum(len(each) > 1 for each in columns) == 1
    if alike and len(columns[0]) == 1:
        return f"ledger {' '.join('|'.join(each) for each in columns)}"
    return for_a_terminal(commands)


def _is_open(value: object) -> bool:
    return value is ... or isinstance(value, list)


def _as_option(field: Field, value: Any) -> list[str]:
    if not field.takes_a_value:
        return field.flags[:1] * (1 if value is ... else int(value))
    return [word for each in _spelled(field, value) for word in (field.flags[0], each)]


def _spelled(field: Field, value: Any) -> Iterator[str]:
    if value is ...:
        yield field.shape
    elif isinstance(value, list):
        yield "|".join(map(quoted, value))
    elif isinstance(value, dict):
        yield from (
            f"{quoted(key)}={'N' if n is ... else quoted(str(n))}" for key, n in value.items()
        )
    elif field.kind == "parts":
        yield "/".join(map(str, value))
    elif field.kind == "many":
        yield from (quoted(":".join(e) if isinstance(e, tuple) else str(e)) for e in value)
    elif value is not None:
        yield quoted(str(value))
