"""Starting points for the tests of Fallen Empire's rules."""

import pytest

from tests.support.rules import given


@pytest.fixture
def story():
    return given("fallen-empire", "add Oda --physical 2 --mental 3 --magical 0 --coins 2")


@pytest.fixture
def town(story):
    """Downtime in a place with a market."""
    return story.given("downtime start")


@pytest.fixture
def wilds(story):
    """Downtime far from any market."""
    return story.given("downtime start --no-market")
