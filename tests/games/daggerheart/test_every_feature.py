"""Every feature of the sample library, in seeded play with undo, corrections and both views."""

import random
from typing import get_args

import pytest

from ledger import games
from ledger.games.daggerheart.importers.mechanics.applied import mechanics_in
from ledger.games.daggerheart.steps import VERBS, Moment
from tests.support.driver import Driver
from tests.support.every_feature import Trial, with_steps
from tests.support.rules import sample_library

pytestmark = pytest.mark.no_cover  # a line should not count as tested because chance reached it

WITH_STEPS = with_steps(sample_library(games.load("daggerheart")))


@pytest.fixture
def campaign(monkeypatch):
    monkeypatch.setattr("os.urandom", random.Random(0).randbytes)
    with Driver().given("new Test", "library add --sample").open() as opened:
        yield opened


def test_the_sample_has_every_kind_of_step_and_every_moment(campaign):
    library = campaign.library()
    listings = [each for kind in library.shelves for each in library.listings(kind)]
    ways = [way for each in listings for known in mechanics_in(each).values() for way in known.ways]
    assert {step.verb for way in ways for step in way.steps} == set(VERBS) - {"base"}
    assert {way.when for way in ways} == set(get_args(Moment))


@pytest.mark.parametrize("listing", WITH_STEPS, ids=lambda listing: listing.name)
def test_each_feature_can_be_used_undone_corrected_and_verified(campaign, listing):
    trial = Trial(
        campaign, listing, random.Random(listing.name), shapeshifting="card add Ana borrowed skin"
    )
    assert trial.run() == set()
