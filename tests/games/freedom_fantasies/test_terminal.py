"""Rests through the terminal: a correction and a replay."""

import pytest

from tests.support.driver import Driver


@pytest.fixture
def table():
    """Ilse is wounded and drained, and Jory is scratched. The next entry is #8."""
    return Driver().given(
        "new T --game freedom-fantasies",
        "add Ilse --hp 8 --stamina 4 --mana 3 --will 2 --favors 1",
        "add Jory --hp 6",
        "damage ilse 11",
        "damage jory 1",
        "sync ilse stamina=0 mana=0 will=0 favors=0",
        "gain supplies 2",
    )


def test_a_correction_does_not_spend_the_benefit_unasked(table):
    table.given("heal ilse 11", "sync ilse short-rest=used", "heal jory 1", "rest short")
    table.given("rest finish", "strike 10")
    assert (table["Jory.damage"], table["Jory.short_rest_ready"]) == (1, True)


def test_a_brief_replay_tells_the_wounds_and_the_rests(table):
    told = table.given("rest short", "rest finish --for ilse").when("replay --brief")
    assert "Ilse is wounded" in told
    assert "Short rest." in told
    assert "Jory takes 1 Damage" not in told
