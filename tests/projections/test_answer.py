"""The answer to an ordinary command loads nothing that only rarer commands need."""

import subprocess
import sys

from tests.support.driver import COMMAND


def test_a_roll_imports_nothing_for_corrections_reveals_or_requests(table):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "roll", "mira"]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "projections.answer" in imported
    for module in ("correction_preview", "revealed", "requests"):
        assert f"projections.{module}" not in imported
