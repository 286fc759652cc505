"""The basic types: entries, commands, events and refusals. Nothing here depends on a game."""
