"""Measures the ledger's speed and memory. docs/performance.md gives the commands and the method."""

import os
import tempfile

# The campaigns that are measured are thrown away, so the user's own folder must not remember them.
if not os.environ.get("LEDGER_HOME"):
    _home = tempfile.TemporaryDirectory()
    os.environ["LEDGER_HOME"] = _home.name
