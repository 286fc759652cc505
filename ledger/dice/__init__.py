"""Dice notation, and where faces come from: typed, sealed or recorded."""
