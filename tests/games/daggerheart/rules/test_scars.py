"""Scars, and the Hope slots that they cross out."""

import pytest

from ledger.games.daggerheart.events.death import (
    DeathAvoided,
    FellUnconscious,
    Retired,
    ScarGained,
    Woke,
)
from ledger.games.daggerheart.events.tracks import HitPointsCleared

LONG = "rest long", "rest finish 1"


@pytest.mark.parametrize(("face", "scars"), [(2, 1), (3, 0)])
def test_avoiding_death_scars_on_a_face_up_to_the_level(bram_dying, face, scars):
    bram_dying.when("death bram avoid", rolls=[face]).then(
        DeathAvoided, FellUnconscious("Bram"), *[ScarGained("Bram")] * scars
    )
    bram_dying.when("clear bram hp").then(HitPointsCleared("Bram", 1), Woke("Bram"))


def test_the_last_scar_ends_the_story(story):
    story.given(*[ScarGained("Mira")] * 5).when("scar mira add")
    story.then(ScarGained("Mira"), Retired("Mira", last_scar=True))


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "scar mira heal", "no scar"),
        (("sync mira scars=6",), "scar mira add", "no Hope slot left"),
    ],
)
def test_a_change_of_scars_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


@pytest.mark.parametrize(("words", "scars"), [("2", 1), ("3", 0), ("2 --mod 1", 0)])
def test_avoiding_death_scars_at_or_under_the_level(bram_dying, words, scars):
    bram_dying.when(f"death bram avoid {words}")
    assert bram_dying["Bram.state"] == "unconscious"
    assert bram_dying["Bram.scars"] == scars
    assert bram_dying["fear"] == 2


def test_a_scar_takes_the_hope_in_its_slot_and_the_last_one_retires(story):
    assert story.given("gain mira hope 4", "scar mira add")["Mira.hope"] == {"value": 5, "max": 5}
    assert "farewell" in story.given(*["scar mira add"] * 4).when("scar mira add").told
    assert story["Mira.state"] == "retired"


@pytest.mark.parametrize("words", ['1 "a limp"', '"a limp" 1', "1 a limp", "a limp 1"])
def test_a_typed_hope_die_counts_before_or_after_the_scar(story, words):
    result = story.given("mark mira hp 6").when(f"death mira avoid {words}").result
    assert [(die["face"], die["origin"]) for die in result["dice"]] == [(1, "typed")]
    assert "Hope slot: a limp." in story.told


@pytest.mark.parametrize("words", ["lost 2 fingers", '3 "a limp" 4'])
def test_a_number_that_could_be_the_die_or_the_scar_is_refused(story, words):
    assert "in quotes" in story.given("mark mira hp 6").refusal(f"death mira avoid {words}")


@pytest.mark.parametrize(("face", "slots"), [(2, 5), (3, 5), (4, 6)])
def test_a_hope_die_at_or_under_the_level_crosses_out_a_hope_slot(mira_dying, face, slots):
    mira_dying.given("set mira --level 3", f"death mira avoid {face}")
    assert mira_dying["Mira.hope.max"] == slots


def test_a_scar_outlasts_any_rest(story):
    story.given("scar mira add", *LONG, "gain mira hope 9")
    assert story["Mira.hope"] == {"value": 5, "max": 5}


def test_the_last_hope_slot_ends_the_journey(mira_dying):
    assert mira_dying.given(*["scar mira add"] * 5, "death mira avoid 1")["Mira.state"] == "retired"
