"""Measures the ledger beside its yardsticks, in one run: `python -m benchmarks`."""

import os
import tempfile

# The campaigns that are measured are thrown away, so the user's own folder must not remember them.
if not os.environ.get("LEDGER_HOME"):
    _home = tempfile.TemporaryDirectory()
    os.environ["LEDGER_HOME"] = _home.name
