"""Marking Stress, and what happens when it does not fit."""

from ledger.games.daggerheart.events.tracks import HitPointsMarked, StressMarked, StressOverflowed


def test_stress_that_does_not_fit_marks_one_hp(story):
    story.when("mark mira stress 9").then(
        StressMarked("Mira", 6),
        StressOverflowed("Mira", 3),
        HitPointsMarked("Mira", 1),
    )


def test_stress_that_does_not_fit_marks_one_hp_however_much_is_left_over(story):
    story.given("mark mira stress 5").when("mark mira stress 4")
    story.then(StressMarked("Mira", 1), StressOverflowed("Mira", 3), HitPointsMarked("Mira", 1))
    assert story["Mira.vulnerable"] is True
    assert story.given("clear mira stress")["Mira.vulnerable"] is False


def test_stress_that_just_fits_marks_no_hp(story):
    assert story.given("mark mira stress 6")["Mira.hp.marked"] == 0
