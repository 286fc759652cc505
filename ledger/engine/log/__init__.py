"""Reads the log: its entries, the state at any entry, and the indexes that find things in it.

In this package, `table` is the game's state. A *step* is an entry of play, unlike an undo or a
dispute. A *stream* is a named series of rows in the store. `play_path.py` defines the path of play,
turns and travels.
"""
