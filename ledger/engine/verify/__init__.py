"""Checks that a log has not been altered, and that every entry follows from its rules and dice."""
