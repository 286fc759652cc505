"""A search of a game's rules that goes on from wherever something rare happened."""

import random
import re
from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ledger.core.commands import FORMAT, Create
from ledger.core.entry import Step
from ledger.core.vocabulary import tag_of
from tests.support.improvise import Improviser, Luck

STRIDE = 8


class Reached(NamedTuple):
    """A state, with the way to it."""

    table: object
    step: Step
    before: "Reached | None" = None
    is_new: bool = False  # no step or state before it had all of its features

    @property
    def steps(self):
        node, found = self, []
        while node:
            node, found = node.before, [node.step, *found]
        return found


def kinds(step):
    """The command and the events that a step shows."""
    return {type(each) for each in (step.full_command, *step.full_events)}


@cache
def _made_together(game):
    """For each file of the game and of the shared rules, the events that it makes."""
    folders = (import_module(each).__path__[0] for each in (_package(game), "ledger.mechanics"))
    sources = (path.read_text("utf-8") for each in folders for path in Path(each).rglob("*.py"))
    called = (set(re.findall(r"(?<!class )\b(\w+)\(", source)) for source in sources)
    return [{event for event in game.events.values() if event.__name__ in each} for each in called]


def _package(game):
    return game.table.__module__.rpartition(".")[0]


def events_of(game):
    """A game's own events, and the shared ones that its rules or the shared rules make."""
    own = {event for event in game.events.values() if _package(game) in event.__module__}
    return own.union(*_made_together(game))


class Search:
    """`firsts` has a way to each command and event that has been seen, and `missing` the rest."""

    def __init__(self, game, seed):
        self.game, self.chance = game, random.Random(seed)
        self.improviser = Improviser(game, self.chance)
        creation = Create("Random", game.name, FORMAT)
        step, table = game.decide(game.empty, creation, Luck(self.chance), 1)
        self.firsts = {}
        self.missing = {*self.improviser.steps, *events_of(game)} - kinds(step)
        # For each feature of a step or a state: a way to it, and how often that has been followed.
        self._ways, self._followed = {None: Reached(table, step)}, Counter()

    def __iter__(self):
        """Each state that it reaches, without end."""
        while True:
            node, other = self._promising()
            focus = self.improviser.focus(type(node.step.full_command))
            # What led somewhere in one story may lead somewhere new in another.
            borrowed = other.steps[1:][-self.chance.choice((1, 2, 4, STRIDE)) :]
            borrowed = [step.full_command for step in borrowed] * self.chance.choice((0, 1, 2))
            for command in borrowed or [None] * STRIDE:
                table, number = node.table, node.step.n + 1
                if command is None:
                    played = self.improviser.play(table, number, focus)
                else:
                    played = self.improviser.repeat(command, table, number)
                if played:
                    known = len(self._ways)
                    self._note(node := Reached(played.table, played.step, node))
                    yield node._replace(is_new=len(self._ways) > known)

    def _promising(self):
        """Two states, most likely from beside the rule for an event that is still missing."""
        sought = self.chance.choice(sorted(self.missing, key=lambda e: e.__name__) or [None])
        near = set().union(*(each for each in _made_together(self.game) if sought in each))
        weights = [
            (1 + 9 * (not near.isdisjoint(map(type, node.step.events)))) / (1 + self._followed[f])
            for f, node in self._ways.items()
        ]
        features = self.chance.choices(list(self._ways), weights, k=2)
        self._followed[features[0]] += 1
        return [self._ways[each] for each in features]

    def _note(self, node):
        for kind in kinds(node.step):
            if kind not in self.firsts or node.step.n < self.firsts[kind].step.n:
                self.firsts[kind] = node
        self.missing -= kinds(node.step)
        for feature in _features(node):
            old = self._ways.get(feature)
            if old is None or (node.step.n < old.step.n + 6 and self.chance.random() < 0.1):
                self._ways[feature] = node


def _features(node):
    step, before = node.step, node.before.table
    events = tuple(dict.fromkeys(map(tag_of, step.full_events)))
    return [(tag_of(step.full_command), events), *_changes(before, node.table, ())]


def _changes(old, new, place):
    """Where the state changed, and roughly to what."""
    if old is new:
        return
    if isinstance(new, Struct):
        for name in new.__struct_fields__:
            yield from _changes(getattr(old, name, None), getattr(new, name), (*place, name))
    elif isinstance(new, dict | tuple):
        held = [each for each in new if each is not None]
        yield place, min(len(held), 5), len(held) == len(new)
        for key, each in new.items() if isinstance(new, dict) else ():
            yield from _changes((old or {}).get(key), each, (*place, ""))
    elif old != new:
        yield place, new.islower() if isinstance(new, str) else new and max(-1, min(new, 3))
