"""Turns what went wrong into a cause, a hint and an exit code."""

import re
import sys
from contextlib import suppress

from ledger.cli.screen import OutputError, Screen
from ledger.core.refusals import Refusal

REFUSED, BAD_USAGE, INTERRUPTED = 1, 2, 130
# Wherever a URL was typed by mistake, its password is not said back.
PASSWORD = re.compile(r"(?<=:/)(/?[^\s:/@]*:)\S*@|(password=)[^\s&'\"]+")


def print_refusal(refusal: Refusal, code: int) -> int:
    with suppress(OSError):
        sys.stdout.flush()
    screen = Screen(sys.stderr)
    for label, text, style in (
        ("Error: " if code else "", refusal.cause, "bold red"),
        ("Hint: ", refusal.hint, "cyan"),
    ):
        if text:
            hidden = PASSWORD.sub(
                lambda found: f"{found[1]}***@" if found[1] else f"{found[2]}***", text
            )
            with suppress(OutputError):
                screen.say(hidden, lead=(label, style))
    return code
