"""The game Fallen Empire. Start reading at `commands.py`, and then go on to `rules`."""
