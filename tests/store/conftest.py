import os
import uuid

import pytest

from tests.support.driver import Driver


@pytest.fixture
def database(request):
    assert request.node.get_closest_marker("postgres"), "mark this test, or CI will not run it"
    if "LEDGER_TEST_POSTGRES" not in os.environ:
        pytest.skip("set LEDGER_TEST_POSTGRES to a scratch database's URL to test PostgreSQL")
    return os.environ["LEDGER_TEST_POSTGRES"]


@pytest.fixture(params=["sqlite", "postgres"])
def location(request):
    return (
        "table.ledger"
        if request.param == "sqlite"
        else f"{request.getfixturevalue('database')}/{uuid.uuid4().hex}"
    )


@pytest.fixture
def kept(location):
    """A table on each back end."""
    return Driver(location).given("new Test", "add Mira --hp 6")


@pytest.fixture
def rounds():
    """Multiplies the number of faults that each test injects."""
    return int(os.environ.get("LEDGER_TEST_FAULTS", "1"))
