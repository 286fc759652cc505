"""The command line: single commands, the interactive shell and scripts. Start at `main.py`."""
