import pytest

from tests.support.driver import Driver


@pytest.fixture
def marsh():
    """A d20 campaign with two characters. Its newest entry is #16."""
    return Driver().given(
        "new Marsh --setup d20", "add Mira hp=11 dex=3 str=-1 armor=14", "add Bram hp=14 con=2"
    )
