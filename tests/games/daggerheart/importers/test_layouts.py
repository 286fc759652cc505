import copy
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from ledger.core.refusals import Refusal
from ledger.games.daggerheart.game import GAME
from ledger.games.daggerheart.importers import IMPORTERS
from ledger.importers.library.collector import Collector
from ledger.importers.library.files import File
from ledger.mechanics.library import encode_library
from tests.games.daggerheart.importers.support import (
    EELER,
    HAG,
    HAG_FEATURES,
    POLE,
    RIPPLE,
    SMOCK,
    as_csv,
    as_json,
    numbers,
)
from tests.support.driver import read, write

NO_COST = {"hope": 0, "stress": 0, "fear": 0}
LAYOUTS = {
    "current JSON": lambda: as_json("a.json", [HAG | {"feature": HAG_FEATURES}]),
    "older JSON": lambda: as_json("a.json", [HAG | {"feats": HAG_FEATURES}]),
    "current CSV": lambda: as_csv("a.csv", HAG, HAG_FEATURES),
    "older CSV": lambda: as_csv("a.csv", HAG | {"name": "POND HAG"}, HAG_FEATURES, "Feat"),
    "under a title": lambda: write(
        "a.csv", "My foes\n\n" + read(as_csv("a.csv", HAG, HAG_FEATURES))
    ),
    "semicolons": lambda: as_csv("a.csv", HAG, HAG_FEATURES, delimiter=";"),
}


def die(dice, bonus=None, count=1, formula=None):
    custom = {"enabled": formula is not None, "formula": formula}
    return {"dice": dice, "bonus": bonus, "flatMultiplier": count, "custom": custom}


HIT = {"type": ["magical"], "value": die("d8", -1, 2), "valueAlt": die("d4", 1)}
GNATS = {
    "name": "Gnats",
    "type": "adversary",
    "system": {
        "tier": 1,
        "type": "horde",
        "difficulty": 9,
        "damageThresholds": {"major": 0, "severe": 0},
        "resources": {"hitPoints": {"value": 1, "max": 4}, "stress": {"max": 2}},
        "resistance": {"physical": {"immunity": True}},
        "experiences": {"x1": {"name": "Whining", "value": 2}},
        "attack": {"range": "veryClose", "roll": {"bonus": None}, "damage": {"main": HIT}},
    },
    "items": [
        {
            "name": "Itch",
            "type": "feature",
            "system": {
                "featureForm": "action",
                "description": "<p><b>Mark a Stress</b> to have the @Lookup[@name] deal "
                "[[/r d6]] &amp; flee.</p>",
            },
        }
    ],
}
LID = {
    "name": "Lid",
    "type": "weapon",
    "system": {
        "tier": 2,
        "secondary": True,
        "burden": "oneHanded",
        "attack": {
            "roll": {"trait": "strength"},
            "damage": {"parts": [{"type": ["physical"], "value": die("d4", 2)}]},
        },
    },
    "effects": [
        {
            "name": "Wide",
            "description": "-1 to Evasion",
            "changes": [
                {"key": "system.evasion", "mode": 2, "value": "-1"},
                {"key": "system.armorScore", "mode": 2, "value": "ITEM.@system.tier + 1"},
            ],
        },
        {
            "name": "Braced",
            "description": "While you kneel, it is better.",
            "changes": [{"key": "system.damageThresholds.major", "mode": 2, "value": "2"}],
        },
    ],
}
FORGED = {
    "adversaries": [
        {
            "name": "水獭",
            "type": "Skulk",
            "difficulty": "12",
            "thresholdMajor": "5",
            "thresholdSevere": "",
            "hp": "3",
            "stress": "",
            "atk": "2",
            "weaponDamage": "1d6+2 魔法",
            "xp": "游泳+3",
            "features": [
                {"name": "潜", "type": "Action", "cost": "Spend a Fear", "desc": "下潜。"}
            ],
        }
    ],
    "environments": [{"name": "Weir", "tier": "1", "difficulty": "11"}],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_adversary_is_the_same_in_every_layout_of_the_srd(table, layout):
    assert numbers(table, LAYOUTS[layout](), "hag") == {
        "hp": 7,
        "stress": 4,
        "thresholds": {"major": 9, "severe": 18},
        "difficulty": 15,
        "tactics": {
            "name": "Pond Hag",
            "tier": 2,
            "role": "solo",
            "attack": "+2d4",
            "weapon": "Oar",
            "range": "Very Close",
            "damage": "2d8+1",
            "types": ["physical", "magic"],
            "direct": False,
            "always_direct": False,
            "minion": 0,
            "horde": "",
            "momentum": True,
            "resists": ["magic"],
            "immune": [],
            "experiences": {"Deals": 3, "Deep Water": 2},
            "features": {"Dunk": NO_COST | {"fear": 2}, "Brew": NO_COST},
            "mechanics": ANY,
            "reactions": ["Brew"],
        },
    }
    texts = table.json("library show hag")["texts"]
    assert texts["Dunk"] == "Spend 2 Fear to leave a target Vulnerable."
    assert texts["Brew"] == "Countdown (4). When she is hit, the pot stirs."


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"thresholds": "None"}, {"thresholds": None}),
        ({"thresholds": "4/None"}, {"thresholds": {"major": 4, "severe": None}}),
        ({"tier": "1e+00", "hp": "1.2E+01", "atk": "+2.0"}, {"tier": 1, "hp": 12, "attack": "+2"}),
        ({"atk": "0"}, {"attack": "+0"}),
        ({"atk": "−3"}, {"attack": "-3"}),
        ({"hp": 7.0, "damage": "3 Magic"}, {"hp": 7, "damage": "3", "types": ["magic"]}),
        ({"damage": "1d6 + 2 direct phy"}, {"damage": "1d6+2", "direct": True}),
        (
            {"type": "Horde (/HP)", "feats": [{"name": "Horde (1d4+1) - Passive"}]},
            {"horde": "1d4+1"},
        ),
        ({"feats": [{"name": "Minion (13) - Passive"}]}, {"minion": 13, "features": {}}),
    ],
)
def test_a_stat_blocks_oddities(table, change, expected):
    block = numbers(table, as_json("a.json", [HAG | change]), "hag")
    assert {key: (block | block["tactics"])[key] for key in expected} == expected


def test_gear_classes_and_cards_of_the_srd(table):
    older = POLE | {"damage": "d10+1 phy or mag", "feat_text": "-1 to Finesse"}
    pole = numbers(table, as_json("w.json", [older]), "pole")
    assert (pole["trait"], pole["damage"], pole["hands"]) == ("strength", "d10+1", 2)
    assert (pole["either"], pole["bonuses"]["traits"]) == (True, {"finesse": -1})
    smock = numbers(table, as_csv("a.csv", SMOCK, [{"name": "Stiff", "text": "-1 Evasion"}]), "tar")
    assert (smock["thresholds"], smock["score"]) == ({"major": 7, "severe": 16}, 4)
    assert smock["bonuses"]["evasion"] == -1
    assert numbers(table, as_json("c.json", [RIPPLE]), "ripple")["recall"] == 2
    assert table.json("library show ripple")["texts"] == {"Ripple": "Choose one: • Splash. • Sink."}


@pytest.mark.parametrize(
    "hope",
    [
        {"hope_feat_name": "Wriggle", "hope_feat_text": "Spend 3 Hope to get free."},
        {"hope_feature_name": "Wriggle", "hope_feature_text": "**Spend 3 Hope** to get free."},
        {"description": "EELER’S HOPE FEATURE\nWriggle: Spend 3 Hope  to\ngo.\nCLASS FEATURES"},
    ],
)
def test_a_class_has_its_hope_feature(table, hope):
    eeler = numbers(table, as_json("c.json", [EELER | hope]), "eeler")
    assert eeler == eeler | {
        "hope_feature": "Wriggle",
        "hp": 5,
        "evasion": 11,
        "domains": ["River", "Net"],
        "features": {"Wriggle": NO_COST | {"hope": 3}},
    }


@pytest.mark.parametrize("damage", [{"main": HIT}, {"parts": [HIT]}, {"parts": {"hitPoints": HIT}}])
def test_a_foundry_adversary_in_each_version(table, damage):
    gnats = copy.deepcopy(GNATS)
    gnats["system"]["attack"]["damage"] = damage
    block = numbers(table, as_json("g.json", gnats), "gnats")
    assert (block["hp"], block["stress"], block["thresholds"]) == (4, 2, None)
    expected = {
        "attack": "+0",
        "range": "Very Close",
        "damage": "2d8-1",
        "horde": "1d4+1",
        "types": ["magic"],
        "immune": ["physical"],
        "experiences": {"Whining": 2},
        "features": {"Itch": NO_COST | {"stress": 1}},
    }
    assert {key: block["tactics"][key] for key in expected} == expected
    assert "have the Gnats deal d6 & flee." in table.when("library show gnats")


def test_foundrys_leftover_dice_are_not_read(table):
    gnats = copy.deepcopy(GNATS)
    gnats["system"]["type"] = "minion"
    gnats["system"]["attack"]["damage"]["main"]["value"] = die("d6", formula="1")
    tactics = numbers(table, as_json("g.json", gnats), "gnats")["tactics"]
    assert (tactics["damage"], tactics["horde"]) == ("1", "")


def test_a_foundry_adversary_that_effects_build_is_named(table):
    change = {"key": "system.resources.hitPoints.max", "type": "add", "value": 7}
    barge = GNATS | {"name": "Barge", "effects": [{"system": {"changes": [change]}}]}
    report = table.json(f"library add {as_json('g.json', [barge, GNATS])}")
    assert report["added"]["adversary"] == 1
    assert [(skip["name"], "effects" in skip["reason"]) for skip in report["skipped"]] == [
        ("Barge", True)
    ]


def test_foundry_gear_counts_each_standing_bonus_once(table):
    lid = numbers(table, as_json("l.json", LID), "lid")
    assert (lid["damage"], lid["secondary"], lid["hands"]) == ("d4+2", True, 1)
    assert {key: n for key, n in lid["bonuses"].items() if n} == {"evasion": -1, "armor": 3}


@pytest.mark.parametrize("score", [{"baseScore": 3}, {"armor": {"current": 1, "max": 3}}])
def test_foundry_armor(table, score):
    system = {"tier": 1, "baseThresholds": {"major": 5, "severe": 9}} | score
    vest = numbers(
        table, as_json("v.json", {"name": "Vest", "type": "armor", "system": system}), "v"
    )
    assert (vest["score"], vest["thresholds"]) == (3, {"major": 5, "severe": 9})


def test_daggerforge(table):
    assert table.json(f"library add {as_json('data.json', FORGED)}")["skipped"][0]["name"] == "Weir"
    otter = table.json("library show 水獭")["numbers"]
    assert (otter["stress"], otter["thresholds"]) == (0, {"major": 5, "severe": None})
    tactics = otter["tactics"]
    assert (tactics["attack"], tactics["types"]) == ("+2", ["magic"])
    assert (tactics["experiences"], tactics["features"]["潜"]["fear"]) == ({"游泳": 3}, 1)


def test_homebrew_as_people_write_it(table):
    write(
        "mine.toml",
        """
        [Adversaries."Old Pike"]
        type = "Bruiser"
        Difficulty = 14
        thresholds = [8, 15]
        HP = 6
        atk = 2
        damage = 4
        experiences = { Lurking = 2 }
        actions.Gulp = { text = "Made up.", fear = 2, stress = 1 }

        [armour]
        name = "Waders"
        thresholds = { major = 4, severe = 9 }
        score = 2
        features = ["Damp: -1 to Presence"]
        """,
    )
    tactics = numbers(table, "mine.toml", "pike")["tactics"]
    assert (tactics["role"], tactics["attack"], tactics["damage"]) == ("bruiser", "+2", "4")
    assert tactics["features"] == {"Gulp": {"hope": 0, "stress": 1, "fear": 2}}
    assert table.json("library show waders")["numbers"]["bonuses"]["traits"] == {"presence": -1}


def places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from places(part)


SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.just("2d0")
JUNK = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.just("name"), SCALARS)
DOCUMENTS = [
    [HAG | {"feature": HAG_FEATURES}],
    [POLE],
    [SMOCK],
    [EELER],
    [RIPPLE],
    GNATS,
    LID,
    FORGED,
]


@settings(max_examples=400)
@given(st.sampled_from(DOCUMENTS), st.integers(0, 10_000), JUNK)
def test_any_one_wrong_field_is_refused_or_can_be_stored(document, place, junk):
    document = copy.deepcopy(document)
    every = list(places(document))
    holder, key = every[place % len(every)]
    holder[key] = junk
    collector = Collector(GAME, IMPORTERS.library)
    try:
        collector.read(File("odd.json", json.encode(document)))
    except Refusal as refusal:
        said = refusal.cause
    else:
        said = "odd.json: "
        stored = json.decode(encode_library(collector.listings.values()))
        for listing in collector.listings.values():
            numbers = json.encode(stored[listing.kind][listing.name]["numbers"])
            assert json.decode(numbers, type=type(listing.numbers)) == listing.numbers
    assert said.startswith("odd.json: ")
