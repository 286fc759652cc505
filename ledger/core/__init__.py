"""Entries, their hash chain and the timeline through them. Independent of any game."""
