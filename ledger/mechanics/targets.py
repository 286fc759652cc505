"""Handles several targets in one command: a list such as `mira,bram`, or a group such as `party`.

The first target stays in the command's own field. The others go in the field that
`OTHER_TARGETS` names.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.usage import OTHER_TARGETS, fields_of
from ledger.core.vocabulary import Command, Word
from ledger.mechanics.names import (
    abbreviation_matches,
    match,
    prefix_matches,
    require_distinct,
    same_as,
)

C = TypeVar("C", bound=Command)

Also = Annotated[tuple[Word, ...], Meta(max_length=limits.THINGS)]
Groups = Mapping[str, Sequence[str]]


def targets_of(command: Command, field: str = "who") -> tuple[str, ...]:
    """Return all of a command's targets for `field`, or () if the field does not hold a name."""
    first = getattr(command, field)
    return (first, *getattr(command, OTHER_TARGETS[field], ())) if isinstance(first, str) else ()


def each(command: C) -> list[C]:
    """Return a copy of the command for each of its targets."""
    if not getattr(command, "also", ()):
        return [command]
    return [replace(command, who=name, also=()) for name in targets_of(command)]


@cache
def target_fields(command_type: type[Command]) -> tuple[tuple[str, str], ...]:
    """Return a command's fields that can name several targets, each with its kind of name."""
    fields = fields_of(command_type)
    return tuple(
        (field, fields[field].named or "")
        for field, further in OTHER_TARGETS.items()
        if further in fields
    )


def expand(
    command: C,
    field: str,
    kind: str,
    choices: Collection[str],
    likely: Collection[str],
    groups: Callable[[], Groups],
) -> C:
    """Return the command with the lists and groups in one field expanded into full names.

    A real name wins over a list or a group that is spelled the same.
    """
    names = tuple(
        name
        for typed in targets_of(command, field)
        for name in _names_in(typed, kind, choices, likely, groups)
    )
    require_distinct(names)
    return replace(command, **{field: names[0], OTHER_TARGETS[field]: names[1:]})


def _names_in(
    typed: str,
    kind: str,
    choices: Collection[str],
    likely: Collection[str],
    groups: Callable[[], Groups],
) -> Iterator[str]:
    pieces = [piece.strip() for piece in typed.split(",") if piece.strip()]
    if not pieces or prefix_matches(typed, choices):
        pieces = [typed]
    for piece in pieces:
        group = None if prefix_matches(piece, choices) else same_as(piece, groups())
        if not group:
            yield preferred(piece, likely, choices, kind)
            continue
        members = groups()[group]
        if not members:
            raise Refusal(f"there is nobody in {group!r} just now.", "Give names instead.")
        for name in members:
            yield match(name, choices, kind)


def preferred(typed: str, likely: Collection[str], choices: Collection[str], kind: str) -> str:
    """Match a typed name. If it is ambiguous but only one match is in `likely`, return that one."""
    likely_names = [name for name in abbreviation_matches(typed, choices) if name in likely]
    return likely_names[0] if len(likely_names) == 1 else match(typed, choices, kind)
