"""The read models: functions that take a campaign and return typed data about it.

They print nothing. `ledger.reports` puts their results into words, and each front end draws those.
The field names of a struct that a command prints with `--json` are its JSON keys, so they must not
change.

Some words recur. An entry is a numbered item in the log, and a step is an entry that is part of
play, in its original or its corrected version. To tell an entry is to put it into words, as a
`Told`. A `Table` is the game's state, and a `Panel` is what a game displays of that state: a `Card`
for each character or adversary, and a `Reading` for each labelled value.
"""
