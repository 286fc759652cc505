"""Starting and ending a round of downtime in Jackrealms."""

import pytest

from tests.games.jackrealms.support import LOSS, WIN


def test_in_a_dungeon_the_dealer_is_reminded_that_the_team_has_to_be_safe(story):
    assert "safe" not in story.when("downtime start").answer
    story.given("downtime end", "settings realm=dungeon")
    assert "left the dungeon, or made a place in it safe" in story.when("downtime start").answer


@pytest.mark.parametrize(("hands", "maze"), [((WIN, WIN), 7), ((WIN, LOSS), 8), ((LOSS, LOSS), 9)])
def test_in_a_dungeon_the_round_moves_a_stack(lull, hands, maze):
    lull.given(
        *(
            f"activity {who} heal --bet 1 {hand}"
            for who, hand in zip(("pim", "quin"), hands, strict=True)
        )
    )
    assert "only in a dungeon" in lull.refusal("downtime end --stack maze")
    lull.given("settings realm=dungeon", "downtime end --stack maze")
    assert lull["countdowns.Maze.value"] == maze


def test_a_lost_round_does_not_refill_a_stack_that_is_overcome(lull):
    lull.given("settings realm=dungeon", "countdown tick maze 8")
    lull.given(f"activity pim heal --bet 1 {LOSS}", "downtime end --stack maze")
    assert lull["countdowns.Maze.value"] == 0
