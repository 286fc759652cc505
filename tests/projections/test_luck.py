"""Who is ranked as luckiest, and when chance is said not to explain it."""

import random

import pytest

from ledger.core.entry import Die
from projections.fairness import ALPHA
from projections.luck import LuckRanking
from tests.support.driver import Driver, write


def test_a_fair_table_seldom_has_anyone_beyond_chance():
    chance = random.Random(0)

    def accused():
        people = LuckRanking()
        for who, dice in enumerate((1, 2, 3, 5, 8, 20, 40, 100)):
            for sides in ((12, 12, 6, 20) * dice)[:dice]:
                people.add(str(who), Die("", sides, chance.randint(1, sides), "typed"))
        return any(luck.verdict in ("lucky", "unlucky") for luck in people.ranked())

    assert sum(accused() for _ in range(400)) <= 400 * 0.06


def imported(**faces):
    rows = (f"{who},{face},{face or 15}" for who, rolled in faces.items() for face in rolled)
    log = write("rolls.csv", "\n".join(["Character,Natural Roll,Total", *rows]))
    return Driver().given("new Log", f"import {log} --die d20")


def ranking(table, options=""):
    return [
        (luck["rank"], luck["who"], luck["verdict"])
        for luck in table.json(f"stats {options}")["luck"]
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
    assert [(luck["who"], luck["dice"]) for luck in table.json("stats")["luck"]] == [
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
