"""Freedom Fantasies' pages show what was chosen, and show a roll as a result card."""

import pytest

from ledger.campaign import Submission
from ledger.core.hints import for_a_page
from ledger.core.refusals import Refusal
from ledger.games.freedom_fantasies.commands import Camp, Lodge
from ledger.kit import Score
from tests.support.driver import Driver
from tests.support.rules import given


@pytest.fixture
def road():
    return given("freedom-fantasies", "add Ilse --hp 8 --ability fight=2", "add Jory --hp 6")


@pytest.mark.parametrize(
    ("line", "score"),
    [
        (
            "roll ilse fight --vs 12 -d 9",
            ("Ilse rolls fight", 11, "Failure", "red", "9 + 2 = 11 against DC 12."),
        ),
        (
            "roll ilse --vs 25 -d 20",
            ("Ilse rolls", 20, "Fantastic success", "green", "20 against DC 25."),
        ),
        ("damage ilse 1d6+1 -d 4", ("Ilse takes", 5, "Damage", "red", "4 + 1")),
        ("heal ilse 3", ("Ilse heals", 0, "Damage", "green")),
    ],
)
def test_a_roll_and_damage_have_a_score(road, line, score):
    assert road.when(line).scores() == [Score(*score)]


def test_the_choice_for_a_rest_shows_as_chosen(road):
    offers = road.given("rest long", "camp ilse", "lodge ilse").offers("Ilse")
    assert [label for label, offer in offers.items() if offer.chosen] == ["Lodge"]


def test_a_second_tap_on_the_same_choice_writes_nothing():
    table = Driver().given(
        "new T --game freedom-fantasies", "add Ilse --hp 8", "rest long", "camp ilse"
    )
    with table.open() as campaign:
        with pytest.raises(Refusal, match="has chosen that already"):
            campaign.submit(Submission(Camp("Ilse"), confirm=True))
        assert campaign.submit(Submission(Lodge("Ilse"), confirm=True)).entry.n == 5


def test_finishing_a_long_rest_asks_who_goes_without_only_if_supplies_are_short(road):
    road.given("gain supplies 1", "rest long")
    assert "without" in road.gm_offers()["Finish the rest"].suggest.fields
    advice = for_a_page(road.refused("rest finish").advice)
    assert advice.startswith('Choose "Who goes without" for 1 more')
    assert "without" not in road.given("lodge jory").gm_offers()["Finish the rest"].suggest.fields


def test_finishing_a_short_rest_asks_only_about_those_who_have_not_chosen(road):
    def asked(*lines):
        return road.given(*lines).gm_offers()["Finish the rest"].suggest.fields.get("resting")

    assert asked("damage ilse 1", "damage jory 1", "rest short") == [
        "Ilse",
        "Jory",
        "all",
        "nobody",
    ]
    assert asked("rest take ilse") == ["Jory"]
    assert asked("rest pass jory") is None
