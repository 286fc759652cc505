"""Jackrealms. Start at `commands`."""
