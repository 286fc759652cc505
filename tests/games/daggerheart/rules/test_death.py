"""Dying, the three death moves, and coming back."""

import pytest

from ledger.games.daggerheart.events.death import (
    BlazedOut,
    Died,
    HopeDieSplit,
    Resurrected,
    RiskedItAll,
    StoodUp,
)
from ledger.games.daggerheart.events.tracks import HitPointsCleared, StressCleared
from tests.games.daggerheart.support import marked

SHORT = "rest short", "rest finish 1"
LONG = "rest long", "rest finish 1"


@pytest.fixture
def mira_unconscious(mira_dying):
    return mira_dying.given("death mira avoid 12")


def test_marking_the_last_hp_names_the_three_death_moves(story):
    story.given("mark bram stress 4").when("mark bram hp 9")
    assert "ledger death Bram avoid|risk|blaze" in story.owed


def test_someone_who_risked_it_all_and_died_can_be_resurrected(bram_dying):
    bram_dying.when("death bram risk 3,4").then(RiskedItAll, Died("Bram"))
    bram_dying.when("resurrect bram").then(Resurrected("Bram"))


def test_a_critical_on_risking_it_all_clears_both_tracks_before_the_character_rises(bram_dying):
    bram_dying.when("death bram risk 4,4").then(
        RiskedItAll("Bram", "critical", 4, 4),
        HitPointsCleared("Bram", 7),
        StressCleared("Bram", 4),
        StoodUp("Bram"),
    )


def test_risking_it_all_with_hope_leaves_the_die_to_divide(bram_dying):
    bram_dying.refused("death bram split", "no Hope Die to divide")
    bram_dying.when("death bram risk 5,4").then(RiskedItAll("Bram", "hope", 5, 4))
    bram_dying.refused("death bram avoid", "only the split is left")
    bram_dying.refused("death bram split 6", "cannot clear 6 HP")
    bram_dying.when("death bram split 3").then(
        HopeDieSplit("Bram", 3, 2),
        HitPointsCleared("Bram", 3),
        StressCleared("Bram", 2),
        StoodUp("Bram"),
    )


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "death mira avoid", "has no death move to make"),
        (("mark mira hp 6",), "retire mira", "death move first"),
        (("mark mira hp 6",), "rest short", "Mira"),
        ((), "resurrect mira", "not dead"),
    ],
)
def test_a_death_move_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


@pytest.mark.parametrize(
    "line", ["roll bram", "clear bram hp", "spend bram hope", "damage bram 3", "away bram"]
)
def test_the_dying_neither_act_nor_heal(bram_dying, line):
    assert "death move" in bram_dying.refusal(line)


def test_a_blaze_of_glory_is_one_critical_and_then_death(bram_dying):
    bram_dying.when('death bram blaze "holds the bridge"')
    bram_dying.then(BlazedOut("Bram", "holds the bridge"), Died("Bram"))


@pytest.mark.parametrize(
    ("faces", "state", "hp"), [("5,5", "active", 0), ("3,7", "dead", 7), ("7,3", "dying", 7)]
)
def test_risking_it_all_gives_no_hope_or_fear(bram_dying, faces, state, hp):
    bram_dying.when(f"death bram risk {faces}")
    assert bram_dying["Bram.state"] == state
    assert bram_dying["Bram.hp.marked"] == hp
    assert bram_dying["Bram.hope.value"] == 2
    assert bram_dying["fear"] == 2


@pytest.mark.parametrize(
    ("words", "hp", "stress"), [("", 0, 2), ("--hp 6", 1, 1), ("--hp 0", 7, 0)]
)
def test_the_hope_die_is_divided(bram_dying, words, hp, stress):
    assert "only the split" in bram_dying.given("death bram risk 9,3").refusal("death bram avoid")
    assert "showed 9" in bram_dying.refusal("death bram split --hp 10")
    bram_dying.when(f"death bram split {words}")
    assert bram_dying["Bram.state"] == "active"
    assert bram_dying["Bram.hp.marked"] == hp
    assert bram_dying["Bram.stress.marked"] == stress


def test_someone_up_with_every_hp_marked_is_dying_at_the_next_one(bram_dying):
    bram_dying.given("death bram risk 9,3", "death bram split --hp 0", "damage bram 0")
    assert bram_dying["Bram.state"] == "active"
    assert bram_dying.given("damage bram 1")["Bram.state"] == "dying"


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        (["clear bram hp"], "active"),
        (["rest long", "rest finish"], "active"),
        (["rest short", "move mira tend --on bram", "rest finish"], "active"),
        (["rest short", "rest finish"], "unconscious"),
        (["mark bram stress 9"], "unconscious"),
    ],
)
def test_the_unconscious_wake_at_any_clearing_of_hp_or_a_long_rest(bram_dying, lines, state):
    assert "no damage" in bram_dying.given("death bram avoid 12").refusal("damage bram 3")
    assert bram_dying.given(*lines)["Bram.state"] == state


def test_a_ward_spares_the_death_move(bram_dying):
    bram_dying.given("death bram spare --hp 2")
    assert bram_dying["Bram.state"] == "active"
    assert bram_dying["Bram.hp.marked"] == 5


def test_the_resurrected_keep_their_scars(bram_dying):
    bram_dying.given("scar bram add", "death bram blaze", "resurrect bram")
    assert bram_dying["Bram.state"] == "active"
    assert bram_dying["Bram.hp.marked"] == 0
    assert bram_dying["Bram.stress.marked"] == 0
    assert bram_dying["Bram.scars"] == 1
    assert "not dead" in bram_dying.refusal("resurrect bram")


def test_the_last_hit_point_calls_for_a_death_move(mira_dying):
    assert mira_dying["Mira.state"] == "dying"
    assert "death Mira" in mira_dying.refusal("roll mira")


def test_a_blaze_of_glory_is_a_critical_that_counts_and_then_death(mira_dying):
    mira_dying.given(
        "countdown add Gate 5 --kind progress", "countdown add Torch 5 --kind standard"
    )
    mira_dying.when("death mira blaze holds the gate --for gate")
    assert mira_dying.result["outcome"] == "critical"
    assert (mira_dying["countdowns.Gate.value"], mira_dying["countdowns.Torch.value"]) == (2, 4)
    assert mira_dying["Mira.state"] == "dead"


def test_a_blaze_of_glory_can_be_an_attack(mira_dying):
    assert "--at" in mira_dying.refusal("death mira blaze --with longbow")
    mira_dying.given("death mira blaze --at ogre,wolf")
    mira_dying.when("damage --dice 4")
    assert mira_dying.result["total"] == 15
    assert marked(mira_dying, "Ogre", "Wolf") == [3, 3]


@pytest.mark.parametrize(
    "line", ["roll mira", "attack ogre --by mira", "attack mira --by ogre", "damage mira 3"]
)
def test_whoever_avoids_death_neither_acts_nor_is_attacked(mira_unconscious, line):
    assert "unconscious" in mira_unconscious.refusal(line)


@pytest.mark.parametrize(
    ("lines", "state"), [(["clear mira hp"], "active"), (LONG, "active"), (SHORT, "unconscious")]
)
def test_healing_or_a_long_rest_wakes_the_unconscious(mira_unconscious, lines, state):
    assert mira_unconscious.given(*lines)["Mira.state"] == state


def test_someone_who_is_tended_in_a_rest_makes_their_own_moves(mira_unconscious):
    assert "tend" in mira_unconscious.given("rest short").refusal("move mira clear-stress 2")
    mira_unconscious.given("move bram tend 1 --on mira", "move mira clear-stress 2")
    assert mira_unconscious["Mira.state"] == "unconscious"
    assert mira_unconscious["rest.moves_left.Mira"] == 1
    mira = mira_unconscious.given("rest finish")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 3, 1)


@pytest.mark.parametrize("length", ["short", "long"])
def test_someone_who_is_tended_in_a_broken_rest_stays_down(mira_unconscious, length):
    mira_unconscious.given(
        f"rest {length}", "move bram tend --on mira", "move mira prepare", "rest interrupt"
    )
    assert mira_unconscious["Mira.state"] == "unconscious"
    assert mira_unconscious["Mira.hope.value"] == 2
    mira_unconscious.refused("move mira prepare")


def test_risking_it_all_with_hope_clears_that_die_as_the_player_divides_it(mira_dying):
    mira = mira_dying.given("death mira risk 5,2", "death mira split --hp 2")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 4, 1)


def test_risking_it_all_with_fear_is_death(mira_dying):
    assert mira_dying.given("death mira risk 2,5")["Mira.state"] == "dead"


def test_risking_it_all_with_a_critical_clears_everything(mira_dying):
    mira = mira_dying.given("death mira risk 1,1")["Mira"]
    assert (mira["state"], mira["hp"]["marked"], mira["stress"]["marked"]) == ("active", 0, 0)


def test_the_dead_can_be_brought_back(mira_dying):
    assert "dead" in mira_dying.refusal("resurrect bram")
    assert mira_dying.given("death mira blaze", "resurrect mira")["Mira.state"] == "active"
