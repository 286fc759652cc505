"""Given, when, then on events: a game's rules alone, with no file and no terminal.

given("daggerheart", "add Mira --hp 6").when("mark mira hp 2").then(HPMarked("Mira", 2))
"""

import pytest

from ledger import games
from ledger.core.commands import FORMAT, Create
from ledger.core.entry import Die
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Event
from ledger.dice.sources import Dice, Typed
from ledger.kit.lines import Parsed, parse
from ledger.kit.split import split
from ledger.mechanics.library import Library


class Loaded(Dice):
    """The ledger's own dice or cards, which fall as the test says."""

    def __init__(self, faces):
        super().__init__()
        self.left = list(faces)

    def _next(self, role, sides):
        assert self.left, f"the rule wants a further d{sides} for {role or 'a roll'}"
        assert 1 <= self.left[0] <= sides
        return Die(role, sides, self.left.pop(0), "sealed")

    def finish(self):
        assert not self.left, f"the rule did not roll {self.left}"


class Story:
    """`table` is the state so far, and `step` is what the latest command came to."""

    def __init__(self, game):
        self.game = games.load(game)
        self.table, self.number = self.game.empty, 0
        self.library = Library(self.game.shelves, lambda: None)
        self.when(Create("Test", game, FORMAT))

    def given(self, *past):
        """Each is an event, a command, or a line as it is typed."""
        for each in past:
            if isinstance(each, Event):
                self.table = each.apply(self.table)
            else:
                self.when(each)
        return self

    def when(self, line, *, rolls=(), forgiving=False):
        """`rolls` are the faces that the ledger draws. Typed faces go in the line."""
        typed = Parsed(line)
        if isinstance(line, str):
            typed = parse(self.game.catalogue, split(line), None)
        command = self.game.with_library(self.table, typed.command, self.library)
        command = self.game.admit(self.table, command, typed.dice is not None)
        dice = Loaded(rolls) if typed.dice is None else Typed(typed.dice)
        self.step, self.table = self.game.decide(
            self.table, command, dice, self.number + 1, forgiving=forgiving
        )
        self.number += 1
        return self

    def then(self, *events):
        """Exactly these events, the public ones first. A class stands for any event of its kind."""
        found = self.step.full_events
        loose = {at for at, each in enumerate(events) if isinstance(each, type)}
        assert tuple(type(e) if at in loose else e for at, e in enumerate(found)) == events
        return self

    def refused(self, line, cause, **how):
        """Returns the refusal, having checked that its cause has these words."""
        with pytest.raises(Refusal) as raised:
            self.when(line, **how)
        assert cause in raised.value.cause
        return raised.value

    def event(self, kind):
        """The latest command's one event of this kind."""
        (found,) = (each for each in self.step.full_events if isinstance(each, kind))
        return found

    @property
    def told(self):
        return " ".join(filter(None, (event.tell() for event in self.step.full_events)))

    def __getitem__(self, who):
        return self.table.characters[who]


def given(game, *past):
    return Story(game).given(*past)
