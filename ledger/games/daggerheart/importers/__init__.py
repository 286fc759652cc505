"""Reads Daggerheart's own files: libraries, and characters from Foundry VTT."""
