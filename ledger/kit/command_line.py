"""Formats a command object as the line that a user would type to repeat it."""

from itertools import takewhile
from typing import Any, cast

from msgspec import to_builtins

from ledger.core.hints import Suggest
from ledger.core.usage import OTHER_TARGETS, Lookup, fields_of
from ledger.core.vocabulary import Command


def given_fields(command: Command) -> dict[str, Any]:
    """Return the fields that someone would give to make this command, without the defaults."""
    command = command.as_given()
    fields = fields_of(type(command))
    # `to_builtins` leaves out the fields that have their default.
    names = sorted(fields.keys() & to_builtins(command).keys())
    return {
        name: getattr(command, name)
        for name in names
        if fields[name].ask or name in OTHER_TARGETS.values()
    }


def line_for(command: Command, without: str = "") -> str:
    """Return the line that gives a command, or "" if only the ledger itself makes that command.

    `without` names a field to leave out.
    """
    if command.usage is None:
        return ""
    given = given_fields(command)
    given.pop(without, None)
    for name in _implied_flags(command, given):
        del given[name]
    return " ".join(Suggest(type(command), **given).words())


def _implied_flags(command: Command, given: dict[str, Any]) -> set[str]:
    """Return the flags that `usage.shorthand` infers from other words, such as a number's sign."""
    fields = fields_of(type(command))
    flags = {name for name in given if fields[name].kind == "flag"}
    shorthand = command.usage.shorthand if command.usage else None
    if not (flags and shorthand):
        return set()
    words = Suggest(type(command), **given).words()[1:]
    positional = list(takewhile(lambda word: not word.startswith("--"), words))
    # A stored command has entry numbers where a typed one may have names, so nothing is looked up.
    inferred = shorthand(positional, {}, cast(Lookup, None))
    return flags & {name for name, _ in inferred}
