import json

import pytest
from jsonschema import Draft202012Validator
from msgspec import to_builtins

from ledger import games
from ledger.kit.lines import parse
from ledger.kit.split import split
from tests.support.driver import Driver, ledger
from tests.support.explore import Search


class AnyCampaign:
    def session_start(self, session):
        return 2

    def secret_countdown(self, name):
        return 2


@pytest.fixture(params=games.GAMES)
def game(request):
    return games.load(request.param)


@pytest.fixture
def schema(game):
    return json.loads(ledger(f"schema --game {game.name}").out)


@pytest.fixture
def validator(schema):
    made = Draft202012Validator
    made.check_schema(schema)
    return made(schema)


def by_tag(schema):
    found = (schema["$defs"][each["$ref"].removeprefix("#/$defs/")] for each in schema["oneOf"])
    return {each["properties"]["do"]["enum"][0]: each for each in found}


def stored(command):
    return json.loads(json.dumps(to_builtins(command)))


def test_every_command_is_there_with_its_help_and_who_may_give_it(game, schema):
    found = by_tag(schema)
    assert found.keys() == game.commands.keys()
    for tag, verb in game.catalogue.verbs.items():
        assert found[tag]["description"].split() == verb.help.split()
        assert (found[tag]["x-by"], found[tag]["x-syntax"]) == (verb.usage.by, verb.usage.syntax)
        for name in verb.fields.keys() & found[tag]["properties"].keys():
            assert found[tag]["properties"][name]["description"] == verb.fields[name].ask.help
    assert [found[tag]["x-by"] for tag in ("note", "settings", "new")] == [
        "players",
        "gm",
        "ledger",
    ]


def test_a_field_has_its_bounds_its_default_and_its_kind_of_name():
    tick = by_tag(json.loads(ledger("schema").out))["countdown-tick"]
    assert (tick["required"], tick["additionalProperties"]) == (["do", "countdown"], False)
    assert tick["properties"]["countdown"]["x-names"] == "countdown"
    amount = tick["properties"]["amount"]
    assert (amount["type"], amount["minimum"], amount["default"]) == ("integer", 1, 1)


def test_the_schema_is_that_of_the_campaigns_own_game():
    table = Driver().given("new T --game jackrealms")
    assert table.json("schema")["title"] == "A command of Jackrealms"
    assert "no game" in table.refused("schema --game chess")


def test_every_example_is_its_own_command_and_is_valid(game, validator):
    for verb in game.catalogue.verbs.values():
        for line in verb.usage.examples:
            command = parse(game.catalogue, split(line), AnyCampaign()).command
            assert type(command) is verb.command, line
            validator.validate(stored(command))


def test_what_random_play_stores_is_valid(game, validator):
    for _, node in zip(range(60), Search(game, seed=1), strict=False):
        validator.validate(stored(node.step.full_command))


@pytest.mark.parametrize(
    "wrong",
    [
        {"do": "fly"},
        {"do": "note"},
        {"do": "note", "text": 3},
        {"do": "note", "text": "a", "colour": "red"},
        {"do": "countdown-tick", "countdown": "Flood", "amount": 0},
    ],
)
def test_a_wrong_command_is_not_valid(validator, wrong):
    assert not validator.is_valid(wrong)
