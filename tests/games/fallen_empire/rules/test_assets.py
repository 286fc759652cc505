"""Assets that the party acquires, such as a market or a healer."""

import pytest

from tests.games.fallen_empire.rules.support import dice_in


@pytest.mark.parametrize(
    ("words", "market", "healer"),
    [
        ("traders", True, False),
        ("smith", True, False),
        ("'Village Blacksmiths'", True, False),
        ("'merchant from Oss'", True, False),
        ("caravan --as market", True, False),
        ("physician", False, True),
        ("witch --as healer", False, True),
        ("'a smith hammer'", False, False),
        ("market --as neither", False, False),
    ],
)
def test_an_asset_serves_as_its_name_or_the_gm_says(wilds, words, market, healer):
    wilds.given(f"activity oda acquire --asset {words} -a social -d 6")
    if market:
        wilds.when("activity oda restock --buy")
    else:
        wilds.refused("activity oda restock --buy")
    assert dice_in(wilds, "activity oda recover") == 2 + healer


def test_the_gm_can_say_afterwards_that_an_asset_is_a_market(wilds):
    wilds.given("activity oda acquire --asset caravan -a social -d 6")
    assert "ledger asset add caravan --as market" in wilds.refusal("activity oda restock")
    wilds.given("asset add Caravan --as market", "activity oda restock")
    assert wilds["assets"] == ["caravan"]
    assert wilds.given("asset remove car")["market"] is False


def test_a_failed_search_finds_no_market(wilds):
    wilds.given("activity oda acquire --asset traders -a social -d 1")
    assert "no market" in wilds.refusal("activity oda restock")


def test_an_acquired_healer_adds_a_die_until_the_next_downtime(town):
    town.given("activity oda acquire --asset Healer -a social --dice 4")
    assert (
        dice_in(
            town,
            "activity oda recover",
        )
        == 3
    )
    assert dice_in(town.given("downtime end", "downtime start"), "activity oda recover") == 2


def test_a_projects_asset_is_needed_for_the_first_work_only(town):
    work = "activity oda project -p map -a social -d 1"
    assert "needs library" in town.given("countdown add Map 8 --needs library").refusal(work)
    town.given(
        "activity oda acquire --asset library -a social -d 5",
        work,
        "downtime end",
        "downtime start",
    )
    assert "terrible" in town.when(work).told
