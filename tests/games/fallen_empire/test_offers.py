"""Fallen Empire's pages offer what can work just now, and show a roll as a result card."""

import pytest

from ledger.kit import Score
from tests.support.rules import given

WORK = "activity oda work -a social -d 4"


@pytest.fixture
def town():
    return given("fallen-empire", "add Oda --mental 3 --coins 1", "downtime start")


@pytest.mark.parametrize(
    ("line", "score"),
    [
        (
            "roll oda mental 6,6,1",
            (
                "Oda rolls mental",
                6,
                "Critical success",
                "green",
                "3 dice: 6, 6, 1, and the highest is 6.",
            ),
        ),
        (
            "roll oda social 5,1 -b -1",
            (
                "Oda rolls social",
                1,
                "Terrible outcome",
                "red",
                "No dice (1 - 1 bonus): 5, 1, and the lower is 1.",
            ),
        ),
        (
            "roll oda social -o partial",
            ("Oda rolls social", None, "Partial success", "gold", "The table decided the outcome."),
        ),
        ("harm oda severe burns", ("Oda suffers burns", None, "Severe harm", "red")),
    ],
)
def test_a_roll_and_harm_have_a_score(town, line, score):
    assert town.when(line).scores() == [Score(*score)]


def test_the_score_of_harm_says_why_it_is_worse_and_what_it_costs(town):
    (score,) = (
        town.given("harm oda lesser a", "harm oda lesser b").when("harm oda lesser c").scores()
    )
    assert score.outcome == "Moderate harm"
    assert "no room for it as lesser" in score.working
    assert "a die off every roll" in score.working


def test_a_roll_says_how_many_dice_it_has_after_harm(town):
    offers = town.given("harm oda moderate ribs").offers("Oda")
    assert (offers["Mental"].detail, offers["Social"].detail) == ("2 dice", "no dice")


def test_the_gm_is_asked_to_pay_for_work_until_the_worker_gains_coins(town):
    assert town.given(WORK).gm_offers()["Pay for it"].group == "Oda's work was a partial success"
    assert "Pay for it" in town.given("gain oda points").gm_offers()
    assert "Pay for it" not in town.given("gain oda coins 2").gm_offers()


def test_unpaid_work_lapses_with_its_downtime(town):
    assert "Pay for it" not in town.given(WORK, "downtime end", "downtime start").gm_offers()


def test_work_with_set_wages_asks_nothing_of_the_gm(town):
    assert "Pay for it" not in town.given("settings work-coins=0,0,0,0,0", WORK).gm_offers()


def test_a_project_is_offered_once_the_party_has_what_it_needs(town):
    assert "Project" not in town.given("countdown add Map 4 --needs library").offers("Oda")
    assert town.given("asset add library").offers("Oda")["Project"].suggest.fields["project"] == [
        "Map"
    ]


def test_a_bought_activity_asks_for_no_ability_and_no_extra_dice(town):
    offers = town.given("activity oda train", "activity oda train").offers("Oda")
    assert "Train" not in offers
    assert offers["Relax"].suggest.fields == {"who": "Oda", "kind": "relax", "buy": True}
    assert "bonus" not in offers["Relax"].more
    assert "Relax" not in town.given("spend oda coins").offers("Oda")
