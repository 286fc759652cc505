"""Keeps sealed dice provable: which draw comes next, and which file may use it."""
