"""Which values `why` can be asked about, and which of their changes it lists."""

import pytest

from projections.why import explainable


@pytest.mark.parametrize("name", ["Doom", "Doom:"])
def test_a_countdown_can_be_asked_about_whatever_its_name_ends_in(table, name):
    table.given(["countdown", "add", name, "4"], ["countdown", "tick", name])
    assert [cause["after"] for cause in table.json("why doom")["causes"]] == [4, 3]


def test_the_lines_that_only_a_diff_shows_are_not_offered(table):
    with table.given("countdown add Doom 4", "rest short").open() as campaign:
        labels = explainable(campaign)[""]
    assert [label for label in labels if "Doom" in label] == ["Doom"]
    assert "Under way:" not in labels
