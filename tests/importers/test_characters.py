import json

import pytest

from ledger.games.daggerheart.blocks import TRAITS
from tests.support.driver import Driver, read, write


def item(kind, name, *changes, **system):
    effects = [
        {
            "transfer": True,
            "system": {
                "changes": [{"key": key, "type": "add", "value": value} for key, value in changes]
            },
        }
    ]
    return {
        "type": kind,
        "name": name,
        "effects": effects,
        "system": {"description": "CARD TEXT", **system},
    }


RANGER = item("class", "Ranger", hitPoints=6, evasion=12)
COAT = item(
    "armor",
    "Coat",
    ("system.evasion", 1),
    equipped=True,
    armor={"current": 1, "max": 3},
    baseThresholds={"major": 5, "severe": 11},
)


def actor(*items, kind="character"):
    choices = [
        {"type": "hitPoint", "value": 1, "data": []},
        {"type": "trait", "value": None, "data": ["agility"]},
        {"type": "experience", "value": 1, "data": ["x1"]},
    ]
    system = {
        "resources": {
            "hitPoints": {"value": 2, "max": None},
            "stress": {"value": 1, "max": None},
            "hope": {"value": 4},
        },
        "traits": {trait: {"value": 1} for trait in TRAITS},
        "experiences": {"x1": {"name": "Patient", "value": 2}},
        "gold": {"handfuls": 1, "bags": 2},
        "scars": 1,
        "levelData": {"level": {"current": 3}, "levelups": {"2": {"selections": choices}}},
    }
    return write(
        "actor.json", json.dumps({"name": "Wren", "type": kind, "system": system, "items": items})
    )


def test_an_actors_hp_and_thresholds_are_derived_and_shown(table):
    card = item("domainCard", "Vines", ("system.evasion", 5), recallCost=2, inVault=True)
    call = item(
        "feature",
        "Call",
        ("system.damageThresholds.major", "@prof"),
        actions={"a": {"uses": {"max": "2", "recovery": "longRest"}}},
    )
    said = table.when(f"import {actor(RANGER, COAT, card, call)}")
    assert "HP slots: 6 (Ranger) + 1 (level 2) = 7" in said
    assert "Call changes Major threshold by a formula" in said
    expected = {
        "hp": {"marked": 2, "max": 7},
        "armor": {"marked": 1, "max": 3},
        "thresholds": {"major": 8, "severe": 14},
        "evasion": 13,
        "hope": {"value": 4, "max": 5},
        "experiences": {"Patient": 3},
        "vault": ["Vines"],
        "features": {"Call": {"left": 2, "uses": 2, "per": "long-rest"}},
    }
    assert {key: table["Wren"][key] for key in expected} == expected
    assert "CARD TEXT" not in (table.when("export gm.jsonl --gm") and read("gm.jsonl"))
    assert table.json("import actor.json")["already"] == 1
    assert "Wren" not in table.given("undo")["characters"]


def test_armor_that_is_not_worn_is_not_counted(table):
    assert "Coat is not equipped" in table.when(
        f"import {actor(RANGER, COAT | {'system': COAT['system'] | {'equipped': False}})}"
    )
    assert table["Wren.thresholds"] == {"major": 3, "severe": 6}


def test_what_cannot_be_derived_is_asked_for(table):
    assert "--set hp=N" in table.refused(f"import {actor()}")
    assert table.given("import actor.json --set hp=5")["Wren.hp.max"] == 5


def test_a_companion_is_not_a_character(table):
    assert "'companion'" in table.refused(f"import {actor(kind='companion')}")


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
