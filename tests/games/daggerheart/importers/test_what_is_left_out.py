"""A file is read whole, or the report says what was left."""

from pathlib import Path

import pytest

from tests.games.daggerheart.importers.support import (
    HAG,
    POLE,
    RIPPLE,
    as_csv,
    as_json,
    as_zip,
    names,
    numbers,
)
from tests.support.driver import read, write

STOAT = {
    "id": "S1",
    "name": "Soot Stoat",
    "tier": "1",
    "type": "Skulk",
    "desc": "Made up.",
    "difficulty": "12",
    "thresholdMajor": "6",
    "thresholdSevere": "11",
    "hp": "4",
    "stress": "2",
    "atk": "+1",
    "weaponName": "Teeth",
    "weaponRange": "Melee",
    "weaponDamage": "1d6+4 mag",
    "xp": "Chimneys +3",
    "source": "book 2",
    "features": [
        {"name": "Ashen", "type": "Passive", "desc": "The Stoat is resistant to magic damage."},
        {"name": "Puff", "type": "Action", "cost": "Mark a Stress", "desc": "to blind someone."},
    ],
}
WEIR = {"name": "Weir", "tier": "1", "type": "Social", "difficulty": "11", "impulses": "Flood"}
OTHER_TOOL = {
    "name": "Bog Crab",
    "difficulty": 12,
    "hp": 4,
    "majorThreshold": 6,
    "severeThreshold": 12,
    "attack": {"name": "Claw", "modifier": 1, "damage": "1d8+1"},
}
NOTE = "# Bog Crab\n\n```statblock\nname: Bog Crab\nhp: 4\ndifficulty: 12\n```\n"


def warnings(table, file):
    return [warning["reason"] for warning in table.json(f"library add {file}")["warnings"]]


@pytest.mark.parametrize(
    "document",
    [
        STOAT,
        [STOAT],
        {"adversaries": [STOAT]},
        {"name": "My pack", "data": {"foes": [STOAT]}},
        {"S1": STOAT},
        [POLE, STOAT, HAG],
    ],
)
def test_an_entry_is_known_by_its_fields_in_any_wrapper(table, document):
    assert warnings(table, as_json("a.json", document)) == []
    stoat = table.json("library show stoat")["numbers"]
    tactics = stoat["tactics"]
    assert stoat["thresholds"] == {"major": 6, "severe": 11}
    assert (tactics["damage"], tactics["types"]) == ("1d6+4", ["magic"])
    assert (tactics["experiences"], tactics["resists"]) == ({"Chimneys": 3}, ["magic"])
    assert tactics["features"]["Puff"]["stress"] == 1


def test_the_srds_entries_are_read_inside_a_wrapper(table):
    table.when(f"library add {as_json('a.json', {'foes': [HAG], 'cards': [RIPPLE]})}")
    assert names(table) == ["Pond Hag", "Ripple"]


def test_daggerforges_current_features_keep_their_texts_and_numbers(table):
    rich = [
        {"name": "Ashen", "type": "Passive", "richContent": "<p>It is immune to magic damage.</p>"},
        {"name": "Puff", "type": "Action", "cost": "2 Fear", "richContent": "<p>Blind.</p>"},
    ]
    file = as_json("data.json", {"adversaries": [STOAT | {"features": rich}]})
    tactics = numbers(table, file, "stoat")["tactics"]
    assert (tactics["immune"], tactics["features"]["Puff"]["fear"]) == (["magic"], 2)
    assert table.json("library show stoat")["texts"]["Ashen"] == "It is immune to magic damage."


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"armor": 2}, "not read: armor"),
        ({"resists": ["physical"]}, "not read: resists"),
        ({"phase two": {"hp": "3"}}, "not read: phase two"),
        ({"feats": [{"name": "Dunk", "text": "Splash.", "uses": 2}]}, "not read: feats.uses"),
        ({"feats": [{"name": "Dunk", "cost": "1 HP"}]}, "not read: feats.cost"),
        ({"feats": [{"name": "Dunk", "cost": "1 Hope"}]}, "Dunk costs 1 Hope, which is not"),
        ({"thresholds": None}, "it has no thresholds"),
        ({"thresholds": "None"}, "it has no thresholds"),
        ({"damage": ""}, "it has no damage"),
        ({"atk": None}, "it has no attack modifier"),
        ({"type": "Minion"}, "no feature such as Minion (3)"),
        ({"type": "Horde"}, "no feature such as Horde"),
    ],
)
def test_what_an_entry_leaves_or_lacks_is_reported_each_time(table, change, said):
    file = as_json("a.json", [HAG | change])
    assert "Check Pond Hag: " in (report := table.when(f"library add {file}"))
    assert said in report
    assert [said in warning for warning in warnings(table, file)] == [True]


def test_fields_without_a_rule_and_a_minions_thresholds_need_no_warning(table):
    minion = {"type": "Minion", "hp": 1, "thresholds": "None", "feats": [{"name": "Minion (3)"}]}
    harmless = {"id": 7, "img": "a1.png", "habitat": "ponds", "armor": None}
    assert warnings(table, as_json("a.json", [HAG | minion | harmless])) == []


def test_a_csv_reports_an_unknown_or_repeated_column(table):
    header, row = read(as_csv("a.csv", HAG)).splitlines()
    write("a.csv", f"{header},Armor,Damage\n{row},2,1d4 mag\n")
    assert warnings(table, "a.csv") == ["not read: Armor and column 16 Damage"]
    assert table.json("library show hag")["numbers"]["tactics"]["damage"] == "2d8+1"


def test_homebrew_without_thresholds_or_damage_is_reported(table):
    write("a.toml", "[[adversary]]\nname = 'Sack'\nhp = 3\ndifficulty = 8")
    assert [warning.split(",")[0] for warning in warnings(table, "a.toml")] == [
        "it has no thresholds",
        "it has no damage",
    ]


def test_homebrew_may_have_fixed_dice(table):
    write("a.toml", "[[weapon]]\nname = 'Keg'\ntrait = 'agility'\ndamage = '3d6'\nfixed = true")
    assert table.given("library add a.toml", "equip bram keg")["Bram.weapons.Keg.damage"] == "3d6"


def test_other_kinds_in_a_list_are_named(table):
    report = table.json(f"library add {as_json('a.json', [HAG, WEIR, {'name': 'Rope'}])}")
    assert [skip["name"] for skip in report["skipped"]] == ["Rope"]
    assert (report["added"]["adversary"], report["added"]["environment"]) == (1, 1)


@pytest.mark.parametrize("command", ["library add", "import"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("crab.md", NOTE), ("crab.txt", NOTE), ("crab.md", "# Crab\n\n**Difficulty:** 12, HP: 4\n")],
)
def test_a_markdown_note_is_refused_by_name(table, command, name, text):
    refusal = table.refused(f"{command} {write(name, text)}")
    assert "Markdown" in refusal
    assert "[[adversary]]" in refusal


def test_markdown_with_a_table_and_quoted_prose_is_not_called_broken_csv(table):
    text = '| Name | HP | Difficulty |\n|---|---|---|\n| Crab | 4 | 12 |\n\n"Crab" is made up.\n'
    assert "Markdown" in table.refused(f"library add {write('list.md', text)}")


def test_markdown_notes_in_a_folder_or_a_zip_are_counted(table):
    Path("vault").mkdir()
    write("vault/crab.md", NOTE)
    assert "1 Markdown file" in table.refused("library add vault")
    as_zip("vault.zip", {"crab.md": NOTE, "eel.md": NOTE, "data.json": [STOAT]})
    assert "2 Markdown files" in table.when("library add vault.zip")


@pytest.mark.parametrize("command", ["library add", "import"])
@pytest.mark.parametrize(
    "document",
    [
        [OTHER_TOOL],
        {"adversaries": [HAG | {"hp": 2, "hpMax": 7}]},
        [{"name": "Bog Crab", "stats": {"difficulty": 12, "hp": 4}}],
        [{"name": "Ripple", "level": 1, "domain": "River", "text": "Wet.", "recallCost": 1}],
        {"cartes": [{"nom": "Vague", "niveau": 1, "rappel": 2}]},
    ],
)
def test_another_tools_layout_is_refused_with_the_way_to_homebrew(table, command, document):
    refusal = table.refused(f"{command} {as_json('a.json', document)}")
    assert "another tool's layout" in refusal or "some tool other than Foundry" in refusal
    assert "[[adversary]]" in refusal
    assert names(table) == []


def test_import_points_a_library_file_to_the_library(table):
    homebrew = write("a.toml", "[[class]]\nname = 'Eeler'\nhp = 5\nevasion = 11")
    for file in (as_json("a.json", [STOAT]), as_csv("a.csv", HAG), homebrew):
        assert "ledger library add" in table.refused(f"import {file}")


def test_a_key_that_is_not_valid_unicode_is_still_reported(table):
    assert warnings(table, as_json("a.json", [HAG | {"\ud800x": 1}])) == ["not read: ?x"]


@pytest.mark.parametrize("field", ["modifiedDamage", "lastStand", "artilleryDamage"])
def test_a_rule_field_that_starts_like_bookkeeping_is_reported(table, field):
    entry = HAG | {field: "2d10", "lastModified": "2026-01-01", "artist": "No. 7"}
    warnings = table.json(f"library add {as_json('a.json', [entry])}")["warnings"]
    assert f"not read: {field}" in [warning["reason"] for warning in warnings]
