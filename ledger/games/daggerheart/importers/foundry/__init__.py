"""Reads the documents, characters and chat of Foundry VTT's Daggerheart system."""
