"""The commands that every game has. `ledger.cli.root` loads only the one in use."""
