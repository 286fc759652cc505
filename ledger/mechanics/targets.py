"""Several targets in one command: `mira,bram`, or a group such as `party`.

The first stays in the command's own field, and the others go in the field that `FURTHER` names.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.usage import FURTHER, fields_of
from ledger.core.vocabulary import Command, Word
from ledger.mechanics.names import candidates, match, meanings, require_distinct, same_as

C = TypeVar("C", bound=Command)

Also = Annotated[tuple[Word, ...], Meta(max_length=limits.THINGS)]
Groups = Mapping[str, Sequence[str]]


def targets_of(command: Command, field: str = "who") -> tuple[str, ...]:
    first = getattr(command, field)
    return (first, *getattr(command, FURTHER[field], ())) if isinstance(first, str) else ()


def each(command: C) -> list[C]:
    """The command once for each of its targets."""
    if not getattr(command, "also", ()):
        return [command]
    return [replace(command, who=name, also=()) for name in targets_of(command)]


def spread(
    command: C,
    known: Callable[[str], Collection[str]],
    groups: Callable[[], Groups],
    likely: Collection[str],
) -> C:
    """Return the command with its lists and groups of targets expanded into full names.

    A real name wins over a list or a group that is spelled the same.
    """
    fields = fields_of(type(command))
    for field, further in FURTHER.items():
        if further not in fields or not (typed := targets_of(command, field)):
            continue
        kind = fields[field].named or ""
        choices = known(kind)
        if len(typed) == 1 and typed[0] in choices:
            continue
        names = tuple(
            name for word in typed for name in _meant(word, kind, choices, likely, groups)
        )
        require_distinct(names)
        command = replace(command, **{field: names[0], further: names[1:]})
    return command


def _meant(
    typed: str,
    kind: str,
    choices: Collection[str],
    likely: Collection[str],
    groups: Callable[[], Groups],
) -> Iterator[str]:
    pieces = [piece.strip() for piece in typed.split(",") if piece.strip()]
    for piece in [typed] if candidates(typed, choices) or not pieces else pieces:
        if not candidates(piece, choices) and (group := same_as(piece, groups())):
            if not groups()[group]:
                raise Refusal(f"there is nobody in {group!r} just now.", "Give names instead.")
            yield from (match(name, choices, kind) for name in groups()[group])
        else:
            yield preferred(piece, likely, choices, kind)


def preferred(typed: str, likely: Collection[str], choices: Collection[str], kind: str) -> str:
    """A name that could be several is the one of those that is likely, if there is just one."""
    found = [name for name in meanings(typed, choices) if name in likely]
    return found[0] if len(found) == 1 else match(typed, choices, kind)
