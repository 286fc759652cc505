"""Fights in a real campaign file, played through the terminal."""

import pytest

from tests.games.daggerheart.support import FIGHT
from tests.support.driver import Driver


@pytest.fixture
def fight():
    return Driver().given("new Test", *FIGHT)


@pytest.fixture
def stocked(fight):
    """The same fight, with the made-up library."""
    return fight.given("library add --sample")
