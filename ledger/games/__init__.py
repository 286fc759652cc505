"""The games: those in this folder, and any that another package names in an entry point."""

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
}
DEFAULT = "daggerheart"
GROUP = "campaign_ledger.games"


def load(name: str) -> Game[Any]:
    """Import one game, so that a command pays only for the game in use."""
    game: Game[Any]
    if name in GAMES:
        game = import_module(f"{GAMES[name]}.game").GAME
    elif found := _installed().get(name):
        try:
            game = found.load()
        except (ImportError, AttributeError) as error:
            raise Refusal(f"the game {name} cannot be loaded: {error}.", "Reinstall it.") from None
    else:
        raise Refusal(
            f"the game {name!r} is not installed.",
            "Install the package that has it, or upgrade Campaign Ledger.",
        )
    if not isinstance(game, Game) or game.name != name:
        raise Refusal(f"the entry point {name} is not a Game of that name.", "Mend its package.")
    return game


def find(typed: str) -> Game[Any]:
    """The game that someone asks for, by the start of its name."""
    return load(typed if typed in GAMES else match(typed, [*GAMES | _installed()], "game"))


def _installed() -> dict[str, Any]:
    # Looking through the installed packages takes longer than most commands do.
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=GROUP)}
