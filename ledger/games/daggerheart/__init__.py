"""Daggerheart™ Compatible rules.

`commands` is what people can ask for, `rules` turns commands into `events`, and events change the
`state`. `game.py` puts them together.
"""
