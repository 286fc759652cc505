import time

import pytest

from ledger.games.daggerheart.importers.features import parse_features
from ledger.games.daggerheart.importers.mechanics.actions import LONGEST_TEXT, mechanics_in
from ledger.games.daggerheart.importers.records import RawFeature
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.steps import FeatureStep as Step
from ledger.games.daggerheart.steps import Way

ATTACK = Step(roll="attack")
FEAR = Step(pay="fear")
STRESS = Step(pay="stress")
SWING = "Make an attack against a target within Far range."
DODGE = "The bell rings. All PCs in the belfry must make a Finesse Reaction Roll."


def read(text, name="Knack", form="action", **fields):
    (feature,) = parse_features([RawFeature(name, text, form, **fields)])
    return mechanics_in(feature)


def steps(text, **fields):
    (way,) = read(text, **fields).ways
    return list(way.steps)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "**Spend 2 Fear** to swing the oar and make an attack against up to four targets. "
            "Targets the Hag succeeds against take 3d6 + 2 direct magic damage, lose a Hope, "
            "and are pushed to Far range.",
            [
                Step(pay="fear", amount=2),
                ATTACK,
                Step(damage="3d6+2", type="magic", direct=True),
                Step(lose="hope"),
            ],
        ),
        (
            f"{SWING} On a success, spend a Fear to deal 7 damage and Restrain them until the "
            "Hag takes Major damage. On a failure, the target must mark a Stress.",
            [
                ATTACK,
                FEAR,
                Step(damage="7"),
                Step(condition="Restrained"),
                Step(mark="stress", on="failure"),
            ],
        ),
        (
            f"{SWING} On a success, mark two Stress to deal 1d4 magic damage and you gain a Fear.",
            [
                ATTACK,
                Step(pay="stress", amount=2),
                Step(damage="1d4", type="magic"),
                Step(gain="fear"),
            ],
        ),
        (
            "Mark a Stress to make a standard attack with advantage against two targets.",
            [STRESS, Step(bonus="advantage", until="now"), ATTACK, Step(damage="weapon")],
        ),
        (
            "Make a standard attack against a PC. On a success, deal 5d4 magic damage.",
            [ATTACK, Step(damage="5d4", type="magic")],
        ),
        (
            f"{SWING} On a success, the target must mark an Armor Slot without gaining its "
            "benefits. If they can’t, they mark an HP instead.",
            [ATTACK, Step(mark="armor", or_hp=True)],
        ),
        (
            f"{DODGE} Those who fail take 2d4 magic damage and become Vulnerable until the end of "
            "the scene. Those who succeed take half damage and mark a Stress. Who rang them?",
            [
                Step(react="finesse", half=True),
                Step(damage="2d4", type="magic"),
                Step(condition="Vulnerable", until="scene"),
                Step(mark="stress", on="success"),
            ],
        ),
        (
            "Each creature near the pond must succeed on a Strength or Presence Reaction Roll (12) "
            "or be Restrained and Vulnerable until their next long rest.",
            [
                Step(react="strength or presence", vs=12),
                Step(condition="Restrained", until="long-rest"),
                Step(condition="Vulnerable", until="long-rest"),
            ],
        ),
        (
            "Mark a Hit Point to force a target to mark 1d6 Stress and become Restrained by weeds "
            "until their next rest. The target can break free with a Strength Roll (9).",
            [
                Step(pay="hp"),
                Step(mark="stress", amount="1d6"),
                Step(condition="Restrained", until="rest"),
            ],
        ),
        (
            "Spend a Fear to deal 1d8 magic damage to all targets in the reeds.",
            [FEAR, Step(damage="1d8", type="magic")],
        ),
        ("Spend a Fear to leave a target _Vulnerable._", [FEAR, Step(condition="Vulnerable")]),
        ("Spend a Fear to spotlight 1d6 allies.", [FEAR, Step(spotlight=True, amount="1d6")]),
        ("Summon two Pond Newts, who appear in the mud.", [Step(summon="Pond Newt", amount=2)]),
    ],
)
def test_a_plain_action_is_read_in_order(text, expected):
    assert steps(text) == expected
    assert read(text).source == "text"


@pytest.mark.parametrize(
    "outcome",
    [
        # It has a rule that no step stands for.
        "On a success, deal 1d6 magic damage. If the target is wet, they lose a Hope.",
        "On a success, deal 1d6 magic damage for each newt in the pond.",
        "On a success, deal 1d6 magic damage twice.",
        "On a success, deal 1d6 magic damage at dawn.",
        "On a success, deal 1d6 magic damage, ignoring armor.",
        "On a success, deal an extra 1d6 magic damage.",
        "On a success, you can spend a Fear to deal 1d6 magic damage.",
        "On a success, the target takes 1d6 magic damage or marks a Stress.",
        "On a success, the target takes 1d6 magic damage and is soaked.",
        "On a success, deal 1d6 magic damage and Soak the target.",
        "On a success, the target takes 1d6 magic damage and can’t speak.",
        "On a success, the target is Restrained until they swim free and must mark a Stress.",
        "On a success, the target is Restrained until dawn, taking 1d4 magic damage.",
        "On a success, the target is Restrained until dawn and takes 3 damage.",
        "On a success, the target must mark an Armor Slot without gaining its benefits. "
        "If they can't, they mark an HP and you gain a Fear.",
        "On a success, deal 1d6 magic damage 并且定身.",
        # It may be done to someone else.
        "On a success, the Hag takes 1d6 magic damage.",
        "On a success, the target is pushed away and the Hag must mark a Stress.",
        "On a success, the target takes 1d6 magic damage and Morwen marks a Stress.",
        "On a success, deal 1d6 magic damage to the Hag.",
        "On a success, deal 1d6 magic damage and mark a Stress.",
        "On a success, the target marks a Stress and all PCs lose a Hope.",
        "On a success, the target marks a Stress and a creature behind them loses a Hope.",
        "On a success, force the target to deal 1d6 magic damage.",
        "On a failure, they must mark a Stress.",
        # It is unclear which result it is for, or how often.
        "On a success, deal 1d6 magic damage. The target must mark a Stress.",
        "Targets the Hag succeeds against lose a Hope and you gain a Fear.",
        "On a failure, the target takes half damage.",
        # There is nothing to apply, or the figure is beyond the rules.
        "",
        "On a success, deal 0d0 magic damage.",
        "On a success, the target marks 100 Stress.",
    ],
)
def test_an_attack_that_is_not_understood_in_full_gives_no_steps(outcome):
    assert read(f"{SWING} {outcome}".strip()) == Mechanics()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Spend a Fear to hum.",
        f"{DODGE} On a failure, mark a Stress to stay upright.",
        f"{DODGE} Targets who succeed take half damage.",
        f"{DODGE} Targets who fail take 2d4 magic damage. Targets who succeed lose 1d4 gold.",
        "Choose a target and mark a Stress. They lose a Hope.",
        "Force a target to make a standard attack against a PC.",
        "All targets take 1d4 magic damage. All PCs within Far range lose a Hope.",
        "At dawn tomorrow, or later, all PCs lose a Hope.",
        "Summon two Marsh Wolves, who appear in the mud.",
        "Summon two Pond Minions, who appear in the mud.",
        "Summon two newts, who appear in the mud.",
    ],
)
def test_other_doubtful_texts_give_no_steps(text):
    assert read(text) == Mechanics()


def test_a_limit_for_the_scene_is_kept():
    mechanics = read("Twice per scene, mark a Stress to clear 3 HP.")
    assert (mechanics.uses, mechanics.per) == (2, "scene")
    assert mechanics.steps == [STRESS, Step(clear="hp", amount=3)]


def test_only_what_is_plainly_an_action_is_read():
    text = "All PCs in the mud lose a Hope."
    assert steps(text) == [Step(lose="hope")]
    for form in ("passive", "reaction", ""):
        assert read(text, form=form) == Mechanics()
    assert steps(f"Spend a Fear. {text}", form="") == [FEAR, Step(lose="hope")]


def test_a_cost_in_a_field_of_its_own_is_paid_once_and_must_agree_with_the_text():
    text = "All PCs in the mud lose a Hope."
    assert steps(text, cost={"fear": 1}) == [FEAR, Step(lose="hope")]
    assert steps(f"Spend a Fear. {text}", cost={"fear": 1}) == [FEAR, Step(lose="hope")]
    assert steps(f"Spend a Fear: {text}", cost={"fear": 1}) == [FEAR, Step(lose="hope")]
    assert read(f"Spend a Fear. {text}", cost={"fear": 2}) == Mechanics()


def test_relentless_is_read_unless_its_name_and_its_text_disagree():
    text = "The Hag can be spotlighted five times per turn."
    way = Way((Step(bonus="spotlights", amount=5),), "always")
    assert read(text, "Relentless (5)", "passive").ways == (way,)
    assert read(text, "Relentless (2)", "passive") == Mechanics()


def test_a_group_attack_deals_its_damage_for_each_user():
    text = (
        "Choose a target and spotlight all Newts within Far range of them. Those Minions move into "
        "Close range of the target and make one shared attack roll. On a success, they deal 9 "
        "magic damage each."
    )
    way = Way((STRESS, ATTACK, Step(damage="9", by="users", type="magic")), together=True)
    assert read(text, "Group Attack", cost={"stress": 1}).ways == (way,)
    assert read(f"{text} The target loses a Hope.", "Group Attack") == Mechanics()


@pytest.mark.parametrize(
    "piece", ["a", "1", "a ", "targets the ", "is restrained until ", "is vulnerable by ", ", and "]
)
def test_a_long_odd_text_is_passed_by_quickly(piece):
    text = f"{piece * (LONGEST_TEXT // len(piece) - 2)}!"
    started = time.process_time()
    assert read(text) == Mechanics()
    assert time.process_time() - started < 1
