"""The command line that an audit shows can be typed again, and hides a secret."""

import pytest

from ledger import games
from ledger.games.daggerheart.commands import LevelUp
from ledger.kit.lines import parse
from ledger.kit.split import split
from ledger.mechanics.library import Library
from projections.command_line import line_of
from tests.support.random_story import story


def sets_a_negative_level_up(command):
    """Only Python can give one: in a typed level-up, a sign makes a change."""
    values = (
        (*command.traits.values(), *command.experiences.values())
        if type(command) is LevelUp
        else ()
    )
    return any(isinstance(value, int) and value < 0 for value in values)


@pytest.mark.parametrize("name", games.GAMES)
def test_the_command_of_an_audit_can_be_typed_again(name):
    for game, table, step in story(name, 400):
        command = step.full_command
        if (line := line_of(step)) and not sets_a_negative_level_up(command):
            typed = parse(game.catalogue, split(line), None)
            again = game.with_library(table, typed.command, Library(game.shelves, lambda: None))
            assert game.admit(table, again) == command, line


def test_the_command_of_a_correction_holds_the_new_one_unless_that_is_secret(table):
    table.given("roll mira", "correct 5 'roll mira 3,4'")
    assert table.json("audit 6")["line"] == 'correct 5 "roll Mira --dice 3,4"'
    table.given("dice d6 --secret", "correct 7 'dice d6+737'")
    assert "737" in table.json("audit 8")["line"]
    assert table.json("audit 8 --players")["line"] == ""
