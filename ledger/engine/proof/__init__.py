"""Keeps sealed dice provable: which draw comes next, and which copy of a file may use it."""
