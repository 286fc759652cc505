"""Whose entries `log --who` and `stats --who` can be asked for."""

import pytest


@pytest.mark.parametrize("query", ["log", "stats"])
def test_an_adversary_that_has_done_nothing_yet_can_be_asked_about(table, query):
    table.given("foe add 'Toll Troll' --hp 5")
    assert table.run(f"{query} --who troll").code == 0


def test_a_name_that_was_taken_back_is_not_offered_to_players(table):
    table.given("foe add Ogre --hp 5", "damage ogre 3", "undo --steps 2")
    refusal = table.refused("log --who zed --players")
    assert "Mira" in refusal
    assert "withdrawn" not in refusal
