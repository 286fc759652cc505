"""A command, as it could be typed again."""

from itertools import takewhile
from typing import Any, cast

from msgspec import to_builtins

from ledger.core.hints import Suggest
from ledger.core.usage import FURTHER, Lookup, fields_of
from ledger.core.vocabulary import Command


def given_fields(command: Command) -> dict[str, Any]:
    """The fields that someone would give to make this command, less those left at their default."""
    command, fields, given = command.as_given(), fields_of(type(command)), {}
    for name in sorted(fields.keys() & to_builtins(command).keys()):
        if ask := fields[name].ask:
            value = getattr(command, name)
            given[name] = (",".join(map(str, value)),) if ask.once else value
        elif name in FURTHER.values():
            given[name] = getattr(command, name)
    return given


def spelled(command: Command, without: str = "") -> str:
    """The words that give this command, or "" if only the ledger itself makes it."""
    if command.usage is None:
        return ""
    given = given_fields(command)
    given.pop(without, None)
    for name in _implied(command, given):
        del given[name]
    return " ".join(Suggest(type(command), **given).words())


def _implied(command: Command, given: dict[str, Any]) -> set[str]:
    """The flags that a shorthand reads from the other words, as from the sign of a number."""
    fields, usage = fields_of(type(command)), command.usage
    flags = {name for name in given if fields[name].kind == "flag"}
    if not (flags and usage and usage.shorthand):
        return set()
    words = Suggest(type(command), **given).words()[1:]
    loose = list(takewhile(lambda word: not word.startswith("--"), words))
    # A stored command has numbers where a typed one may have names, so nothing is looked up.
    return flags & dict(usage.shorthand(loose, {}, cast(Lookup, None))).keys()
