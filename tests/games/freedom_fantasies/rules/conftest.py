"""The starting point for the tests of Freedom Fantasies' rules."""

import pytest

from tests.support.rules import given


@pytest.fixture
def story():
    return given(
        "freedom-fantasies", "add Ilse --hp 8 --stamina 4 --ability fight=2", "add Jory --hp 6"
    )
