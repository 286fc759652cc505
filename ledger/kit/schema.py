"""Describes a game's commands as JSON Schema, for programs that build their own forms."""

from typing import Any

import msgspec

from ledger.core.usage import Field, fields_of
from ledger.kit.catalogue import Verb
from ledger.kit.game import Game


def schema(game: Game[Any]) -> dict[str, Any]:
    """Return the schema of a command as an entry stores it, with its tag in `do`."""
    references, definitions = msgspec.json.schema_components(game.commands.values())
    for (tag, command), reference in zip(game.commands.items(), references, strict=True):
        definition = definitions[reference["$ref"].rpartition("/")[2]]
        for name, field in fields_of(command).items():
            definition["properties"][name] |= _field_keywords(field)
        definition |= _command_keywords(game.catalogue.verbs.get(tag))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A command of {game.title}",
        "oneOf": references,
        "$defs": definitions,
    }


def _field_keywords(field: Field) -> dict[str, str]:
    keywords = {}
    if field.ask and field.ask.help:
        keywords["description"] = field.ask.help
    if field.named:
        keywords["x-names"] = field.named
    if field.gm_only:
        keywords["x-by"] = "gm"
    return keywords


def _command_keywords(verb: Verb | None) -> dict[str, Any]:
    """Return how a command is typed and who gives it. With no verb, only the ledger makes it."""
    if verb is None:
        return {"x-by": "ledger"}
    return {
        "x-syntax": verb.usage.syntax,
        "x-examples": verb.usage.examples,
        "x-by": verb.usage.by,
        "x-takes-dice": verb.usage.rolls,
    }
