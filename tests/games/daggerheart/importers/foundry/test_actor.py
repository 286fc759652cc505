import json

import pytest

from ledger.games.daggerheart.stat_blocks import TRAITS
from tests.support.driver import read, write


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


def weapon(name, *changes, secondary=False, trait="agility"):
    hit = {"type": ["physical"], "value": {"dice": "d8", "bonus": 3, "multiplier": "prof"}}
    attack = {"roll": {"trait": trait}, "damage": {"main": hit}}
    return item("weapon", name, *changes, equipped=True, secondary=secondary, attack=attack, tier=1)


def actor(*items, kind="character", effects=(), **more):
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
    if "proficiency" in more:
        choices.append({"type": "proficiency", "value": 1, "data": []})
        system["levelData"]["levelups"]["2"]["achievements"] = {"proficiency": 1}
    document = {"name": "Wren", "type": kind, "system": system | more, "items": items}
    return write("actor.json", json.dumps(document | {"effects": effects}))


def test_an_actors_hp_and_thresholds_are_derived_and_shown(table):
    card = item("domainCard", "Vines", ("system.evasion", 5), recallCost=2, inVault=True)
    call = item(
        "feature",
        "Call",
        ("system.damageThresholds.major", "@stacks"),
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
    }
    limit = [table[f"Wren.features.Call.{key}"] for key in ("left", "uses", "per")]
    assert limit == [2, 2, "long-rest"]
    assert {key: table["Wren"][key] for key in expected} == expected
    assert "CARD TEXT" not in (table.when("export gm.jsonl --gm") and read("gm.jsonl"))
    assert table.json("import actor.json")["already"] == 1
    assert "Wren" not in table.given("undo")["characters"]


def test_gear_is_equipped_and_its_bonuses_count_once(table):
    bow = weapon("Bow", ("system.traits.finesse.value", -1))
    lid = weapon("Lid", ("system.armorScore", "ITEM.@system.tier + 1"), secondary=True)
    path = item("subclass", "Path", spellcastingTrait="knowledge")
    said = table.when(f"import {actor(RANGER, path, COAT, bow, lid, proficiency=1)}")
    assert "Proficiency: 1 (base) + 1 (level 2) + 1 (level 2) = 3" in said
    assert table["Wren.weapons.Bow.damage"] == "3d8+3"
    with table.open() as campaign:
        assert campaign.state().characters["Wren"].spellcast == "knowledge"
    paths = ("evasion", "traits.finesse", "armor.max", "thresholds.severe")
    assert [table[f"Wren.{path}"] for path in paths] == [13, 0, 5, 14]
    table.given("unequip wren bow", "unequip wren lid", "unequip wren coat")
    assert [table[f"Wren.{path}"] for path in paths] == [12, 1, 0, 6]


def test_a_given_number_and_a_features_bonus_outlast_the_armor_going_on(table):
    stout = item("feature", "Stout", ("system.damageThresholds.severe", 2))
    table.when(f"import {actor(RANGER, COAT, stout)} --set evasion=15")
    assert (table["Wren.evasion"], table["Wren.thresholds.severe"]) == (15, 16)
    assert table["Wren.proficiency"] == 2


def test_a_weapon_that_cannot_be_read_is_named(table):
    said = table.when(f"import {actor(RANGER, weapon('Net', ('system.evasion', 1), trait=None))}")
    assert "Net is left for ledger equip: system.attack.roll.trait: it is missing." in said
    assert table["Wren.evasion"] == 13


def test_a_card_that_stands_in_for_armor(table):
    hide = item("domainCard", "Hide")
    value = {"max": "4", "current": 1, "damageThresholds": {"major": "9", "severe": "19"}}
    hide["effects"][0]["system"]["changes"] = [{"type": "armor", "value": value}]
    table.when(f"import {actor(RANGER, hide)}")
    assert table["Wren.thresholds"] == {"major": 12, "severe": 22}
    assert table["Wren.armor"] == {"marked": 1, "max": 4}


def test_an_effect_on_the_actor_counts_and_a_card_without_its_fellows_does_not(table):
    ward = {"name": "Ward", "changes": [{"key": "system.evasion", "mode": 2, "value": "1"}]}
    touched = item("domainCard", "Touched", ("system.evasion", 5), domain="bone", domainTouched=4)
    table.when(f"import {actor(RANGER, touched, effects=[ward])}")
    assert table["Wren.evasion"] == 13


def test_a_feature_keeps_its_cost_and_its_spent_uses(table):
    dash = item("feature", "Dash", actions={"a": {"cost": [{"key": "hope", "value": 3}]}})
    uses = {"max": "2", "value": 1, "recovery": "session"}
    table.when(f"import {actor(RANGER, dash, item('feature', 'Call', actions=[{'uses': uses}]))}")
    assert table["Wren.features.Call.left"] == 1
    assert table.given("use wren dash")["Wren.hope.value"] == 1


@pytest.mark.parametrize(
    ("how", "value", "evasion"),
    [
        ("add", "ceil(@system.traits.agility.value / 2) + @prof", 14),
        ("subtract", "@tier", 10),
        ("override", "20", 20),
        ("upgrade", "9", 12),
        ("add", "1d4", 12),
        ("add", "9**9**9", 12),
    ],
)
def test_an_effects_formula_is_worked_out_or_flagged_by_name(table, how, value, evasion):
    change = {"key": "system.evasion", "type": how, "value": value}
    said = table.when(f"import {actor(RANGER, effects=[{'name': 'Ward', 'changes': [change]}])}")
    assert table["Wren.evasion"] == evasion
    assert ("Ward changes Evasion by a formula" in said) == (value in ("1d4", "9**9**9"))


def test_a_card_for_the_unarmored_does_nothing_under_armor(table):
    hide = item("domainCard", "Hide")
    value = {"max": "4", "interaction": "inactive", "damageThresholds": {"major": 9, "severe": 19}}
    hide["effects"][0]["system"]["changes"] = [{"type": "armor", "value": value}]
    table.when(f"import {actor(RANGER, COAT, hide)}")
    assert (table["Wren.armor.max"], table["Wren.thresholds.major"]) == (3, 8)


def test_coins_an_items_own_limit_and_what_has_no_place_are_all_accounted_for(table):
    field = item("feature", "Field", resource={"max": "2", "value": 1, "recovery": "longRest"})
    odd = item("feature", "Keen", ("system.bonuses.roll.attack.bonus", 1))
    cards = [item("domainCard", f"Card {n}", loadoutIgnore=n == 0) for n in range(6)]
    said = table.when(f"import {actor(RANGER, field, odd, *cards, gold={'coins': 23})}")
    assert (table["Wren.gold.handfuls"], table["Wren.features.Field.left"]) == (2, 1)
    assert all(phrase in said for phrase in ("count: 3", "those of Keen", "Card 0 is in the vault"))


@pytest.mark.parametrize(
    ("gold", "count"), [({"coins": 2_503}, 513), ({"chests": 3, "coins": 1}, 1_011)]
)
def test_gold_beyond_what_a_sheet_holds_becomes_a_count(table, gold, count):
    assert f"count: {count}" in table.when(f"import {actor(RANGER, gold=gold)}")
    with table.open() as campaign:
        wren = campaign.state().characters["Wren"]
    assert (wren.gold, wren.counts) == (199, {"coins": count})


def test_a_cards_cost_is_paid_with_or_without_a_limit(table):
    stress = {"cost": [{"key": "stress", "value": 1}]}
    once = {"uses": {"max": "1", "recovery": "shortRest"}}
    vault = item("domainCard", "Hurdle", actions=[stress | once])
    duck = item("domainCard", "Duck", actions=[stress, {"name": "Roll"}])
    table.given(f"import {actor(RANGER, vault, duck)}", "use wren hurdle", "use wren duck")
    assert (table["Wren.stress.marked"], table["Wren.features.Hurdle.left"]) == (3, 0)


def test_actions_with_different_costs_are_each_a_feature_and_other_costs_are_named(table):
    actions = [
        {"name": "Spark", "cost": [{"key": "hope", "value": 2}]},
        {"name": "Ward", "cost": [{"key": "stress", "value": 1}]},
        {"name": "Storm", "cost": [{"key": "hope", "value": 1, "scalable": True}]},
    ]
    said = table.when(f"import {actor(RANGER, item('domainCard', 'Tome', actions=actions))}")
    assert "Tome: a cost of 1 Hope or more" in said
    table.when("use wren tome: spark")
    assert (table["Wren.hope.value"], table["Wren.stress.marked"]) == (2, 1)


def test_an_actors_unread_numbers_are_named_and_respelled_ones_are_read(table):
    long_card = item("domainCard", "Rambling " * 20, recallCost="1.0")
    more = {"resistance": {"physical": {"resistance": True}}, "scars": "2"}
    said = table.when(f"import {actor(RANGER, long_card, **more)}")
    assert "Not read: system.resistance.physical.resistance" in said
    assert table["Wren.hope.max"] == 4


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
