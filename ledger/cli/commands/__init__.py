"""The terminal commands, one in each module. `ledger.cli.dispatch` loads only the one it runs."""
