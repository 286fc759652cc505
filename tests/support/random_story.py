"""A run of random play, with no campaign behind it."""

import random

from ledger import games
from tests.support.improvise import Improviser


def story(name, length):
    """Yield each step, with its game and the state before it."""
    game = games.load(name)
    improviser, table = Improviser(game, random.Random(name)), game.empty
    rolling = [verb.command for verb in game.catalogue.verbs.values() if verb.usage.rolls]
    for number in range(2, length):
        if played := improviser.play(table, number, improviser.focus(*rolling)):
            yield game, table, played.step
            table = played.table
