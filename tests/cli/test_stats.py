import random
from collections import Counter

import pytest

from projections.fairness import ALPHA, chi_square, holm, p_value
from tests.support.driver import write


@pytest.mark.parametrize(
    ("statistic", "sides", "p"),
    [
        (3.841, 2, 0.05),
        (5.991, 3, 0.05),
        (15.086, 6, 0.01),
        (19.675, 12, 0.05),
        (30.144, 20, 0.05),
        (43.820, 20, 0.001),
        (123.225, 100, 0.05),
    ],
)
def test_the_chi_square_tail_matches_its_critical_values(statistic, sides, p):
    assert p_value(statistic, sides) == pytest.approx(p, rel=0.002)


def test_holms_method():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_table_of_fair_dice_is_seldom_accused():
    chance = random.Random(0)

    def accused():
        dice = [Counter(chance.choices(range(12), k=100)) for _ in range(10)]
        return min(holm([p_value(chi_square(die, 12), 12) for die in dice])) < ALPHA

    assert sum(accused() for _ in range(400)) <= 400 * 0.07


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
    found = table.json("stats")
    assert {
        name: {size: die["count"] for size, die in each["dice"].items()}
        for name, each in found["characters"].items()
    } == {
        "Mira": {"d12": 2},
        "Bram": {"d6": 1},
        "GM": {"d8": 1},
    }
    assert found["outcomes"]["Hope against Fear"] == {"Fear": 1}
    assert list(table.json("stats --who bram")["dice"]) == ["d6"]
