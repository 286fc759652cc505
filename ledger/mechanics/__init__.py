"""Holds the rules that games share: names, tracks, countdowns, sessions, settings and notes."""
