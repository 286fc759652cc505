"""A Jackrealms player's page offers nothing that the rules would refuse, and shows the cards."""

import pytest

from ledger.core.hints import for_a_page
from ledger.kit import CardRow
from tests.games.jackrealms.support import WIN
from tests.support.rules import given


def offered(*lines):
    """Return the fields of each of Pim's buttons in a downtime, by the button's label."""
    story = given("jackrealms", "add Pim --item torch", "downtime start", *lines)
    return {offer.label: offer.suggest.fields for offer in story.game.offers(story.table, "Pim")}


def test_resting_for_chips_is_offered_only_below_six_effort():
    assert "Rest for up to 3 effort" not in offered()
    assert "Rest for up to 3 effort" in offered("spend pim effort")


def test_a_rest_is_not_offered_for_a_lost_limb():
    assert "Rest to mend one limb" not in offered("injure pim eyes 3")
    offers = offered("injure pim eyes 3", "injure pim ears 2")
    assert offers["Rest to mend one limb"]["limb"] == ["ears"]


@pytest.mark.parametrize(
    ("realm", "items"), [("jackrooms", ["torch"]), ("dungeon", ["torch", "chalk"])]
)
def test_a_rest_in_the_jackrooms_is_offered_only_for_starting_items(realm, items):
    spent = ("item add pim chalk", "item spend pim torch", "item spend pim chalk")
    assert offered(f"settings realm={realm}", *spent)["Rest to mend one item"]["item"] == items


@pytest.mark.parametrize(("heal_lost", "is_offered"), [("true", True), ("false", False)])
def test_healing_a_lost_limb_is_offered_only_if_the_setting_allows_it(heal_lost, is_offered):
    won = f"activity pim heal --bet 1 {WIN}"
    offers = offered(f"settings heal-lost={heal_lost}", "injure pim eyes 3", won)
    assert ("Heal Pim's eyes" in offers) is is_offered


def test_with_no_effort_no_hand_is_offered():
    assert not {"Plan", "Bet 1"} & offered("spend pim effort 6").keys()


def test_the_bets_on_offer_follow_the_effort():
    assert [label for label in offered("spend pim effort 4") if "Bet" in label] == [
        "Bet 1",
        "Bet 2",
    ]
    assert offered("spend pim effort 4")["Plan"]["bet"] == ["1", "2"]
    assert offered("gain pim effort")["Bet more"]["bet"] is ...


@pytest.fixture
def planned():
    return given("jackrealms", "add Pim", "downtime start", f"activity pim plan --bet 2 {WIN}")


def test_with_no_stack_a_plans_chip_is_not_waited_for_and_one_tap_ends_the_round(planned):
    assert not any("chip" in owed.text for owed in planned.game.panel(planned.table).owed)
    end = planned.gm_offers()["End downtime"]
    assert end.detail == "Pim's plan takes no chip"
    assert "takes no chip" in planned.when(end.suggest.command(**end.suggest.given)).told


def test_the_dealer_answers_open_questions_oldest_first(planned):
    planned.given("ask pim Where?", "ask pim Why?")
    assert planned.gm_offers()["Answer"].group == "Pim asks: Where?"
    assert planned.when("answer pim Below").told == "Pim asked: Where? The dealer answers: Below."
    assert planned.when("answer pim").told == "Pim asked: Why? The dealer answers."
    assert "Answer" not in planned.gm_offers()
    planned.refused("answer pim Again", "no question")


def test_a_question_that_has_its_answer_or_whose_round_is_over_is_not_open(planned):
    assert "Answer" not in planned.given("ask pim Where? --answer Here").gm_offers()
    planned.given("ask pim Why?", "downtime end --lapse", "downtime start")
    assert "Answer" not in planned.gm_offers()


def test_a_hand_shows_its_cards_with_the_dealers_second_face_down():
    story = given("jackrealms", "add Pim").when("action pim sneak --bet 2", rolls=[1, 1, 1])
    rows = (CardRow("Pim: 13", ("A♠", "2♠")), CardRow("Dealer", ("3♠", "")))
    (score,) = story.scores()
    assert (score.title, score.total, score.rows) == ("Pim bets 2 to sneak", 13, rows)
    assert story.game.panel(story.table).underway[0].rows == rows
    (score,) = story.when("hit pim", rolls=[1]).scores()
    assert (score.title, score.total) == ("Pim hits", 17)


@pytest.mark.parametrize(
    ("cards", "colour", "labels"),
    [
        ("--cards K,9 --dealer K,6,8", "green", ["Pim: 19", "Dealer: bust at 24"]),
        ("--cards K,9 --dealer K,9", "gold", ["Pim: 19", "Dealer: 19"]),
        ("--cards K,9,5", "red", ["Pim: bust at 24"]),
    ],
)
def test_a_settled_hand_has_its_outcomes_colour(cards, colour, labels):
    (score,) = given("jackrealms", "add Pim").when(f"action pim --bet 1 {cards}").scores()
    assert (score.colour, [row.label for row in score.rows]) == (colour, labels)


def test_an_injury_has_a_score():
    (score,) = given("jackrealms", "add Pim").when("injure pim left-arm 2").scores()
    assert (score.title, score.outcome) == ("Pim is injured", "Left arm broken")


def test_a_page_names_a_missing_bet_as_its_form_does():
    refusal = given("jackrealms", "add Pim").refused("action pim")
    assert for_a_page(refusal.advice) == 'Fill in "Bet".'


@pytest.mark.parametrize(("second_card", "lacking"), [(1, ""), (12, "21 already")])
def test_hit_is_greyed_at_21(second_card, lacking):
    story = given("jackrealms", "add Pim").when("action pim --bet 1", rolls=[1, second_card, 1])
    assert story.offers("Pim")["Hit"].lacking == lacking
