"""Tests a game's rules on their events, with no campaign file and no terminal.

given("daggerheart", "add Mira --hp 6").when("mark mira hp 2").then(HitPointsMarked("Mira", 2))
"""

import random
import tempfile
from functools import cache
from pathlib import Path

import pytest
from msgspec import json

from ledger import games
from ledger.core.commands import FORMAT, Create
from ledger.core.entry import Die
from ledger.core.hints import for_a_terminal
from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Event, Voice
from ledger.dice.sources import Dice, Typed
from ledger.kit.lines import Parsed, parse
from ledger.kit.outcome import Outcome
from ledger.kit.split import split
from ledger.mechanics.library import LIBRARY, Library
from projections.answer import step_details
from projections.countdowns import clocks
from projections.narration import events_to_tell, merged_sentences
from tests.support.driver import Driver


class LoadedDice(Dice):
    """The ledger's own dice or cards, which show the faces that a test chose."""

    def __init__(self, faces):
        super().__init__()
        self.faces_left = list(faces)

    def _next(self, role, sides):
        assert self.faces_left, f"the rule wants a further d{sides} for {role or 'a roll'}"
        assert 1 <= self.faces_left[0] <= sides
        return Die(role, sides, self.faces_left.pop(0), "sealed")

    def finish(self):
        assert not self.faces_left, f"the rule did not roll {self.faces_left}"


class SeededDice(Dice):
    """The ledger's own dice or cards, for a test that does not care what they show."""

    def __init__(self, seed):
        super().__init__()
        self.chance = random.Random(seed)

    def _next(self, role, sides):
        return Die(role, sides, self.chance.randint(1, sides), "sealed")


class Story:
    """A game in memory. `table` is its state, and these describe the latest command:

    step       its dice and events
    told       its events in words
    owed       what it newly asks someone to do, with the commands that do it
    reminders  what it leaves for the players to apply
    answer     all three of those texts
    """

    def __init__(self, game):
        self.game = games.load(game)
        self.table = self.game.empty
        self.number = 0
        self.library = Library(self.game.shelves, lambda: None)
        self.when(Create("Test", game, FORMAT))

    def with_sample_library(self):
        self.library = sample_library(self.game)
        return self

    def given(self, *past):
        """Play the past, which is any mix of events, commands and typed lines."""
        for happening in past:
            if isinstance(happening, Event):
                self.table = happening.apply(self.table)
            else:
                self.when(happening)
        return self

    def when(self, line, *, rolls=None, forgiving=False):
        """Run one command. `rolls` are the faces that the ledger rolls; typed ones go in `line`."""
        parsed = Parsed(line)
        if isinstance(line, str):
            parsed = parse(self.game.catalogue, split(line), None)
        command = self.game.with_library(self.table, parsed.command, self.library)
        command = self.game.admit(self.table, command, parsed.dice is not None)
        if parsed.dice is not None:
            dice = Typed(parsed.dice)
        elif rolls is not None:
            dice = LoadedDice(rolls)
        else:
            dice = SeededDice(self.number)
        before = self.table
        self.step, self.table = self.game.decide(
            before, command, dice, self.number + 1, forgiving=forgiving
        )
        self.number += 1
        self._describe(before)
        return self

    def _describe(self, before):
        """Put every step into words, so that a crash in doing so fails the test that caused it."""
        events = events_to_tell(self.step)
        # As in an answer, quiet events are left out unless they are of the kind that comes first.
        spoken = [
            event
            for event in events
            if event.voice() != Voice.QUIET or type(event) is type(events[0])
        ]
        self.told = " ".join([*merged_sentences(spoken), *self.step.full_command.remarks()])

        owed_before = self.game.panel(before).owed if self.number > 1 else ()
        owed = [
            f"{duty.text}: {duty.command}"
            for duty in self.game.panel(self.table).owed
            if duty not in owed_before
        ]
        for event in events:
            owed += [for_a_terminal([suggestion]) for suggestion in event.suggests()]
        self.owed = " ".join(owed)

        reminders = self.game.reminders(Outcome(self.step, before, self.table, self.library))
        self.reminders = " ".join(f"{reminder.text} {reminder.command}" for reminder in reminders)

        self.answer = f"{self.told} {self.owed} {self.reminders}"

    def then(self, *expected):
        """Check for exactly these events, public ones first. A class matches any of its events."""
        classes = {place for place, event in enumerate(expected) if isinstance(event, type)}
        actual = tuple(
            type(event) if place in classes else event
            for place, event in enumerate(self.step.full_events)
        )
        assert actual == expected
        return self

    def refused(self, line, cause="", **options):
        """Return the refusal, after checking that it has a hint and these words in its cause."""
        with pytest.raises(Refusal) as raised:
            self.when(line, **options)
        assert cause in raised.value.cause
        assert raised.value.hint
        return raised.value

    def refusal(self, line):
        """Return the cause and the hint of a line's refusal, as one text."""
        refusal = self.refused(line)
        return f"{refusal.cause} Hint: {refusal.hint}"

    def event(self, kind):
        """Return the latest command's only event of this kind."""
        (event,) = (event for event in self.step.full_events if isinstance(event, kind))
        return event

    def offers(self, who):
        """Return what a character's player can do with one tap, by its label."""
        return {offer.label: offer for offer in self.game.offers(self.table, who)}

    def gm_offers(self):
        """Return what only the GM can do with one tap, by its label."""
        return {offer.label: offer for offer in self.game.panel(self.table).for_gm(self.table)}

    def scores(self):
        """Return the latest command's rolls and damage, as a result card shows them."""
        return [score for event in self.step.full_events if (score := event.score())]

    @property
    def result(self):
        """The latest command's `dice` and `events`, and such facts as `total` and `outcome`."""
        return _as_json(step_details(self.step))

    def __getitem__(self, path):
        """Return a number of the state by its path in `status --json`, as in "Mira.hp.marked"."""
        facts = _as_json(self.game.facts(self.table))
        countdowns = {clock.name: _as_json(clock) for clock in clocks(self.table)}
        value = facts | {"countdowns": countdowns} | facts["characters"]
        for key in path.split("."):
            value = value[key]
        return value


def given(game, *past):
    return Story(game).given(*past)


def _as_json(value):
    return json.decode(json.encode(value))


def sample_library(game):
    return Library(game.shelves, _sample_library)


@cache
def _sample_library():
    with tempfile.TemporaryDirectory() as folder:
        table = Driver(str(Path(folder, "sample.ledger"))).given("new T", "library add --sample")
        with table.open() as campaign:
            return campaign.kept(LIBRARY)
