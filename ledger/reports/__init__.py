"""Puts projections into words and report blocks, for every front end alike."""
