"""How each kind of thing in the library is read: one file a kind, listed in `registry`.

A new kind also needs a struct for its numbers in `stat_blocks.py`, and a shelf in `shelves.py`.

A shelf is the part of the library that holds one kind, such as weapons.
"""
