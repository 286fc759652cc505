"""Turns a command into the next entry of the log.

A command is first *admitted* (validated, with its names resolved) and then *decided* (its rule is
run, which gives its events). In this package, `table` is the game's state.
"""
