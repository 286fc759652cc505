"""Brings the play of another copy of a campaign into this one. See docs/merge.md.

A merge only appends. It writes one entry that opens it, and then an entry for each thing that only
the other copy has. Those entries are *carried*: their commands are decided again on this copy's
state, with the dice that they had.

Throughout this package, "here" and "our" mean the copy that is written to, and "there" and "their"
mean the other copy. An entry usually has a different number in each.

Start at `run.py`. It indexes both copies (`sides.py`), works out what to carry (`plan.py`), and
writes the entries (`writer.py`).

Entries are matched by *identity*: the hash that an entry had in the copy where it was first made.
To *decide* a command is to run its rule, which gives its events. A variable called `table` holds
the game's state.
"""
