"""Daggerheart™ Compatible rules. Start at `commands`."""
