"""The tools, a file for each. `ledger.cli.dispatch` loads only the one in use."""
