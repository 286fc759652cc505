"""Reading heritages, subclasses, loot and forms, and which source gives a feature its steps."""

import json

import pytest

from ledger.games.daggerheart.importers.mechanics import table as mechanics_table
from ledger.games.daggerheart.importers.mechanics.written import parse_mechanics
from tests.games.daggerheart.importers.foundry.test_actor import actor, item
from tests.support.driver import write

TWO = [
    {"name": "Fins", "text": "Gain an additional Stress slot."},
    {"name": "Gills", "text": "Wet."},
]
FORMS = "## TIER 2\n### BIG NEWT\n(Newt)\n> Agility +1 | Evasion +2 | Melee Agility d6 phy\n"
LOOT = [{"roll": "1", "name": "Sip", "description": "Clear 1d4 Stress."}]


def numbers(table, name):
    return table.json(f"library show '{name}'")["numbers"]


@pytest.mark.parametrize(
    ("features", "stage"), [("feats", "foundations"), ("feature", "foundation")]
)
def test_both_layouts_are_read(table, features, stage):
    files = {
        "ancestries": {"name": "Newtkin", "description": "Damp.", features: TWO},
        "communities": {"name": "Weirborn", "description": "Damp.", "note": "Shy.", features: TWO},
        "subclasses": {"name": "Wader", "spellcast_trait": "Agility", stage: TWO},
        "consumables": LOOT[0],
        "items": LOOT[0] | {"name": "Cup"},
        "environments": {
            "name": "Weir",
            "impulses": "Roar",
            "difficulty": "Special",
            features: TWO,
        },
        "classes": {
            "name": "Eeler",
            "domain_1": "Mud",
            "hp": "6",
            "subclass_1": "Gaffer",
            "evasion": "9",
            "extras": FORMS,
        },
    }
    paths = [write(f"{name}.json", json.dumps([entry])) for name, entry in files.items()]
    report = table.json(f"library add {' '.join(paths)}")
    assert sum(report["added"].values()) == sum(map(bool, report["added"].values())) == 8
    assert "the library lacks Gaffer" in report["lacks"][1]
    assert numbers(table, "big newt")["bonuses"]["evasion"] == 2
    assert "Fins (+1 Stress slot, read from the text)" in table.when("library show wader")
    assert "Roar" in table.when("library show weir")
    assert "Roar" not in table.when("library show weir --players")


def test_loot_in_a_file_of_another_name_is_refused_with_the_cause(table):
    assert "only a file's name tells" in table.refused(
        f"library add {write('x.json', json.dumps(LOOT))}"
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Pay a Hope, and be someone else until your next rest.", "applies: pay 1 Hope"),
        ("Pay 4 Hope, and be someone else until your next rest.", "4 Hope, which is a misprint"),
        ("Pay 2 Hope, and be someone else until your next rest.", "it has 2, and lacks 1"),
    ],
)
def test_the_table_is_used_only_where_its_figures_match_the_text(table, text, said):
    write("clay.toml", f'[[consumable]]\nname = "Morphing Clay"\ntext = "{text}"')
    assert said in table.given("library add clay.toml").when("library show clay")


def test_every_entry_of_the_table_is_well_formed_and_the_library_works_without_it(
    table, monkeypatch
):
    for (kind, _), entry in mechanics_table._entries().items():
        if kind == "recipe":
            continue
        written = {key: entry[key] for key in entry.keys() - {"figures", "misprints", "tier"}}
        assert parse_mechanics(written).source == "", kind
        assert "figures" in entry, kind
    monkeypatch.setattr(mechanics_table, "_entries", dict)
    table.given("library add --sample")
    assert "Slippery (+1 Evasion" in table.when("library show otterkin")


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('steps = [{ bonus = "luck" }]', "step 1: a bonus is"),
        ('steps = [{ bonus = "hp", amount = "lots" }]', "step 1: lots is not an amount"),
        ('steps = [{ bonus = "hp", amount = "1d4" }]', "step 1: its amount is a number"),
        ('steps = [{ clear = "hp" }, { roll = "luck" }]', "step 2: a roll is with a trait"),
        ('steps = [{ clear = "hp", on = "failure" }]', "step 1: on comes after a roll"),
        ('steps = [{ clear = "hp", direct = true }]', "step 1: direct goes only with damage"),
        ('steps = [{ condition = "Wet", until = "dawn" }]', "step 1: until is now"),
        ('steps = [{ damage = "lots" }]', "step 1: lots is not an amount"),
        ('steps = [{ hold = "dice" }]', "step 1: held dice need sides"),
        ('when = "hit"\nsteps = [{ reroll = "hope" }]', "nothing to change at once"),
        (
            'when = "hit"\ncompulsory = true\nsteps = [{ pay = "hope" }]',
            "nobody chooses cannot pay",
        ),
        ('when = "hurt"\nif = { severity = "bad" }\nsteps = [{ gain = "hope" }]', "a severity is"),
        ('steps = [{ roll = "agility" }, { roll = "any" }]', "one roll at most"),
        ('when = "refresh"\nsteps = [{ gain = "hope" }]', "goes with a period"),
        ('compulsory = true\nsteps = [{ gain = "hope" }]', "can be compulsory"),
        ('when = "before-roll"\nsteps = [{ gain = "hope" }]', "only pay and give bonuses"),
        ('steps = [{ react = "luck" }]', "a reaction roll is with a trait"),
        ('steps = [{ chance = "d6" }]', "a chance is dice and the least face"),
        ('steps = [{ bonus = "resistance" }]', "it needs a type"),
        ('steps = [{ gain = "hope", to = "gm" }]', "only Fear goes to the GM"),
        ('steps = [{ gain = "hope", amount = "any" }]', "goes only with pay"),
        ('steps = [{ gain = "hope", amount = "all" }]', "only with clear or retarget"),
        ('steps = [{ bonus = "hope-die", amount = 7 }]', "the size of a die"),
        ('steps = [{ bonus = "hp", to = "party" }]', "takes no to and no on"),
        ('when = "use"\nsteps = [{ bonus = "evasion" }]', "needs an until"),
        ('steps = [{ gain = "hope" }]\nways = [{}]', "both steps and ways"),
        ('when = "hurt"', "its steps are not a list"),
        ('steps = [{ clear = "hp", pay = "hope" }]', "exactly one of"),
        ('steps = [{ heal = "hp" }]', "unknown field `heal`"),
        ('steps = [{ bonus = "hp", until = "next-roll" }]', "a bonus for one roll is"),
        ('steps = [{ bonus = "hp", if = { trait = "agility" } }]', "about a roll"),
        ('steps = [{ clear = "hp", amount = "paid" }]', "after a payment"),
        (
            'ways = [{ steps = [{ clear = "hp" }] }, { steps = [{ gain = "hope" }] }]',
            "a name of its own",
        ),
        ("uses = 2", "need a period"),
    ],
)
def test_a_mistake_in_homebrew_is_refused_by_file_feature_and_step(table, written, cause):
    write("mine.toml", f'[[card]]\nname = "Odd"\nrecall = 0\n{written}')
    refusal = table.refused("library add mine.toml")
    assert all(words in refusal for words in ("mine.toml", "feature Odd", cause))


def test_a_foundry_character_arrives_with_its_build_and_keeps_its_numbers(table):
    items = (
        item("class", "Ferryman", hitPoints=6, evasion=10),
        item("subclass", "Pilot", featureState=2),
        item("ancestry", "Otterkin"),
        item("feature", "Slippery", ("system.evasion", 1)),
        item("feature", "Sure Footing", ("system.evasion", 1)),
        item("consumable", "Eel Broth", quantity=2),
    )
    table.given("library add --sample", f"import {actor(*items)}")
    assert table["Wren.sources.evasion"] == {"Ferryman": 10, "Sure Footing": 1, "Slippery": 1}
    assert (table["Wren.ancestry"], table["Wren.advancements_left"]) == ("Otterkin", 2)
    assert table.given("use wren eel broth --dice 1")["Wren.hp.marked"] == 1


def test_a_column_of_ones_own_does_not_hide_a_list(table):
    write("items.csv", "Roll,Name,Description,Owner\n1,Cup,It holds tea.,Mira\n")
    write(
        "ancestries.csv", "Name,Description,Feat 1 Name,Feat 1 Text,Page\nNewt,Damp.,Fins,Wet.,3\n"
    )
    added = table.json("library add items.csv ancestries.csv")["added"]
    assert (added["item"], added["ancestry"]) == (1, 1)
