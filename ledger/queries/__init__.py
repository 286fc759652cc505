"""The queries (read-only commands), in a module for each first word: `why.py` has `why`.

To add a query, declare a `Query` subclass in a module here. `ledger.command_index` finds it.
"""
