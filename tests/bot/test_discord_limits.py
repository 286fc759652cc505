"""Slash commands, messages and suggestions stay within Discord's documented limits."""

import re
from itertools import combinations

import pytest

from ledger import games
from ledger.bot import slash_commands
from ledger.bot.markup import LONGEST_MESSAGE, safe_text, split_into_messages, utf16_length
from ledger.bot.options import fitting

MIXES = [mix for count in range(1, 5) for mix in combinations(games.GAMES, count)]


def checked_length(item):
    """Check a command or an option against the limits, and return how many characters it has."""
    options = item.get("options", [])
    assert re.fullmatch(r"[a-z0-9_-]{1,32}", item["name"])
    assert 1 <= len(item["description"]) <= 100
    assert len({option["name"] for option in options}) == len(options) <= 25
    required = [bool(option.get("required")) for option in options]
    assert required == sorted(required, reverse=True)
    assert not (item.get("autocomplete") and item["type"] != slash_commands.TEXT)
    return len(item["name"] + item["description"]) + sum(map(checked_length, options))


def test_any_mix_of_games_is_within_discords_limits():
    for mix in MIXES:
        played = list(map(games.load, mix))
        commands = slash_commands.of_games(played)
        families = {word for game in played for word in game.catalogue.families}
        assert {command["name"] for command in commands} == families
        assert len(commands) <= 100
        assert max(map(checked_length, [*commands, *slash_commands.for_every_server()])) <= 8000


@pytest.mark.parametrize("letter", ["*", "😀", "@", "\n", "word "])
def test_any_text_fits_its_messages(letter):
    assert (
        max(
            map(
                utf16_length,
                split_into_messages([safe_text(letter * 10_000, letter * 300, small=True)]),
            )
        )
        <= LONGEST_MESSAGE
    )


def test_choices_are_few_and_short():
    choices = fitting(["x" * 101, "ax", *(f"x{n}" for n in range(40))], "X")
    assert choices == [f"x{n}" for n in range(25)]
