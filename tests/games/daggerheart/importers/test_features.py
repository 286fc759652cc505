import pytest

from ledger.games.daggerheart.importers import feature_rules
from ledger.games.daggerheart.importers.bonuses import total_bonuses
from ledger.games.daggerheart.importers.features import parse_features
from ledger.games.daggerheart.importers.records import RawFeature
from ledger.games.daggerheart.importers.values import plain_text
from ledger.games.daggerheart.stat_blocks import TRAITS, Bonuses, Cost


def read(text, name="Knack"):
    return parse_features([RawFeature(name, text)])


@pytest.mark.parametrize(
    ("text", "bonuses"),
    [
        ("+1 to attack rolls", Bonuses(attack=1)),
        ("+3 to Armour Score; –1 to Evasion.", Bonuses(armor=3, evasion=-1)),
        ("+2 Evasion; it also floats.", Bonuses(evasion=2)),
        ("+4 to Severe damage threshold", Bonuses(severe=4)),
        ("Gain a +1 bonus to your damage thresholds.", Bonuses(major=1, severe=1)),
        ("+1 to Agility and Instinct", Bonuses(traits={"agility": 1, "instinct": 1})),
        ("-2 to all traits and Evasion", Bonuses(evasion=-2, traits=dict.fromkeys(TRAITS, -2))),
        ("+6 to primary weapon damage within Melee range", Bonuses(damage=6)),
        ("+1 to Evasion while wet", Bonuses()),
        ("+1 to Evasion, if you are wet", Bonuses()),
        ("When wet, +1 to Evasion", Bonuses()),
        ("It works only in rain. +1 to Evasion.", Bonuses()),
        ("+1 to Spellcast Rolls", Bonuses()),
    ],
)
def test_only_a_bonus_without_a_condition_stands(text, bonuses):
    assert total_bonuses(read(text), {}) == bonuses


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("**Mark 2 Stress** and leap.", Cost(stress=2)),
        ("Spend a Fear and mark a Stress to leap.", Cost(stress=1, fear=1)),
        ("Once a night, spend two Fear to howl.", Cost(fear=2)),
        ("When it is hit, you can mark a Stress to hiss.", Cost(stress=1)),
        ("Pick three targets. Mark a Stress to soak them.", Cost(stress=1)),
        ("Anyone soaked must mark a Stress to move.", Cost()),
        ("Force a target to mark a Stress.", Cost()),
        ("Bite a target. On a success, spend a Fear to hold on.", Cost()),
    ],
)
def test_a_cost_is_the_price_of_using_it(text, cost):
    assert read(text)[0].cost == cost


@pytest.mark.parametrize(
    ("text", "resists", "immune", "direct"),
    [
        ("The Eel has resistance to physical damage. It is slimy.", ("physical",), (), False),
        ("Eel is immune to physical and magic damage.", (), ("physical", "magic"), False),
        ("The Eel is resistant to magic damage while it swims.", (), (), False),
        ("The Eel's allies are resistant to magic damage.", (), (), False),
        ("It can burrow. The Eel is immune to all damage.", (), (), False),
        ("The Eel’s standard attack deals direct damage.", (), (), True),
        ("The Eel's attacks deal direct damage at night.", (), (), False),
    ],
)
def test_resistance_immunity_and_direct_damage(text, resists, immune, direct):
    features = read(text)
    assert feature_rules.damage_types(features, feature_rules.RESISTS) == resists
    assert feature_rules.damage_types(features, feature_rules.IMMUNE) == immune
    assert feature_rules.is_direct(features) == direct


def test_a_rule_is_known_by_its_name_or_its_text():
    assert feature_rules.is_powerful(read("", "Massive"))
    assert not feature_rules.is_powerful(read("It is powerful."))
    gloat = "When the Eel makes a successful attack against a PC, you gain a Fear"
    assert feature_rules.is_momentum(read(gloat + ".")[0])
    assert not feature_rules.is_momentum(read(gloat + " if it is night.")[0])


def test_two_features_of_one_name_are_both_kept():
    features = parse_features([RawFeature("Bite", "One."), RawFeature("bite", "Two.")])
    assert [(feature.name, feature.text) for feature in features] == [
        ("Bite", "One."),
        ("bite 2", "Two."),
    ]


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("***Deep:*** _Wet_, [cold](x.md), a_b, 2 * 3", "Deep: Wet, cold, a_b, 2 * 3"),
        ("<p>One</p><ul><li>@UUID[a.b]{Two}</li></ul> 1 < 2", "One • Two 1 < 2"),
        ("It\nends.\n21\nDaggerheart SRD\n<!-- PDF page 22 -->\nNEXT", "It ends."),
        ("a\x1bb&#27;c", "a bc"),
    ],
)
def test_texts_are_plain_text(marked, text):
    assert plain_text(marked) == text


@pytest.mark.parametrize(
    ("text", "always"),
    [
        ("The Eel's attacks deal direct damage.", True),
        ("The Eel’s standard attack deals direct damage.", False),
        ("The Eel's standard attacks deal direct damage.", False),
    ],
)
def test_direct_damage_covers_every_attack_unless_it_names_the_standard_one(text, always):
    features = parse_features([RawFeature("Bite - Passive", text)])
    assert (feature_rules.is_direct(features), feature_rules.is_always_direct(features)) == (
        True,
        always,
    )


@pytest.mark.parametrize(
    ("text", "fear"),
    [("<ul><li>Spend a Fear to run.</li></ul>", 1), ("Spend five Fear to run.", 5)],
)
def test_a_cost_is_read_after_a_bullet_and_in_words(text, fear):
    assert parse_features([RawFeature("Bolt - Action", text)])[0].cost.fear == fear
