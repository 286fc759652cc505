"""Foundry's documents keep many of their numbers in actions and effects."""

import pytest

from tests.games.daggerheart.importers.support import as_json, names, numbers


def hit(dice="d8", bonus=2, kind="physical", to="hitPoints", **value):
    return {"applyTo": to, "type": [kind], "value": {"dice": dice, "bonus": bonus, **value}}


def adversary(*items, parts=None, **system):
    attack = {"roll": {"bonus": 1}, "damage": {"parts": parts or [hit()]}}
    base = {
        "difficulty": 12,
        "damageThresholds": {"major": 6, "severe": 12},
        "resources": {"hitPoints": {"max": 5}, "stress": {"max": 3}},
        "criticalThreshold": 20,
        "attack": attack,
    }
    return {"name": "Miller", "type": "adversary", "system": base | system, "items": items}


def feature(text, *actions, **system):
    system |= {"description": f"<p>{text}</p>", "actions": actions}
    return {"name": "Grind", "type": "feature", "system": system}


def costing(key, value=1, **more):
    return {"actionType": "action", "cost": [{"key": key, "value": value, **more}]}


def weapon(*effects, parts=None, keys=(), **system):
    attack = {"roll": {"trait": "agility"}, "damage": {"parts": parts or [hit()]}}
    system |= {"tier": 2, "attack": attack, "weaponFeatures": [{"value": key} for key in keys]}
    return {"name": "Flail", "type": "weapon", "system": system, "effects": effects}


def effect(text, name="Poise", **more):
    change = {"key": "system.bonuses.roll.attack.bonus", "mode": 2, "value": "2"}
    return {"name": name, "description": text, "changes": [change], **more}


def added(table, document):
    """The listing's numbers, and the warnings as one text."""
    report = table.json(f"library add {as_json('a.json', document)}")
    listing = table.json(f"library show {document['name']}")
    return listing["numbers"], " ".join(warning["reason"] for warning in report["warnings"])


@pytest.mark.parametrize(
    ("item", "fear", "stress"),
    [
        (feature("<b>Grind - Action:</b> Spend a Fear to turn the stone."), 1, 0),
        (feature("Grind: Mark 2 Stress to turn the stone."), 0, 2),
        (feature("Grind (Action). Spend a Fear to turn the stone."), 1, 0),
        (feature("The stone turns.", costing("stress", 2), featureForm="action"), 0, 2),
        (feature("Die Mühle mahlt.", costing("fear", 2.0), {"actionType": "action"}), 2, 0),
        (feature("The stone turns.", costing("fear"), featureForm="passive"), 1, 0),
        (feature("The stone turns.", {"actionType": "reaction"}), 0, 0),
    ],
)
def test_using_a_feature_pays_the_cost_in_its_text_or_its_action(table, item, fear, stress):
    assert added(table, adversary(item))[1] == ""
    before = table.given("foe add miller")["fear"]
    table.when("use miller grind")
    assert (before - table["fear"], table["foes.Miller.stress.marked"]) == (fear, stress)


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (adversary(feature("Mark a Stress to mill.", costing("fear"))), "its action has 1 Fear"),
        (adversary(feature("Mill.", costing("fear"), costing("stress"))), "differ in cost"),
        (adversary(feature("Mill.", costing("hitPoints", 2))), "a cost of 2 HP"),
        (adversary(feature("Mill.", costing("fear", scalable=True))), "a cost of 1 Fear"),
        (adversary(feature("Mill.", {"damage": {"main": hit("d10")}})), "a roll of d10+2"),
        (adversary(criticalThreshold=19), "system.criticalThreshold"),
        (adversary(resistance={"physical": {"reduction": 3}}), "physical.reduction"),
        (adversary({"name": "Sack", "type": "loot"}), "Sack"),
        (adversary(parts=[hit(), hit("d4", 0, to="stress")]), "1d4 Stress"),
        (adversary(damageThresholds={"major": 0, "severe": 0}), "no thresholds"),
        (adversary() | {"effects": [effect("")]}, "Poise is only a reminder"),
        (weapon(keys=["deadly"]), "only the name of its feature Deadly"),
    ],
)
def test_a_number_that_is_not_taken_is_reported(table, document, said):
    assert said in added(table, document)[1]


@pytest.mark.parametrize(
    ("kind", "types"), [("physical", ["physical"]), ("magical", ["physical", "magic"])]
)
def test_every_part_of_an_attacks_damage_is_rolled(table, kind, types):
    stats, said = added(table, adversary(parts=[hit(), hit("d6", 0, kind, flatMultiplier=2)]))
    assert (stats["tactics"]["damage"], stats["tactics"]["types"]) == ("1d8+2+2d6", types)
    assert ("different types" in said) == (kind == "magical")
    table.given("foe add miller", "attack mira --by miller --dice 15")
    assert "takes 10 " in table.when("damage --dice 1,3,4")


@pytest.mark.parametrize(
    ("text", "bonus"),
    [
        ("", 2),
        ("Poise: +2 to attack rolls", 2),
        ("It is well balanced.", 2),
        ("Gain a +2 bonus to your attack rolls. When you miss, it hums.", 2),
        ("Poise: If you are seated, gain a +2 bonus to your attack roll.", 0),
        ("Gain +2 to attack rolls while you are seated.", 0),
        ("+2 to attack rolls against birds", 0),
        ("+2 to attack rolls in the rain", 0),
        ("It hums. When it does, you strike true.", 0),
        ("+2 to attack rolls. This works only at dusk.", 0),
    ],
)
def test_an_effect_with_a_condition_anywhere_in_its_text_is_a_reminder(table, text, bonus):
    stats, said = added(table, weapon(effect(text)))
    assert (stats["bonuses"]["attack"], "only a reminder" in said) == (bonus, not bonus)


@pytest.mark.parametrize(
    "document",
    [
        weapon(effect("+2 to attack rolls", disabled=True)),
        weapon(effect("+2 to attack rolls", transfer=False)),
        weapon(effect("", name="While seated")),
        weapon(effect(""), description="<p>Poise: If you are seated, gain +2.</p>"),
        weapon(effect(""), description="<p>Your attacks gain +2 while you are seated.</p>"),
    ],
)
def test_an_effect_that_is_off_or_has_its_condition_elsewhere_is_not_applied(table, document):
    assert added(table, document)[0]["bonuses"]["attack"] == 0


@pytest.mark.parametrize(
    ("document", "bonuses"),
    [
        (weapon(keys=["reliable"]), {"attack": 1}),
        (weapon({"name": "Reliable"}), {"attack": 1}),
        (weapon(description="<p><b>Reliable:</b> +1 to attack rolls</p>"), {"attack": 1}),
        (weapon(effect("", name="Reliable"), keys=["reliable"]), {"attack": 2}),
        (weapon(effect(""), keys=["reliable", "heavy"]), {"attack": 3, "evasion": -1}),
        (weapon(keys=["barrier"]), {"armor": 3, "evasion": -1}),
    ],
)
def test_a_standard_feature_gives_its_bonus_once_with_or_without_an_effect(
    table, document, bonuses
):
    assert {key: n for key, n in added(table, document)[0]["bonuses"].items() if n} == bonuses


@pytest.mark.parametrize(
    ("parts", "damage"),
    [
        ([hit(custom={"enabled": True, "formula": "3d6 + 2"})], "3d6+2"),
        ([hit(custom={"enabled": True, "formula": "d10"})], "1d10"),
        ([hit(custom={"enabled": True, "formula": "@profd10+1"})], "2d10+1"),
        ([hit(multiplier="flat", flatMultiplier=1)], "1d8+2"),
        ([hit(multiplier="prof"), hit("d4", 0, multiplier="flat")], "2d8+2+1d4"),
    ],
)
def test_a_weapons_dice_go_by_proficiency_only_where_the_file_says_so(table, parts, damage):
    added(table, weapon(parts=parts))
    assert table.given("equip bram flail")["Bram.weapons.Flail.damage"] == damage


def test_a_long_name_of_a_feature_is_cut_short_and_kept_as_its_text(table):
    name = "It creaks " * 15
    added(table, weapon({"name": name}))
    [(short, text)] = table.json("library show flail")["texts"].items()
    assert (short, text) == (name[:93] + "...", name.strip())


def test_domain_cards_are_read(table):
    system = {"recallCost": 2, "level": 3, "domain": "river", "type": "spell"}
    card = {
        "name": "Eddy",
        "type": "domainCard",
        "system": system | {"description": "<p>Spin.</p>"},
    }
    stats = numbers(table, as_json("cards.json", [card]), "eddy")
    assert not stats.pop("mechanics")["ways"]
    assert stats == {"recall": 2, "level": 3, "domain": "River", "type": "spell"}
    assert table.json("library show eddy")["texts"] == {"Eddy": "Spin."}


def test_environments_among_adversaries_are_named(table):
    weir = {"name": "Weir", "type": "environment", "system": {"difficulty": 11}}
    said = table.when(f"library add {as_json('a.json', {'actors': [adversary(), weir]})}")
    assert "Skipped Weir: Foundry's documents of this kind are not read" in said
    assert names(table) == ["Miller"]
