"""The game Freedom Fantasies. Start reading at `commands.py`, and then go on to `rules`."""
