"""What games share: names, tracks, countdowns, sessions, settings and notes."""
