"""Countdowns, and the rolls and rests that tick them."""

import pytest


@pytest.mark.parametrize(
    ("called", "progress", "consequence"),
    [("crit", 3, 0), ("10h", 2, 0), ("10f", 1, 1), ("9h", 0, 2), ("9f", 0, 3)],
)
def test_a_roll_ticks_countdowns_by_its_outcome(story, called, progress, consequence):
    story.given(
        *(f"countdown add {k} 9 --kind {k}" for k in ("progress", "consequence", "standard"))
    )
    story.when(f"roll mira {called} --vs 10 --for progress --for consequence")
    assert [9 - countdown.value for countdown in story.table.countdowns.values()] == [
        progress,
        consequence,
        1,
    ]


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (("countdown add Tide 3",), "roll mira --for tide", "needs a difficulty"),
        (("countdown add Tide 3",), "roll mira --vs 9 --for tide", "manual countdown"),
    ],
)
def test_a_roll_for_a_countdown_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


@pytest.mark.parametrize(
    ("faces", "progress", "consequence"),
    [("2,2", 3, 0), ("9,4", 2, 0), ("4,9", 1, 1), ("5,4", 0, 2), ("4,5", 0, 3)],
)
def test_a_roll_ticks_each_kind_by_its_outcome(story, faces, progress, consequence):
    kinds = ("progress", "consequence", "standard", "manual", "long-term")
    story.given(
        *(f"countdown add {kind} 9 --kind {kind}" for kind in kinds),
        f"roll bram {faces} -v 12 --for pro,con",
    )
    assert [9 - story[f"countdowns.{kind}.value"] for kind in kinds] == [
        progress,
        consequence,
        1,
        0,
        0,
    ]


def test_a_countdown_fires_once_and_then_stays_at_zero(story):
    story.given("countdown add Fuse 1d6+1 --dice 2")
    story.when("countdown tick fuse 9")
    assert "Fuse reaches 0 and fires" in story.told
    assert (story["countdowns.Fuse.value"], story["countdowns.Fuse.fired"]) == (0, 1)
    assert "at 0 already" in story.refusal("countdown tick fuse")
    assert story.given("countdown set fuse 2")["countdowns.Fuse.value"] == 2


def test_a_loop_that_shrinks_ends_when_its_start_is_zero(story):
    story.given("countdown add Tide 2 --loop --grow -1", "countdown tick tide 5")
    assert story["countdowns.Tide.value"] == 1
    assert "at 0 already" in story.given("countdown tick tide").refusal("countdown tick tide")


def test_nothing_ticks_a_paused_countdown(story):
    story.given("countdown add Torch 3 --kind standard", "countdown pause torch", "roll mira")
    assert "paused" in story.refusal("countdown tick torch")
    assert story.given("countdown resume torch", "roll mira")["countdowns.Torch.value"] == 2


def test_a_long_rest_may_tick_a_long_term_countdown(story):
    story.given("countdown add Siege 4 --kind long-term", "countdown add Fuse 4", "rest long")
    assert "not a long-term" in story.refusal("rest finish --tick fuse")
    assert story.given("rest finish --tick siege")["countdowns.Siege.value"] == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll mira --for escape", "needs a difficulty"),
        ("roll mira --for fuse --vs 9", "manual countdown"),
        ("countdown add escape 3", "taken already"),
        ("countdown add Dud 1d4-1", "could start at 0"),
        ("countdown add Dud 3 --grow 1", "loops"),
    ],
)
def test_a_countdown_that_cannot_be_is_refused(story, line, cause):
    story.given("countdown add Escape 4 --kind progress", "countdown add Fuse 4")
    assert cause in story.refusal(line)


@pytest.mark.parametrize("amount", ["+1", "-1", "−1"])
def test_a_signed_tick_is_refused(story, amount):
    story.given("countdown add Climb 12 -k progress", "countdown tick climb 2")
    assert "ledger countdown set" in story.refusal(f"countdown tick climb {amount}")
