"""Brings the play of another copy of a campaign into this one. See docs/merge.md."""
