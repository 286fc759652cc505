"""Checks that a log is as the ledger made it."""
