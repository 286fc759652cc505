"""Beginning, finishing and interrupting rests."""

import pytest

from ledger.games.daggerheart.events.rests import RestBegun, RestFinished, RestInterrupted
from ledger.games.daggerheart.events.tracks import FearGained
from ledger.mechanics.countdown_events import WorkEnded
from tests.games.daggerheart.support import marked

PROJECT = ("countdown add Blade 6 --kind progress", "rest long")
THREE_SHORT_RESTS = ("rest short", "rest finish 1") * 3
SHORT = "rest short", "rest finish 1"
LONG = "rest long", "rest finish 1"
TRACKS = [("tend", "hp"), ("clear-stress", "stress"), ("repair", "armor")]


@pytest.fixture
def worn(fight):
    """Both have 5 marked on every track."""
    tracks = (f"mark party {track} 5" for _, track in TRACKS)
    return fight.given("set party --armor 6", *tracks)


@pytest.mark.parametrize(("length", "fear"), [("short", 3), ("long", 5)])
def test_a_rest_gives_the_gm_a_d4_and_a_long_one_the_party_too(story, length, fear):
    story.given(f"rest {length}").when("rest finish", rolls=[3])
    story.then(RestFinished, FearGained(fear))


def test_an_interrupted_long_rest_loses_its_work_and_leaves_a_short_one(story):
    story.given("countdown add Blade 1 --kind progress", "rest long", "move mira project blade")
    story.when("rest interrupt wolves").then(
        RestInterrupted("long", "wolves"),
        WorkEnded("Blade", "Mira"),
        RestBegun("short", salvaged=True),
    )
    story.refused("rest interrupt", "can only be finished")


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (("rest short",), "rest long", "under way already"),
        (("sync short-rests=3",), "rest short", "next must be long"),
        (PROJECT, "rest finish --tick blade", "not a long-term one"),
        (("countdown add Tide 3", "rest short"), "rest finish --tick tide", "only a long rest"),
    ],
)
def test_a_rest_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_after_three_short_rests_the_next_must_be_long(story):
    story.given(*THREE_SHORT_RESTS)
    assert "three short rests (#6, #8, #10)" in story.refusal("rest short")
    assert story.given("rest long", "rest finish")["short_rests"] == 0


def test_an_interrupted_short_rest_gives_nothing_and_does_not_count(story):
    story.given("rest short", "move mira prepare").when("rest interrupt wolves")
    story.then(RestInterrupted("short", "wolves"))
    assert story["rest"] is None
    assert story["short_rests"] == 0
    assert story["fear"] == 2
    assert story["Mira.hope.value"] == 2


def test_an_interrupted_long_rest_earns_a_fourth_short_rest(story):
    story.given(*THREE_SHORT_RESTS, "rest long", "move mira prepare").when("rest interrupt wolves")
    story.then(RestInterrupted("long", "wolves"), RestBegun("short", salvaged=True))
    assert story["rest.moves_left.Mira"] == 2
    assert "only be finished" in story.refusal("rest interrupt")
    story.given("damage mira 7", "rest finish 2")
    assert (story["short_rests"], story["fear"], story["Mira.hope.value"]) == (3, 7, 2)


@pytest.mark.parametrize(
    "line", ["damage mira 5", "mark mira hp", "mark mira stress 7", "attack mira"]
)
def test_nobody_is_hurt_during_a_rest(story, line):
    assert "rest interrupt" in story.given("rest long").refusal(line)


def test_no_rest_starts_or_finishes_while_someone_is_dying(story):
    story.given("rest long", "rest interrupt", "mark mira hp 6")
    assert "death Mira" in story.refusal("rest finish")
    story.given("death mira avoid 12", "rest finish", "mark bram hp 7")
    assert "death Bram" in story.refusal("rest long")


def test_a_rest_may_stay_open_between_sessions(story):
    assert story.given("rest long", "session end", "session start")["rest.length"] == "long"


def test_an_absent_character_is_out_of_the_rest_and_its_fear(story):
    story.given("feature add bram Wall --per rest", "use bram wall", "away bram", "rest long")
    assert story["rest.moves_left"] == {"Mira": 2}
    story.given("rest finish 1", "back bram")
    assert (story["fear"], story["Bram.features.Wall.left"]) == (4, 0)


def test_a_fourth_rest_in_a_row_has_to_be_long(story):
    assert "rest long" in story.given(*SHORT * 3).refusal("rest short")
    assert story.given(*LONG, *SHORT)["short_rests"] == 1


def test_a_broken_short_rest_has_no_benefits(worn):
    worn.given("feature add mira Trick --per rest", "use mira trick", "rest short")
    worn.given("move mira tend 4", "rest interrupt")
    assert (marked(worn, "Mira"), worn["Mira.features.Trick.left"]) == ([5], 0)


def test_a_broken_long_rest_is_worth_a_short_one_even_after_three(worn):
    worn.given(*SHORT * 3, "rest long", "move mira tend")
    assert "before" in worn.when("rest interrupt").answer
    assert marked(worn.given("move mira tend 1", "rest finish"), "Mira") == [3]


@pytest.mark.parametrize(("length", "fear"), [("short", 3), ("long", 3 + 2)])
def test_the_gm_gains_a_d4_of_fear_and_one_for_each_character_if_it_is_long(story, length, fear):
    assert story.given(f"rest {length}", "rest finish 3")["fear"] == 2 + fear


def test_a_long_rest_may_advance_one_long_term_countdown(story):
    story.given("countdown add War 4 --kind long-term", "countdown add Pox 4 --kind long-term")
    assert "twice" in story.given("rest long").refusal("rest finish --tick war --tick pox")
    assert "War" in story.when("rest finish").reminders
    story.given("rest long", "rest finish --tick war")
    assert (story["countdowns.War.value"], story["countdowns.Pox.value"]) == (3, 4)
