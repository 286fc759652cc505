"""Importing a party from a hand-written TOML file."""

import pytest

from tests.support.driver import Driver, write


@pytest.mark.parametrize(
    "text",
    [
        '[[character]]\nname = "Wren"\nhp = 6\nthresholds = "7/14"\ntraits = { agility = 2 }',
        "[Wren]\nHP = 6\nThresholds = [7, 14]\nAgility = +2",
        'title = "Us"\n[characters.Wren]\nclass = "Ranger"\nthresholds = { severe = 14, '
        'major = 7 }\n[characters.Wren.traits]\nagi = "+2"',
    ],
)
def test_a_party_is_read_from_toml_in_any_usual_shape(table, text):
    table.when(f"import {write('party.toml', text)}")
    assert [
        table[f"Wren.{path}"] for path in ("hp.max", "thresholds.severe", "traits.agility")
    ] == [6, 14, 2]


def test_a_partys_class_may_come_from_the_library(table):
    table.when("library add --sample")
    table.when("import " + write("party.toml", '[Oda]\nclass = "ferryman"'))
    assert (table["Oda.hp.max"], list(table["Oda.features"])) == (6, ["Safe Passage"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[A]\nhp = 6\n[B]\nhp = 13", "B: "),
        ("[A]\nhp = 6\n[B]\nlevel = 2", "B needs"),
        ("[A]\nhealth = 6", "no key called 'health'"),
        ("[A]\nname = Wren", "line 2"),
    ],
)
def test_one_bad_character_keeps_the_whole_party_out(table, text, cause):
    assert cause in table.refused(f"import {write('party.toml', text)}")


@pytest.mark.parametrize(
    ("game", "keys", "path", "value"),
    [
        ("fallen-empire", 'harm = "1/1/0"\npath = "fire"', "harm", [None, None]),
        ("freedom-fantasies", "hp = 8\nability = { fight = 2 }", "abilities", {"fight": 2}),
        ("jackrealms", 'items = ["torch"]', "equipment", {"torch": "ready"}),
    ],
)
def test_every_game_takes_a_party_from_toml(game, keys, path, value):
    assert (
        Driver().given(f"new T --game {game}", "import " + write("party.toml", f"[Oda]\n{keys}"))[
            f"Oda.{path}"
        ]
        == value
    )
