"""`verify` says in whole sentences what it proved, and what it could not check."""

from tests.support.driver import Driver


def test_typed_rolls_and_sealed_rolls_are_counted_apart(table):
    output = table.given("roll mira 9,4", "roll mira 3,4", "roll mira").when("verify")
    assert "No fault found in 7 entries." in output
    assert "1 roll by the ledger showed exactly the faces that were sealed." in output
    assert "2 rolls were typed in or imported, and cannot be checked." in output


def test_the_players_view_says_what_it_lacks(table):
    output = table.given("dice d6 --secret").when("verify --players")
    assert "1 entry could not be run again without the GM's secrets." in output
    assert "1 secret roll used the sealed dice that were next in line." in output


def test_a_roll_that_made_its_own_seal_is_not_called_typed(table):
    table.given("backup copy.bak")
    output = Driver("copy.bak").given("roll mira").when("verify")
    assert "1 roll was typed in, imported or not sealed in advance" in output
    assert "a new seal at #5" in output
