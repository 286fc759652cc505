"""Features that cost and refresh, effects that expire, and things that are counted."""

import pytest

from tests.games.daggerheart.support import marked

SHORT = "rest short", "rest finish 1"
LONG = "rest long", "rest finish 1"


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (("count mira coins 1000000",), "count mira coins +1", "at most"),
    ],
)
def test_a_count_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_a_feature_used_several_times_says_so(fight):
    fight.given("feature add bram Luck --uses 3 --per session").when("use bram luck --times 3")
    assert "used 3 times" in fight.told


@pytest.mark.parametrize(("rest", "left"), [(SHORT, ["Oath"]), (LONG, [])])
def test_a_finished_rest_ends_the_effects_that_last_until_one_of_its_kind(story, rest, left):
    story.given("effect add mira Glow -u rest", "effect add mira Oath -u long-rest", rest[0])
    assert story["Mira.effects"] == ["Glow", "Oath"]
    assert story.given(rest[1])["Mira.effects"] == left


@pytest.mark.parametrize(
    ("per", "lines", "left"),
    [
        ("rest", SHORT, 1),
        ("rest", LONG, 1),
        ("long-rest", SHORT, 0),
        ("long-rest", LONG, 1),
        ("long-rest", ("rest long", "rest interrupt", "rest finish"), 0),
    ],
)
def test_a_finished_rest_refreshes_the_features_of_its_kind(story, per, lines, left):
    story.given(f"feature add mira Trick --per {per}", "use mira trick", *lines)
    assert story["Mira.features.Trick.left"] == left


@pytest.mark.parametrize(
    ("lines", "left"), [(LONG, 0), (["session end", "session start"], 1), (["session refresh"], 1)]
)
def test_a_feature_for_a_session_comes_back_at_the_next_or_in_a_break(story, lines, left):
    story.given("feature add mira Trick --per session", "use mira trick", *lines)
    assert story["Mira.features.Trick.left"] == left


def test_use_pays_a_features_cost_or_refuses(fight):
    fight.given("feature add mira Trick --hope 1 --stress 2", "use mira trick --times 2")
    assert (fight["Mira.hope.value"], fight["Mira.stress.marked"]) == (0, 4)
    assert "0 Hope" in fight.refusal("use mira trick")
    assert "Stress" in fight.given("gain mira hope", "mark mira stress").refusal("use mira trick")


def test_a_feature_may_have_both_a_cost_and_a_limit(fight):
    fight.given("feature add mira Trick --hope 1 --per rest", "use mira trick")
    assert (fight["Mira.hope.value"], fight["Mira.features.Trick.left"]) == (1, 0)
    assert "rest" in fight.refusal("use mira trick")


@pytest.mark.parametrize(("who", "slots"), [("Mira", 6), ("Ogre", 2)])
def test_stress_as_a_cost_has_to_fit(fight, who, slots):
    assert marked(fight.given(f"spend {who} stress {slots}"), who, track="stress") == [slots]
    assert "Stress" in fight.refusal(f"spend {who} stress")


def test_an_adversarys_feature_costs_fear_or_its_own_stress(fight):
    fight.given("feature add ogre Roar --fear 2", "feature add ogre Stomp --stress 2")
    fight.given("use ogre roar", "use ogre stomp")
    assert (fight["fear"], marked(fight, "Ogre", track="stress")) == (0, [2])
    assert fight["foes.Ogre.vulnerable"] is True
    assert "0 Fear" in fight.refusal("use ogre roar")
    assert "Stress" in fight.refusal("use ogre stomp")
    assert "Stomp" in fight.given("feature remove ogre roar").refusal("use ogre roar")


def test_an_adversarys_costs_come_from_the_library(stocked):
    stocked.given("foe add queen", "use queen muster", "use queen slither")
    assert (stocked["fear"], marked(stocked, "Reed Queen", track="stress")) == (0, [1])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("feature add mira Trick", "--per"),
        ("feature add mira Trick --hope 1 --uses 2", "--per"),
        ("feature add mira Trick --fear 1", "--fear"),
        ("feature add ogre Roar --hope 1", "--hope"),
        ("spend ogre hope", "Stress"),
        ("gain mira stress", "mark"),
        ("hold mira Rally d6+1", "2d4"),
        ("hold mira Rally 3", "2d4"),
        ("hold mira Rally 21d6", "20"),
        ("hold mira Rage 2d4 --rising", "--rising"),
        ("roll mira --spend rally", "hold"),
        ("roll mira --spend bram:rally", "hold"),
    ],
)
def test_a_cost_or_a_die_that_cannot_be_is_refused(fight, line, cause):
    assert cause in fight.refusal(line)


def test_things_are_counted(story):
    story.given("count mira Potions 3", "count mira pot -1", "count mira potions +2")
    assert story["Mira.counts"] == {"Potions": 4}
    assert "has 4 of Potions" in story.refusal("count mira potions -5")


@pytest.mark.parametrize(
    ("lines", "left", "effects"),
    [
        (["rest short", "rest finish"], [1, 0, 0], ["L", "S"]),
        (["rest long", "rest finish"], [1, 1, 0], ["S"]),
        (["rest short", "rest interrupt"], [0, 0, 0], ["L", "R", "S"]),
        (["rest long", "rest interrupt", "rest finish"], [1, 0, 0], ["L", "S"]),
        (["session end"], [0, 0, 0], ["L", "R"]),
        (["session start"], [0, 0, 1], ["L", "R"]),
        (["session refresh"], [0, 0, 1], ["L", "R", "S"]),
    ],
)
def test_features_refresh_and_effects_expire_each_in_their_time(story, lines, left, effects):
    for name, period in (("R", "rest"), ("L", "long-rest"), ("S", "session")):
        story.given(
            f"feature add mira {name} --per {period}",
            f"use mira {name}",
            f"effect add mira {name} --until {period}",
        )
    story.given(*lines)
    assert [story[f"Mira.features.{name}.left"] for name in "RLS"] == left
    assert story["Mira.effects"] == effects


def test_features_cards_and_experiences_can_be_removed(story):
    story.given("feature add mira Rally --per rest", "card add mira Gust")
    story.given(
        "feature remove mira rally", "card remove mira gust", "experience remove mira sailor"
    )
    assert story["Mira.features"] == {}
    assert story["Mira.loadout"] == []
    assert story["Mira.experiences"] == {}
