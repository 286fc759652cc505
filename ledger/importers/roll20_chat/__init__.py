"""Reads rolls from Roll20's chat, either saved as an archive or pasted as text."""
