"""Freedom Fantasies. Start at `commands`."""
