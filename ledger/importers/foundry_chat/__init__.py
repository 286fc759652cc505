"""Reads rolls from the chat logs of Foundry VTT."""
