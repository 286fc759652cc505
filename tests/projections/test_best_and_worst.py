"""A recap names a best roll only if it went well, and a worst only if it went badly."""

import pytest

from tests.support.driver import write


def standout_entries(table):
    recap = table.json("replay --brief")["recaps"][-1]
    return [recap[key] and recap[key]["entry"] for key in ("best", "worst")]


@pytest.mark.parametrize(
    ("rolls", "entries"),
    [
        (["9,4 --vs 5", "3,2 --vs 5"], [5, None]),
        (["9,4 --vs 20", "3,2 --vs 20"], [None, 6]),
        (["9,4 --vs 10", "3,2 --vs 10"], [5, 6]),
        (["9,4", "2,3"], [None, None]),
        (["2,3", "4,4"], [6, None]),
    ],
)
def test_a_roll_with_an_outcome_is_judged_by_it(table, rolls, entries):
    table.given(*(f"roll mira {roll}" for roll in rolls))
    assert standout_entries(table) == entries


@pytest.mark.parametrize(
    ("faces", "entries"), [((11, 19), [6, None]), ((2, 10), [None, 5]), ((10, 11), [6, 5])]
)
def test_a_roll_with_no_outcome_is_judged_against_the_average_of_its_dice(table, faces, entries):
    write("in.csv", "Name,Die,Face\n" + "".join(f"Ash,d20,{face}\n" for face in faces))
    assert standout_entries(table.given("import in.csv")) == entries
