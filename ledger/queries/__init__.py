"""The reads, with a file for each first word: `why.py` has `why`.

A file here that declares a `Query` is all that a new read needs. `ledger.command_index` finds it.
"""
