"""Searches a game's rules for every event, continuing from states where something rare happened.

A *feature* is a rough trait of a step or of a change of state, which is used to tell what is rare.
"""

import random
import re
from collections import Counter
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from ledger.core.commands import FORMAT, Create
from ledger.core.entry import Step
from ledger.core.vocabulary import tag_of
from ledger.kit.lines import parse
from ledger.kit.split import split
from tests.support.improvise import Improviser, Luck
from tests.support.rules import sample_library

STRIDE = 8
# Once this few commands and events are missing, the search also tries each command in turn.
FEW = 8
# Openings for the few events that chance is slow to reach. The search has to finish each.
# A line that starts with a name and a colon is given from that character's seat.
HEAD_STARTS = {
    "daggerheart": [
        "add Ana --hp 6; card add ana sea; card vault ana sea; rest short; card swap ana sea",
        "add Ana --hp 6; countdown add Map 6 --kind progress; rest long; move ana project map",
        "add Ana --hp 6 -t 7/14; hold ana Fury d4 --rising; foe add Rat --hp 9 --damage 1d6",
        "add Ana --hp 6; add Bo --hp 6; rest short; Ana: move ana prepare --with bo; "
        "Bo: move bo prepare --with ana",
        # These need the library, which chance does not have.
        "add Ana --subclass pilot --community bargeborn -x Cook=2,Spy=2 --level 6; "
        "feature choose ana knack cook; advance ana subclass; advance ana experiences cook,spy; "
        "advance ana card sea legs; use ana knack; loot common",
        "add Ana --hp 6; give ana eel broth 2; use ana eel; give stash eel --from ana",
        "add Ana --hp 6 --class bard; feature update ana --ancestry otterkin; set ana --level 5; "
        "advance ana multiclass ferryman pilot river",
        "add Ana --hp 9 -t 7/14 --evasion 1; foe add weir keeper; sync fear=6; use keeper high; "
        "use keeper sluice ana --wait; roll ana strength --reaction; scene start sunken; scene end",
        "add Ana --hp 9 -t 7/14 --spellcast instinct; card add ana steady; card add ana shanty; "
        "use ana shanty; damage ana 3; use ana steady; rest short; rest finish; "
        "card add ana harpoon; use ana harpoon; foe add reed queen; sync fear=6; "
        "use queen undertow ana",
        "add Ana --hp 9; card add ana gaff; card add ana second; equip ana boathook; "
        "foe add Rat --hp 9 --difficulty 1; attack rat --by ana; use ana gaff",
        "add Ana --hp 9; card add ana second; roll ana agility --vs 99 --use second",
        "foe add toll troll; sync fear=2; react toll --vs 9 -x haggling",
        "add Ana --hp 6; hold ana Fury d4 --rising; equip ana boathook; "
        "foe add Rat --hp 9 --difficulty 1; attack rat --by ana; damage rat --by ana",
        "foe add Rat --hp 2 --in Den; foe add Bat --hp 2 --in Den; encounter remove den rat",
        "foe add Rat --hp 2 --in Den; encounter count den rat 3; encounter rename den Lair",
    ],
    "fallen-empire": [
        "add Ana --harm 0/0/0 --path enchant; countdown add Map 6 --needs library; "
        "downtime start; activity ana acquire --asset library -a social --outcome full"
    ],
    "jackrealms": [
        "add Ana --item rope; item spend ana rope; countdown add Maze 1; downtime start",
    ],
}


class Reached(NamedTuple):
    """A state, with the steps that lead to it."""

    table: object
    step: Step
    before: "Reached | None" = None
    is_new: bool = False  # no step or state before it had all of its features
    lately: frozenset = frozenset()  # the commands and events of its last two steps

    @property
    def steps(self):
        node, steps = self, []
        while node:
            node, steps = node.before, [node.step, *steps]
        return steps


def kinds(step):
    """Return the classes of a step's command and events."""
    return {type(part) for part in (step.full_command, *step.full_events)}


@cache
def _made_together(game):
    """Return the events that each source file makes, for the game and the shared rules."""
    folders = (
        import_module(package).__path__[0] for package in (_package(game), "ledger.mechanics")
    )
    sources = (path.read_text("utf-8") for folder in folders for path in Path(folder).rglob("*.py"))
    called = (set(re.findall(r"(?<!class )\b(\w+)\(", source)) for source in sources)
    return [
        {event for event in game.events.values() if event.__name__ in names} for names in called
    ]


def _package(game):
    return game.table.__module__.rpartition(".")[0]


def events_of(game):
    """Return a game's own events, and the shared events that any of its rules make."""
    own = {event for event in game.events.values() if _package(game) in event.__module__}
    return own.union(*_made_together(game))


class Search:
    """`firsts` has the shortest route to each command and event seen, and `missing` the rest."""

    def __init__(self, game, seed):
        self.game, self.chance = game, random.Random(seed)
        self.improviser = Improviser(game, self.chance)
        creation = Create("Random", game.name, FORMAT)
        step, table = game.decide(game.empty, creation, Luck(self.chance), 1)
        self.firsts, self._nearby = {}, []
        self.missing = {*self.improviser.steps, *events_of(game)} - kinds(step)
        # For each feature of a step or a state: a way to it, and how often that has been followed.
        self._ways, self._followed = {None: Reached(table, step)}, Counter()
        self._head_starts = [self._opened(opening) for opening in HEAD_STARTS.get(game.name, ())]

    def _opened(self, lines):
        game, node = self.game, self._ways[None]
        for line in lines.split(";"):
            seat, _, typed = line.rpartition(":")
            command = parse(game.catalogue, split(typed), None).command
            if seat:
                command = command.from_seat(node.table, [seat.strip()])
            if game.shelves:
                command = game.with_library(node.table, command, sample_library(game))
            played = self.improviser.decide(command, node.table, node.step.n + 1)
            node = self._note(Reached(played.table, played.step, node))
        return node

    def __iter__(self):
        """Yield each state that the search reaches, without end."""
        for round_ in count():
            for node in self._head_starts if round_ % 10 == 0 else ():
                yield from self._try_each(node, self._wanted() * 10)
            for feature, other in self._promising():
                node = self._ways[feature]
                self._followed[feature] += 1
                if len(self.missing) < FEW and self._followed[feature] % 8 == 1:
                    yield from self._try_each(node, self.improviser.steps)
                yield from self._stride(node, self._ways[other])

    def _stride(self, node, other):
        """Play a few random steps from `node`, or the last steps of `other`'s route."""
        focus = self.improviser.focus(type(node.step.full_command), *self._nearby[:4])
        borrowed = other.steps[1:][-self.chance.choice((1, 2, 4, STRIDE)) :]
        borrowed = [step.full_command for step in borrowed] * self.chance.choice((0, 1, 2))
        for command in borrowed or [None] * STRIDE:
            table, number = node.table, node.step.n + 1
            if command is None:
                played = self.improviser.play(table, number, focus)
            else:
                played = self.improviser.repeat(command, table, number)
            if played:
                yield (node := self._note(Reached(played.table, played.step, node)))
                if len(self.missing) < FEW:
                    wanted = self._wanted()
                    yield from self._try_each(node, self.chance.sample(wanted, min(2, len(wanted))))

    def _wanted(self):
        """Return the commands never yet accepted, and those related to the missing event."""
        steps = self.improviser.steps
        return [kind for kind in steps if kind in self.missing or kind in self._nearby]

    def _try_each(self, node, commands):
        for kind in commands:
            if played := self.improviser.attempt(kind, node.table, node.step.n + 1):
                yield self._note(Reached(played.table, played.step, node))

    def _promising(self):
        """Choose pairs of features to follow, favouring those related to a missing event."""
        sought = self.chance.choice(sorted(self.missing, key=lambda e: e.__name__) or [None])
        near = set().union(*(events for events in _made_together(self.game) if sought in events))
        nearby = (node.step.full_command for kind, node in self.firsts.items() if kind in near)
        self._nearby = sorted(set(map(type, nearby)), key=tag_of)
        self.chance.shuffle(self._nearby)
        pull = self.chance.choice((0, 10, 300))
        weights = [
            (1 + pull * (not near.isdisjoint(node.lately))) / (1 + self._followed[feature])
            for feature, node in self._ways.items()
        ]
        features = self.chance.choices(list(self._ways), weights, k=2 + len(weights) // 30)
        return zip(features[::2], features[1::2], strict=False)

    def _note(self, node):
        known = len(self._ways)
        node = node._replace(lately=kinds(node.step) | kinds(node.before.step))
        for kind in kinds(node.step):
            if kind not in self.firsts or node.step.n < self.firsts[kind].step.n:
                self.firsts[kind] = node
        self.missing -= kinds(node.step)
        for feature in _features(node):
            old = self._ways.get(feature)
            if old is None or (node.step.n < old.step.n + 6 and self.chance.random() < 0.1):
                self._ways[feature] = node
        return node._replace(is_new=len(self._ways) > known)


def _features(node):
    step, before = node.step, node.before.table
    events = tuple(dict.fromkeys(map(tag_of, step.full_events)))
    flags = [(tag_of(e), n) for e in step.full_events for n, v in asdict(e).items() if v is True]
    command = tag_of(step.full_command)
    return [
        (command, events),
        (command, _underway(before)),
        *flags,
        *_changes(before, node.table, ()),
    ]


def _underway(table):
    """Describe what is under way, such as a rest, in which a command may have other events."""
    parts = (part for part in asdict(table).values() if isinstance(part, Struct))
    return tuple(
        (name, value if isinstance(value, str) and value.islower() else True)
        for part in parts
        for name, value in asdict(part).items()
        if value
    )


def _changes(old, new, place):
    """Yield each place where the state changed, and roughly its new value."""
    if old is new:
        return
    if isinstance(new, Struct):
        for name in new.__struct_fields__:
            yield from _changes(getattr(old, name, None), getattr(new, name), (*place, name))
    elif isinstance(new, dict | tuple):
        held = [item for item in new if item is not None]
        yield place, min(len(held), 5), len(held) == len(new)
        for key, item in new.items() if isinstance(new, dict) else ():
            yield from _changes((old or {}).get(key), item, (*place, ""))
    elif old != new:
        yield place, new.islower() if isinstance(new, str) else new and max(-1, min(new, 3))
