"""Daggerheart's own queries. Each module is named for the first word of its queries."""
