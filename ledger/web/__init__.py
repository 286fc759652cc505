"""The web front end. It draws projections and passes on commands, and holds no game rule.

A link is a secret URL, /t/TOKEN/, that grants one seat: the role of the GM, of one character's
player, or of a watcher. The live table is the main page, which shows the state of play.
"""
