"""Turns commands into entries, and checks that entries were made that way."""
