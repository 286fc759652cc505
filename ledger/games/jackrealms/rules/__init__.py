"""How each command is decided, by topic."""
