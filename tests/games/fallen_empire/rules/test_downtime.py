"""Starting a downtime in Fallen Empire."""


def test_room_and_board_are_free_unless_the_gm_sets_an_upkeep(town):
    assert town["Oda.coins"] == 2
    assert town.given("downtime end", "downtime start --upkeep 1")["Oda.coins"] == 1
