"""`stats` counts each die once, and says whether it looks uneven."""

import pytest

from tests.support.driver import write


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ([6] * 29, "too few rolls"),
        ([1, 2, 3, 4, 5, 6] * 10, "no sign of bias"),
        ([1, 2, 3, 4, 5, 6, 6, 6] * 20, "looks uneven"),
    ],
)
def test_a_verdict_needs_enough_rolls_and_warns_of_a_hand_kept_log(table, faces, verdict):
    table.given("import --die d6 " + write("faces.txt", "\n".join(map(str, faces))))
    die = table.json("stats")["dice"]["d6"]
    assert (die["count"], die["faces"]["6"], die["verdict"]) == (
        len(faces),
        faces.count(6),
        verdict,
    )
    assert "may omit rolls" in table.when("stats")


def test_each_die_in_force_is_counted_once_under_whoever_rolled_it(table):
    table.given(
        "roll mira --helper bram 9,4,2",
        "reroll hope 3",
        "roll mira 1,1",
        "undo",
        "damage mira 1d8 -d 5",
    )
    stats = table.json("stats")
    assert {
        name: {size: die["count"] for size, die in roller["dice"].items()}
        for name, roller in stats["characters"].items()
    } == {
        "Mira": {"d12": 2},
        "Bram": {"d6": 1},
        "GM": {"d8": 1},
    }
    assert stats["outcomes"]["Hope against Fear"] == {"Fear": 1}
    assert list(table.json("stats --who bram")["dice"]) == ["d6"]


@pytest.mark.parametrize(
    ("more", "leans", "words"),
    [
        ([6, 6], "high", "runs high"),
        ([1, 1], "low", "runs low"),
        ([3, 3, 3, 4, 4], "neither", "neither high nor low, with most 3s and fewest 1s"),
    ],
)
def test_an_uneven_die_says_which_way(table, more, leans, words):
    faces = [1, 2, 3, 4, 5, 6, *more] * 20
    table.given("import --die d6 " + write("faces.txt", "\n".join(map(str, faces))))
    assert table.json("stats")["dice"]["d6"]["leans"] == leans
    assert f"Looks uneven: {words}" in table.when("stats")


def test_dice_with_too_few_rolls_share_a_line(table):
    said = table.given("dice d20+2d6 -d 20,1,2").when("stats")
    assert "judge: d6 (2 of 30 faces, mean 1.50) and d20 (1 of 100 faces, mean 20.00)." in said
    assert "█" not in said
