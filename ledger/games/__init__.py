"""Finds and loads a game: one in this folder, or one that a package declares as an entry point."""

from importlib import import_module
from typing import Any

from ledger.core.refusals import Refusal
from ledger.kit.game import Game
from ledger.mechanics.names import match

GAMES = {
    "daggerheart": "ledger.games.daggerheart",
    "fallen-empire": "ledger.games.fallen_empire",
    "freedom-fantasies": "ledger.games.freedom_fantasies",
    "jackrealms": "ledger.games.jackrealms",
    "other": "ledger.games.other",
}
DEFAULT = "daggerheart"
DEFAULT_FOR_A_SETUP = "other"
GROUP = "campaign_ledger.games"  # the group of entry points in which a package declares its game


def load(name: str) -> Game[Any]:
    """Return the game with this exact name. Only that game is imported, to keep start-up short."""
    game: Game[Any]
    if name in GAMES:
        game = import_module(f"{GAMES[name]}.game").GAME
    elif entry_point := _installed_games().get(name):
        try:
            game = entry_point.load()
        except (ImportError, AttributeError) as error:
            raise Refusal(f"the game {name} cannot be loaded: {error}.", "Reinstall it.") from None
    else:
        raise Refusal(
            f"the game {name!r} is not installed.",
            "Install the package that has it, or upgrade Campaign Ledger.",
        )
    if not isinstance(game, Game) or game.name != name:
        raise Refusal(f"the entry point {name} is not a Game of that name.", "Fix its package.")
    return game


def find(typed: str) -> Game[Any]:
    """Return the game whose name someone typed, in full or in part."""
    if typed in GAMES:
        return load(typed)
    names = list(GAMES | _installed_games())
    return load(match(typed, names, "game"))


def _installed_games() -> dict[str, Any]:
    """Return the entry points of other packages' games, by name."""
    # This is imported late, because searching the packages takes longer than most commands do.
    from importlib.metadata import entry_points

    return {entry_point.name: entry_point for entry_point in entry_points(group=GROUP)}
