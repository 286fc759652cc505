"""The moves that characters make during a rest."""

import pytest

from ledger.games.daggerheart.events.rests import MoveMade, RestFinished
from ledger.games.daggerheart.events.tracks import (
    FearGained,
    HitPointsCleared,
    HitPointsMarked,
    HopeGained,
)
from ledger.mechanics.countdown_events import CountdownFired, CountdownTicked, WorkEnded
from tests.games.daggerheart.support import marked

PROJECT = ("countdown add Blade 6 --kind progress", "rest long")
TRACKS = [("tend", "hp"), ("clear-stress", "stress"), ("repair", "armor")]


@pytest.fixture
def worn(fight):
    """Both have 5 marked on every track."""
    tracks = (f"mark party {track} 5" for _, track in TRACKS)
    return fight.given("set party --armor 6", *tracks)


def hope(who, amount=1, lost=0):
    return HopeGained(amount, lost, who=who)


def test_moves_land_only_when_the_rest_finishes(story):
    story.given(HitPointsMarked("Mira", 5), "rest short")
    story.when("move bram tend --on mira", rolls=[1]).then(MoveMade)
    story.given("move mira prepare --with bram").refused("move bram prepare", "no downtime move")
    story.when("rest finish 1").then(
        RestFinished,
        HitPointsCleared("Mira", 3),
        hope("Mira", 2),
        hope("Bram", 2),
        FearGained(1),
    )


def test_a_project_is_ticked_when_the_rest_finishes(story):
    story.given("countdown add Blade 2 --kind progress", "rest long")
    story.given("move mira project blade 12h --vs 12").when("rest finish 1").then(
        RestFinished,
        WorkEnded("Blade", "Mira"),
        CountdownTicked("Blade", 2),
        CountdownFired("Blade"),
        FearGained(3),
    )


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (("rest short",), "move mira prepare --long", "would change nothing"),
        (("rest short",), "move mira prepare --on bram", "not done for an ally"),
        (("rest short",), "move mira tend --with bram", "goes with prepare"),
        (("rest short",), "move mira tend --vs 9", "no trait or action roll"),
        (("rest short",), "move mira project", "takes a long rest"),
        (PROJECT, "move mira project", "which project"),
        (PROJECT, "move mira project blade agility", "needs a difficulty"),
        (("countdown add Tide 3", "rest long"), "move mira project tide", "a progress one"),
    ],
)
def test_a_move_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_the_tier_is_the_movers(story):
    story.given("mark mira hp 5", "rest short", "move bram tend 1 --on mira", "rest finish 1")
    assert story["Mira.hp.marked"] == 2


def test_a_long_rests_moves_clear_all_and_its_fear_counts_the_party(story):
    story.given("mark mira hp 5", "mark mira stress 5", "mark mira armor 2", "rest long")
    story.given(
        "move mira tend", "move mira clear-stress", "move bram repair --on mira", "rest finish 3"
    )
    assert [story[f"Mira.{track}.marked"] for track in ("hp", "stress", "armor")] == [0, 0, 0]
    assert story["fear"] == 2 + 3 + 2


def test_preparing_together_gives_two_each_and_takes_a_move_from_each(story):
    story.given("rest short", "move mira prepare --with bram", "move mira prepare")
    assert story["rest.moves_left"] == {"Mira": 0, "Bram": 1}
    assert "Mira has no downtime move left" in story.refusal("move bram prepare --with mira")
    story.when("rest finish 1")
    assert (story["Mira.hope.value"], story["Bram.hope.value"]) == (5, 4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move mira clear-stress --on bram", "not done for an ally. Hint: Leave out --on"),
        ("move mira tend --with bram", "goes with prepare, not with tend. Hint: Leave out --with"),
        ("move mira tend 5", "cannot show 5"),
        ("move mira tend --vs 10", "no trait or action roll"),
        ("move mira project blade", "takes a long rest"),
        ("rest finish --tick blade", "only a long rest"),
        ("rest long", "under way already"),
    ],
)
def test_a_move_that_does_not_fit_is_refused(story, line, cause):
    assert cause in story.given("countdown add Blade 6 --kind progress", "rest short").refusal(line)


def test_a_project_ticks_when_the_rest_finishes_but_its_roll_counts_at_once(story):
    story.given(
        "countdown add Blade 6 --kind progress",
        "countdown add Torch 3 --kind standard",
        "rest long",
    )
    story.given("move mira project blade", "move mira project blade agility 9,4 --vs 10")
    assert story["countdowns.Blade.value"] == 6
    assert story["countdowns.Torch.value"] == 2
    assert story["Mira.hope.value"] == 3
    assert story.given("rest finish")["countdowns.Blade.value"] == 3


def test_an_interruption_drops_the_work_on_a_project(story):
    story.given("countdown add Blade 6 --kind progress", "rest long", "move mira project blade")
    assert story.given("rest interrupt", "rest finish")["countdowns.Blade.value"] == 6


@pytest.mark.parametrize("length", ["short", "long"])
def test_each_character_has_two_moves_which_may_be_the_same(story, length):
    story.given(f"rest {length}", "move mira prepare", "move mira prepare")
    assert story["rest.moves_left"] == {"Mira": 0, "Bram": 2}
    assert "move" in story.refusal("move mira prepare")
    assert "Bram" in story.when("rest finish").reminders
    assert story["Mira.hope.value"] == 4


@pytest.mark.parametrize(("move", "track"), TRACKS)
def test_a_short_rests_move_clears_a_d4_plus_the_tier(worn, move, track):
    worn.given("rest short", f"move mira {move} 2", f"move bram {move} 2", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [2, 1]


@pytest.mark.parametrize(("move", "track"), TRACKS)
def test_a_long_rests_move_clears_the_whole_track(worn, move, track):
    worn.given("rest long", f"move mira {move}", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [0, 5]


@pytest.mark.parametrize(("move", "track"), TRACKS[::2])
@pytest.mark.parametrize(("length", "face", "left"), [("short", 2, 2), ("long", "", 0)])
def test_wounds_and_armor_can_be_an_allys(worn, move, track, length, face, left):
    worn.given(f"rest {length}", f"move mira {move} {face} --on bram", "rest finish")
    assert marked(worn, "Mira", "Bram", track=track) == [5, left]


def test_stress_is_only_ones_own_to_clear(worn):
    assert "--on" in worn.given("rest long").refusal("move mira clear-stress --on bram")


@pytest.mark.parametrize("length", ["short", "long"])
@pytest.mark.parametrize(("company", "hope"), [("", [3, 2]), ("--with bram", [4, 4])])
def test_preparing_gives_one_hope_or_two_each_in_company(story, length, company, hope):
    story.given(f"rest {length}", f"move mira prepare {company}", "rest finish")
    assert [story["Mira.hope.value"], story["Bram.hope.value"]] == hope


def test_a_project_is_for_a_long_rest(story):
    story.given("countdown add Blade 6 --kind progress", "rest short")
    assert "long rest" in story.refusal("move mira project blade")


@pytest.mark.parametrize(
    ("roll", "left"),
    [("", 5), ("4,4 -v 10", 3), ("9,4 -v 10", 4), ("4,9 -v 10", 5), ("2,1 -v 10", 6)],
)
def test_a_project_ticks_by_itself_or_by_a_roll(story, roll, left):
    story.given("countdown add Blade 6 --kind progress", "rest long")
    story.given(f"move mira project blade {roll}", "rest finish")
    assert story["countdowns.Blade.value"] == left


def test_a_project_rolls_hope_or_fear_outlasts_an_interruption(story):
    story.given("countdown add Blade 6 --kind progress", "rest long")
    story.given("move mira project blade 9,4 -v 10", "move bram project blade 4,9 -v 10")
    story.given("rest interrupt")
    assert (story["Mira.hope.value"], story["fear"]) == (3, 3)
    assert story.given("rest finish")["countdowns.Blade.value"] == 6
