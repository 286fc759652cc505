import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.support.driver import Driver
from tests.support.party import MIRA_AND_BRAM

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # For whatever runs outside a test, such as a fixture that a whole module shares.
    home = tempfile.TemporaryDirectory()
    config.add_cleanup(home.cleanup)
    os.environ["LEDGER_HOME"] = home.name
    # A background job ignores Ctrl-C, and so would every process that the tests start.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _alone_in_a_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEDGER_HOME", str(tmp_path_factory.mktemp("home")))
    for name in [
        name for name in os.environ if name in ("LEDGER_CAMPAIGN", "LEDGER_USER", "NO_COLOR")
    ]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def _odds_are_in_no_hurry(monkeypatch):
    """Measuring coverage makes a count several times slower, which must not change its answer."""
    monkeypatch.setattr("projections.odds.MOST_SECONDS", 600)


@pytest.fixture
def table():
    """A Daggerheart table with two characters, in session 1. The next entry is #5."""
    return Driver().given("new Test", *MIRA_AND_BRAM)
