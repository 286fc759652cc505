"""Measures the ledger beside its yardsticks, in one run: `python -m benchmarks`."""
