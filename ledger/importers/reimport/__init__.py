"""Compares a file with earlier imports, so that importing it again counts no roll twice.

1. `previous` rebuilds the rows of the earlier files from the log.
2. `versions` decides which of those files the new file is a version of.
3. `comparison` pairs the new file's rows with earlier rows.
4. `plan` turns the differences into commands.
"""
