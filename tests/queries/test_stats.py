import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from ledger.core.entry import Die
from projections.fairness import ALPHA, chi_square, holm, p_value, percentile
from projections.luck import LuckRanking
from tests.support.driver import Driver, write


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


def by_size(sizes, faces):
    return {
        size: Counter(face for sides, face in zip(sizes, faces, strict=True) if sides == size)
        for size in sizes
    }


@pytest.mark.parametrize("sizes", [(20,), (2, 2, 2, 2, 2), (12, 12, 6), (4, 6, 10), (3, 100)])
def test_a_standing_is_what_counting_every_way_gives(sizes):
    ways = list(product(*(range(1, sides + 1) for sides in sizes)))
    sums = [sum(map(Fraction, faces, sizes)) for faces in ways]
    for faces, own in list(zip(ways, sums, strict=True))[:: len(ways) // 19]:
        lower, higher = sum(each < own for each in sums), sum(each > own for each in sums)
        found = percentile(by_size(sizes, faces))
        assert found.share == pytest.approx((lower + len(ways) - higher) / 2 / len(ways))
        assert found.p == pytest.approx(min(1, 2 * (1 - max(lower, higher) / len(ways))))


@pytest.mark.parametrize("sizes", [(20,) * 73, (2,) * 317, (12, 12, 6, 20, 4) * 9])
def test_the_normal_curve_takes_over_where_it_is_close(sizes, monkeypatch):
    chance = random.Random(0)
    pools = [by_size(sizes, [chance.randint(1, sides) for sides in sizes]) for _ in range(50)]
    near = [percentile(pool) for pool in pools]
    monkeypatch.setattr("projections.fairness.MOST_EXACT_WORK", 10**9)
    exact = [percentile(pool) for pool in pools]
    assert near != exact
    for one, other in zip(near, exact, strict=True):
        assert (one.share, one.p) == pytest.approx((other.share, other.p), abs=0.002)


def test_a_fair_table_seldom_has_anyone_beyond_chance():
    chance = random.Random(0)

    def accused():
        fortunes = LuckRanking()
        for who, dice in enumerate((1, 2, 3, 5, 8, 20, 40, 100)):
            for sides in ((12, 12, 6, 20) * dice)[:dice]:
                fortunes.add(str(who), Die("", sides, chance.randint(1, sides), "typed"))
        return any(each.verdict in ("lucky", "unlucky") for each in fortunes.ranked())

    assert sum(accused() for _ in range(400)) <= 400 * 0.06


def imported(**faces):
    rows = (f"{who},{face},{face or 15}" for who, each in faces.items() for face in each)
    log = write("rolls.csv", "\n".join(["Character,Natural Roll,Total", *rows]))
    return Driver().given("new Log", f"import {log} --die d20")


def ranking(table, options=""):
    return [
        (each["rank"], each["who"], each["verdict"])
        for each in table.json(f"stats {options}")["luck"]
    ]


def test_the_answer_comes_first_and_a_long_run_outranks_one_good_roll():
    table = imported(Ada=[20], Ben=[15, 16] * 10, Cy=[10, 11] * 5, Di=[3, 4] * 10, Eli=["", ""])
    assert ranking(table) == [
        (1, "Ben", "lucky"),
        (2, "Ada", "too few dice"),
        (3, "Cy", "within chance"),
        (4, "Di", "unlucky"),
        (None, "Eli", "no dice"),
    ]
    said = table.when("stats")
    assert said.startswith(
        "Ben is luckiest, with 20 dice averaging 15.50 against an expected 10.5."
    )
    assert "not easily explain how high Ben rolled, or how low Di rolled." in said
    assert "Not ranked: Eli (2 rolls)." in said
    assert said.startswith(table.json("stats")["answer"])


def test_one_person_has_the_rank_and_verdict_that_they_have_at_the_table():
    table = imported(Ada=[19, 18, 17], Ben=[20] * 4, Cy=[10], Di=[9], Eli=[8])
    (ada,) = table.json("stats --who ada")["luck"]
    assert ada == table.json("stats")["luck"][1]
    assert ada["p"] < ALPHA < ada["adjusted_p"]
    assert table.when("stats --who ada").startswith("Ada ranks 2 of 5 for luck")


def test_everyone_is_listed_and_equal_luck_shares_a_rank():
    names = [f"Roller{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    table = imported(**{name: [1 + at // 2] for at, name in enumerate(names)})
    assert [rank for rank, _, _ in ranking(table)][:5] == [1, 1, 3, 3, 5]
    said = table.when("stats")
    assert said.startswith("Rollery and Rollerz tie as luckiest.")
    assert [name for name in names if f"{name} 1 d20" not in said] == []


def test_a_record_that_runs_high_is_not_taken_for_everyones_luck():
    said = imported(Ada=range(8, 21), Ben=range(9, 21), Cy=range(7, 21)).when("stats")
    assert "The table as a whole runs high" in said


def test_a_large_die_counts_no_more_than_a_small_one(table):
    table.given("dice 4d6 --by mira -d 1,1,1,1", "dice d100 --by mira -d 100")
    table.given("dice 4d6 --by bram -d 6,6,6,6", "dice d100 --by bram -d 1")
    bram, mira = table.json("stats")["luck"]
    assert (bram["who"], bram["die"], bram["mixed"], bram["expected"]) == ("Bram", "d6", True, 3.5)
    assert bram["mean"] == pytest.approx((4 * 6 + 0.53) / 5)
    assert mira["luckier_than"] == pytest.approx(1 - bram["luckier_than"])


def test_a_high_disadvantage_die_is_bad_luck(table):
    table.given("roll mira --dis 7,6,6", "roll bram --dis 7,6,1")
    assert [who for _, who, _ in ranking(table)] == ["Bram", "Mira"]


def test_those_who_roll_at_once_each_have_their_own_luck(table):
    table.given("roll mira,bram --reaction --dis --vs 10 --dice 7,6,6,7,6,1")
    assert [(e["who"], e["dice"]) for e in table.json("stats")["luck"]] == [
        ("Bram", 3),
        ("Mira", 3),
    ]


def test_luck_follows_the_story_as_it_stands_and_the_session_asked_for(table):
    table.given(
        "roll mira 12,11", "roll bram 6,5", "session start", "roll mira 1,2", "roll bram 9,8"
    )
    assert [ranking(table, f"--session {n}")[0][1] for n in (1, 2)] == ["Mira", "Bram"]
    assert ranking(table)[0][1] == "Bram"
    assert ranking(table.given("correct 8 'roll mira' --dice 12,10"))[0][1] == "Mira"


def test_a_secret_roll_moves_nothing_that_players_see_until_it_is_revealed(table):
    table.given("roll mira 9,4", "roll bram 3,4", "dice d20 -d 2")
    before = table.json("stats --players")
    table.given("dice 3d20 --secret -d 20,20,20", "dice d6 --secret --by Spy")
    assert table.json("stats --players") == before
    assert ranking(table, "--who gm")[0][1] == "GM"
    assert ranking(table.given("reveal 8"), "--players")[0][1] == "GM"


def test_a_table_with_no_dice_says_so(table):
    assert table.when("stats").startswith("No dice are on record, so there is no luck to rank.")
    table.given("roll mira 17h", "dice d1 --by bram")
    assert ranking(table) == [(None, "Mira", "no dice"), (None, "Bram", "no dice")]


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
