"""The games. A new one is a folder here and a line in `GAMES`."""

from importlib import import_module
from typing import Any

from ledger.core.refusals import Refusal
from ledger.kit.game import Game

GAMES = {
    "daggerheart": "ledger.games.daggerheart",
    "fallen-empire": "ledger.games.fallen_empire",
    "freedom-fantasies": "ledger.games.freedom_fantasies",
    "jackrealms": "ledger.games.jackrealms",
}
DEFAULT = "daggerheart"


def load(name: str) -> Game[Any]:
    """Import one game, so that a command pays only for the game in use."""
    if name not in GAMES:
        raise Refusal(f"this release does not know the game {name!r}.", "Upgrade Campaign Ledger.")
    game: Game[Any] = import_module(f"{GAMES[name]}.game").GAME
    return game
