"""Finds the set-ups that come with a game. A set-up is a script that a new campaign starts from."""

from importlib.resources import files
from typing import Any, NamedTuple

from ledger.kit.game import Game

SUFFIX = ".play"


class Setup(NamedTuple):
    title: str  # the script's opening comment, as far as its colon
    text: str


def setups_of(game: Game[Any]) -> dict[str, Setup]:
    setups = {}
    scripts = files(game.setups).iterdir() if game.setups else ()
    for script in sorted(scripts, key=lambda script: script.name):
        if script.name.endswith(SUFFIX):
            text = script.read_text("utf-8")
            title = text.removeprefix("# ").partition(":")[0]
            setups[script.name.removesuffix(SUFFIX)] = Setup(title, text)
    return setups
