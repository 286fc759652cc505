import pytest

from tests.support.driver import Driver


@pytest.fixture
def fight():
    """Two armed characters with 2 Hope each, two adversaries and 2 Fear. The next entry is #9."""
    return Driver().given(
        "new Test",
        "add Mira --hp 6 --armor 2 -t 7/14 --evasion 11 --trait agility=2 -x Sailor=2",
        "add Bram --hp 7 --armor 3 -t 8/16 --evasion 9 --trait strength=1 --level 2",
        "session start",
        "equip mira Longbow --trait agility --damage d8+3",
        "equip bram Axe --trait strength --damage d10+1",
        "foe add Ogre --hp 8 --stress 2 -t 8/15 --difficulty 13 --attack +3 --damage 1d10+2",
        "foe add Wolf --hp 4 -t 5/10 --difficulty 16 --attack -1 --damage 2d6",
    )


@pytest.fixture
def stocked(fight):
    """The same fight, with the made-up library."""
    return fight.given("library add --sample")
