"""The outcome of a d20 roll against a DC."""

import pytest

from ledger.games.freedom_fantasies.events.rolls import Rolled


@pytest.mark.parametrize(
    ("options", "faces", "total", "outcome"),
    [
        ("--vs 10", [7], 9, "failure"),
        ("--vs 10", [8], 10, "partial"),
        ("--vs 10", [17], 19, "partial"),
        ("--vs 10", [18], 20, "fantastic"),
        ("--vs 30", [20], 22, "fantastic"),
        ("--vs 10 --adv --adv", [3, 9, 5], 11, "partial"),
        ("--vs 10 --adv --dis --dis", [20, 3], 5, "failure"),
    ],
)
def test_a_d20_and_an_ability_against_a_dc(story, options, faces, total, outcome):
    rolled = story.when(f"roll ilse fight {options}", rolls=faces).event(Rolled)
    assert (rolled.total, rolled.outcome) == (total, outcome)


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("-v 10 -d 7", "failure"),
        ("-v 10 -d 8", "partial"),
        ("-v 10 -d 17", "partial"),
        ("-v 10 -d 18", "fantastic"),
        ("-v 40 -d 20", "fantastic"),
        ("-v 10 --adv --adv -d 1,2,8", "partial"),
        ("-v 10 --adv --dis --dis -d 20,7", "failure"),
        ("-v 10 --adv --dis -m 1 -d 7", "partial"),
    ],
)
def test_a_roll_fails_or_is_partial_or_fantastic(story, words, outcome):
    assert story.when(f"roll ilse fight {words}").result["outcome"] == outcome
