"""Warnings for whoever runs the program, as opposed to answers for whoever gave a command."""

from ledger.core.text import visible


def warn(text: str) -> None:
    """Log a warning. It goes to stderr, unless the program has set up logging."""
    import logging  # It is slow to import, and seldom needed.

    logging.getLogger("ledger").warning("%s", visible(text))
