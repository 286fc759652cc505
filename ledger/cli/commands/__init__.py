"""The commands that every game has. `ledger.cli.dispatch` loads only the one in use."""
