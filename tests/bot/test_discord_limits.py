"""Slash commands, messages and suggestions stay within Discord's documented limits."""

import re
from itertools import combinations

import pytest

from ledger import games
from ledger.bot import everyday, slash_commands
from ledger.bot.markup import LONGEST_MESSAGE, safe_text, split_into_messages, utf16_length
from ledger.bot.suggestions import fitting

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


def test_any_mix_of_games_is_within_discords_limits_and_lists_few_commands_for_a_player():
    for mix in MIXES:
        commands = slash_commands.of_games(map(games.load, mix)) + slash_commands.for_every_server()
        assert max(map(checked_length, commands)) <= 8000
        listed = [command for command in commands if "default_member_permissions" not in command]
        assert len(listed) <= 15
        options = [option for command in listed for option in command["options"]]
        assert slash_commands.SUBCOMMAND not in {option["type"] for option in options}


@pytest.mark.parametrize("name", games.GAMES)
def test_a_game_on_its_own_has_room_for_all_its_everyday_commands(name):
    def paths(item, above=()):
        path = (*above, item["name"])
        inner = [each for each in item["options"] if each["type"] <= slash_commands.GROUP]
        return {found for each in inner for found in paths(each, path)} or {path}

    game = games.load(name)
    registered = {path for command in slash_commands.of_games([game]) for path in paths(command)}
    assert registered == {*everyday.of_game(game), ("gm", "seat"), ("gm", "unseat")}


def test_subcommands_that_do_not_fit_are_left_to_do(monkeypatch):
    monkeypatch.setattr(slash_commands, "LONGEST_COMMAND", 2000)
    *_, for_gm = slash_commands.of_games([games.load(games.DEFAULT)])
    assert 1500 < checked_length(for_gm) <= 2000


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
