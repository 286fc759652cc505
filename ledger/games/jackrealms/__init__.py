"""The game Jackrealms. Start reading at `commands.py`, and then go on to `rules`.

Jackrealms calls its GM the dealer, its party the team, and a character's sheet a playbook.
"""
