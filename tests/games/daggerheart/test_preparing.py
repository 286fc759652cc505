"""What Daggerheart describes for the page on which the GM prepares."""

import pytest

from ledger.games.daggerheart.preparing import staged_offers
from tests.support.driver import Driver


@pytest.fixture
def marsh():
    party = (f"add {name} --class ferryman" for name in ("Mira", "Bram"))
    return Driver().given("new Marsh", "library add --sample", *party)


def state_of(table):
    with table.open() as campaign:
        return campaign.state()


def test_each_staged_encounter_is_an_offer_to_start_it(marsh):
    marsh.given("foe add troll --in Bridge", "foe add mudling --count 4 --in Bridge")
    [offer] = staged_offers(state_of(marsh))
    assert (offer.place, offer.label) == ("staged", "Start Bridge")
    assert offer.detail == "Toll Troll and 4 × Mudling; 6 of 8 Battle Points"
    assert offer.suggest.words() == ["encounter", "start", "Bridge"]
