"""Compares a file with earlier imports, so that importing it again counts no roll twice."""
