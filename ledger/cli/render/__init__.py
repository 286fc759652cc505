"""Draws the projections as text."""
