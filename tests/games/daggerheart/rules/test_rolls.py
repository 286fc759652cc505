"""What an action or reaction roll costs, and what follows from it."""

import pytest

from ledger.games.daggerheart.events.rolls import Rolled
from ledger.games.daggerheart.events.tracks import FearGained, HopeGained, HopeSpent, StressCleared


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "roll mira 17", "whether it was with Hope or Fear"),
        ((), "roll mira 17h --adv", "final total"),
        ((), "roll mira --reaction --helper bram", "cannot be helped"),
        ((), "roll mira -b 600d6 -b 600d6", "at most 1,000 dice"),
    ],
)
def test_a_roll_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_a_roll_with_fear_gives_the_gm_fear(story):
    story.when("roll bram 4,9")
    story.then(Rolled("Bram", "fear", 13, (4, 9)), FearGained(1))


def test_a_critical_gives_hope_and_clears_a_stress(story):
    story.given("mark bram stress 2").when("roll bram 4,4")
    story.then(
        Rolled("Bram", "critical", 8, (4, 4)), HopeGained(1, who="Bram"), StressCleared("Bram", 1)
    )


def test_a_reaction_gives_nothing_and_ticks_nothing(story):
    story.given("mark bram stress", "countdown add Torch 3 --kind standard").when(
        "roll bram 4,4 -r"
    )
    story.then(Rolled("Bram", "critical", 8, (4, 4), reaction=True))


def test_an_experience_is_paid_for_before_the_roll_gives_hope(story):
    story.given("gain mira hope 4").when("roll mira -x sailor 9,4")
    story.then(
        HopeSpent("Mira", 1),
        Rolled("Mira", "hope", 15, (9, 4), (("Sailor", 2),)),
        HopeGained(1, who="Mira"),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll mira --dice 13,2", "cannot show 13"),
        ("roll mira --dice 0,2", "cannot show 0"),
        ("roll mira --dice 5", "takes 2 dice"),
        ("roll mira --adv --dice 5,3", "d6 for advantage"),
        ("roll mira 17h --dice 5,3", "rolls no dice"),
        ("roll mira 5,3 --dice 5,3", "given twice"),
        ("roll mira 17", "with Hope or Fear"),
        ("roll mira luck", "no trait called 'luck'"),
        ("roll mira --helper mira", "named twice"),
        ("roll mira -r --helper bram", "cannot be helped"),
        ("roll bram -x sailor", "no Experience"),
    ],
)
def test_an_impossible_roll_is_refused(story, line, cause):
    assert cause in story.refusal(line)


def test_help_needs_hope(story):
    assert "sync Bram hope" in story.given("spend bram hope 2").refusal("roll mira --helper bram")


def test_an_experience_that_the_rolls_hope_pays_back_is_pointed_out(fight):
    assert "Sailor" in fight.when("roll mira 9,3 -x sailor").reminders
