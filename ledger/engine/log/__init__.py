"""Reads the log: its entries, the state at any entry, and the indexes that find things in it."""
