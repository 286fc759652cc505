"""Entries, their hash chain and the timeline through them. Knows no game."""
