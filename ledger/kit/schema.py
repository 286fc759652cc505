"""A game's commands as JSON Schema, for programs that build their own forms."""

from typing import Any

import msgspec

from ledger.core.usage import fields_of
from ledger.kit.game import Game


def schema(game: Game[Any]) -> dict[str, Any]:
    """Each command is as an entry stores it, with its tag in `do`."""
    references, definitions = msgspec.json.schema_components(game.commands.values())
    for (tag, command), reference in zip(game.commands.items(), references, strict=True):
        definition = definitions[reference["$ref"].rpartition("/")[2]]
        for name, field in fields_of(command).items():
            notes = {"description": field.ask and field.ask.help, "x-names": field.named}
            notes["x-by"] = "gm" if field.is_gms else None
            definition["properties"][name] |= {key: note for key, note in notes.items() if note}
        if verb := game.catalogue.verbs.get(tag):
            usage = verb.usage
            definition["x-syntax"], definition["x-examples"] = usage.syntax, usage.examples
            definition["x-by"], definition["x-takes-dice"] = usage.by, usage.rolls
        else:
            definition["x-by"] = "ledger"
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A command of {game.title}",
        "oneOf": references,
        "$defs": definitions,
    }
