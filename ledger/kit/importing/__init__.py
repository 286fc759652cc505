"""What a game needs in order to read its own files: a library, characters and Foundry's chat.

A game's readers get parsed data and return data. `ledger.importers` opens the files, enforces their
size limits, writes to the campaign and reports. Only the module that `Game(importers=...)` names
should import this package, so that other commands do not pay for loading it.
"""

from importlib import import_module
from typing import Any, NamedTuple

from ledger.core.refusals import Refusal
from ledger.kit.game import Game
from ledger.kit.importing import parsers
from ledger.kit.importing.budget import Budget
from ledger.kit.importing.characters import CharacterReader, Missing, Newcomer
from ledger.kit.importing.foundry_chat import FoundryChat, FoundryRoll, decode_roll
from ledger.kit.importing.library import LibraryReader
from ledger.kit.importing.markup import strip_markup
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import (
    UNRECOGNIZED,
    BadField,
    Json,
    Record,
    field_names,
    key_of,
    parse_field,
)
from ledger.mechanics.library import kind_spellings

__all__ = [
    "UNRECOGNIZED", "BadField", "Budget", "CharacterReader", "FoundryChat", "FoundryRoll",
    "Importers", "Json", "LibraryReader", "Missing", "Newcomer", "Record", "as_whole",
    "decode_roll", "field_names", "importers_of", "key_of", "kind_spellings", "parse_field",
    "parsers", "strip_markup",
]  # fmt: skip


class Importers(NamedTuple):
    """A game's readers. The module that `Game(importers=...)` names holds them as `IMPORTERS`."""

    library: LibraryReader[Any] | None = None
    characters: CharacterReader | None = None
    foundry_chat: FoundryChat = FoundryChat()


def importers_of(game: Game[Any]) -> Importers:
    """Load a game's readers."""
    if not game.importers:
        return Importers()
    try:
        importers: Importers = import_module(game.importers).IMPORTERS
    except (ImportError, AttributeError) as error:
        raise Refusal(
            f"the readers of {game.title} cannot be loaded: {error}.", "Reinstall the game."
        ) from None
    return importers
