"""Starting points for the tests of rules. In this folder each is a `Story`, with no terminal."""

import pytest

from tests.games.daggerheart.support import FIGHT
from tests.support.party import MIRA_AND_BRAM
from tests.support.rules import given


@pytest.fixture
def story():
    """Mira and Bram have 2 Hope each, and the GM has 2 Fear. The next entry is #5."""
    return given("daggerheart", *MIRA_AND_BRAM)


@pytest.fixture
def fight():
    return given("daggerheart", *FIGHT)


@pytest.fixture
def stocked(fight):
    """The same fight, with the made-up library."""
    return fight.with_sample_library()


@pytest.fixture
def bram_dying(story):
    return story.given("mark bram stress 4", "mark bram hp 9")


@pytest.fixture
def mira_dying(fight):
    return fight.given("mark mira stress 4", "mark mira hp 6")
