"""Puts the projections into words, for every front end alike."""
