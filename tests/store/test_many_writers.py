import os

import pytest

from benchmarks.database import race


def test_a_server_restart_loses_and_repeats_nothing(database):
    if "LEDGER_TEST_POSTGRES_RESTART" not in os.environ:
        pytest.skip(
            "set LEDGER_TEST_POSTGRES_RESTART to a command that restarts the scratch server"
        )
    found = race(
        database,
        campaigns=6,
        writers=4,
        rolls=60,
        restart=os.environ["LEDGER_TEST_POSTGRES_RESTART"],
    )
    assert (found.applied, found.distinct) == (240, 240)
