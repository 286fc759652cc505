"""Defines the exit codes, and prints a refusal's cause and hint on stderr."""

import re
import sys
from contextlib import suppress

from ledger.cli.screen import OutputError, Screen, with_own_name
from ledger.core.refusals import Refusal

SUCCESS = 0
REFUSED = 1
BAD_USAGE = 2
INTERRUPTED = 130

# A refusal may quote a database URL that was typed in the wrong place. This matches its password,
# in "://user:PASSWORD@host" or in "password=PASSWORD". A path may have lost one of the slashes.
# It is compiled on first use, which keeps start-up short.
PASSWORD = r"(?<=:/)(?P<user>/?[^\s:/@]*:)\S*@|password=[^\s&'\"]+"


def print_refusal(refusal: Refusal, *, is_error: bool = True) -> None:
    """Print a refusal. If the command succeeded in spite of it, `is_error` is false."""
    # What the command has printed so far should appear before the error.
    with suppress(OSError):
        sys.stdout.flush()
    screen = Screen(sys.stderr)
    label = "Error: " if is_error else ""
    with suppress(OutputError):
        if refusal.cause:
            screen.say(_without_passwords(refusal.cause), lead=(label, "bold red"))
        if refusal.hint:
            screen.say(with_own_name(_without_passwords(refusal.hint)), lead=("Hint: ", "cyan"))


def _without_passwords(text: str) -> str:
    def masked(match: re.Match[str]) -> str:
        return f"{match['user']}***@" if match["user"] else "password=***"

    return re.sub(PASSWORD, masked, text)
