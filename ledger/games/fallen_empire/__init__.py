"""Fallen Empire. Start at `commands`."""
