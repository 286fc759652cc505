"""Turns a command into the next entry of the log."""
