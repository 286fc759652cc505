"""Reads Daggerheart's own files: libraries, and characters and chat from Foundry VTT.

A library file becomes records, in `homebrew_toml`, `srd_and_daggerforge` or `foundry.documents`.
`library` then validates each record and makes its listing. All that is particular to one kind of
thing, such as a weapon, is declared in `kinds`.

A record is one item of a file, such as a weapon, before it is validated. A listing is the validated
item that the library stores. A layout is the way that one tool arranges an item's fields.
"""

from ledger.games.daggerheart.importers.foundry.actor import ActorReader
from ledger.games.daggerheart.importers.foundry.chat import DaggerheartChat
from ledger.games.daggerheart.importers.library import DaggerheartLibrary
from ledger.kit.importing import Importers

IMPORTERS = Importers(
    library=DaggerheartLibrary(), characters=ActorReader(), foundry_chat=DaggerheartChat()
)
