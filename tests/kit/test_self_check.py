"""A game says what it lacks when it is built, rather than at the table."""

from types import SimpleNamespace
from typing import Annotated

import pytest

from ledger import games
from ledger.kit import Ask, Command, Event, Game, Named, Refusal, Section, Word, decides
from ledger.mechanics.table import Table

PLAY = Section("play")


class Shout(Command, tag="shout"):
    """Shout a word."""

    usage = PLAY("shout WORD", "shout hey")
    word: Annotated[Word, Ask("The word.")]


class Shouted(Event, tag="shouted"):
    says = "Someone shouts {word}."
    word: str


class Wordless(Event, tag="wordless"):
    pass


class Unusable(Command, tag="unusable"):
    """It has no usage."""


class Unexplained(Command, tag="unexplained"):
    usage = PLAY("unexplained")


class Unasked(Command, tag="unasked"):
    """Nobody can give its field."""

    usage = PLAY("unasked")
    word: Word


class Paint(Command, tag="paint"):
    """Its kind of name is the game's to list."""

    usage = PLAY("paint COLOUR")
    colour: Annotated[Word, Named("colour"), Ask("The colour.")]


class Misshapen(Command, tag="misshapen"):
    """Its syntax has a place for no field."""

    usage = PLAY("misshapen THING")


class Unhooked(Command, tag="unhooked"):
    """It has a hook's method without the hook's base class."""

    usage = PLAY("unhooked")

    def once(self, events):
        return [("", "unhooked")]


def rule_for(command):
    @decides(command)
    def rule(turn, command):
        yield Shouted("hey")

    return rule


def built(*parts, **more):
    module = SimpleNamespace(
        __name__="tiny", **{f"part{at}": part for at, part in enumerate(parts)}
    )
    game = Game(name="tiny", title="Tiny", table=Table, modules=[module], **more)
    game.check()
    return game


@pytest.mark.parametrize("name", games.GAMES)
def test_each_game_that_ships_passes(name):
    assert games.load(name).check() is None


def test_a_game_needs_only_a_name_a_table_and_its_modules():
    game = built(Shout, Shouted, rule_for(Shout))
    assert {"shout", "note", "undo", "countdown-add"} <= game.catalogue.verbs.keys()
    assert (game.revision, game.panel(game.empty).party) == (1, ())
    assert built(Paint, rule_for(Paint), names={"colour": ("red",)}).known(
        None, "colour", None
    ) == ("red",)


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        (Unusable, "the command unusable has no usage"),
        (Unexplained, "the command unexplained has no docstring"),
        (Unasked, "the field word of unasked has no Ask"),
        (Paint, "`names` lacks 'colour', which paint uses"),
        (Misshapen, "no field of misshapen has the shape THING"),
        (Unhooked, "unhooked has `once`, so it must extend hooks.HappensOnce"),
    ],
)
def test_a_command_that_cannot_be_given_is_named(command, fault):
    with pytest.raises(Refusal, match=f"Tiny is not finished: {fault}"):
        built(command, rule_for(command))


def test_a_missing_rule_and_missing_words_are_named_together():
    with pytest.raises(Refusal) as raised:
        built(Shout, Wordless)
    assert "shout has no rule: write one with @decides(Shout)" in raised.value.cause
    assert "the event wordless has no words" in raised.value.cause
