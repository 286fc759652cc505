"""Reads rolls from the chat logs of Roll20."""
