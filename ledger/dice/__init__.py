"""Reads dice notation, rolls it, and counts its odds.

- `notation`, `modifiers` and `pasted` parse text into the types in `expressions` and `terms`.
- `sources` and `sealed` supply the faces, and `cards` deals cards from the same sources.
- `counting` and `totals` work out exact odds, within a `budget` of work.
"""
