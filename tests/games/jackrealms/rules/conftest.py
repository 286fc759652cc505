"""Starting points for the tests of Jackrealms' rules."""

import pytest

from tests.games.jackrealms.support import PIM_AND_QUIN
from tests.support.rules import given


@pytest.fixture
def story():
    return given("jackrealms", *PIM_AND_QUIN)


@pytest.fixture
def lull(story):
    """A round of downtime has begun."""
    return story.given("downtime start")
