"""The read models: functions that take a campaign and return typed data about it.

They print nothing. `ledger.reports` puts their results into words, and each front end draws those.
The field names of a struct that a command prints with `--json` are its JSON keys, so they must not
change.
"""
