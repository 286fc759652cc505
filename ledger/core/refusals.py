"""Defines the exceptions with which the ledger refuses something."""

import sys

from ledger.core.hints import Advice, Suggest, Terminal, for_a_terminal

RECOVER = "ledger recover NEW.ledger saves every entry before the first bad one."


class Refusal(Exception):
    """The ledger refused what it was asked to do, and wrote nothing.

    `cause` completes "Error: ...". `advice` is what to try next, and `hint` is the advice as text.
    """

    def __init__(self, cause: str, *advice: Advice) -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = tuple(item for item in advice if item)

    @property
    def hint(self) -> str:
        return for_a_terminal(self.advice)

    @property
    def next(self) -> list[Suggest]:
        """Return the commands that the advice suggests."""
        return [item for item in self.advice if isinstance(item, Suggest)]


class BadUsage(Refusal):
    """A typed line cannot be parsed as a command."""


class ForTheGM(Refusal):
    """A player may not give this command, but may ask the GM to give it."""


class Fault(Refusal):
    """The campaign itself cannot be read or written, whatever was asked of it."""


class Damaged(Fault):
    """An entry is missing, altered or forged. `fault` completes "entry #5 ..."."""

    def __init__(self, entry: int, fault: str, hint: str = "") -> None:
        super().__init__(f"entry #{entry} {fault}.", Terminal(hint or RECOVER))
        self.entry = entry
        self.fault = fault


class TooNew(Fault):
    """An entry matches its hash, but holds something that this release does not know."""

    def __init__(self, entry: int, holds: str) -> None:
        super().__init__(
            f"entry #{entry} is too new for this release: it has {holds}.",
            "Upgrade Campaign Ledger. Nothing is lost, and nothing is written meanwhile. "
            "If the newest release says the same, no release made that entry.",
        )


class Unavailable(Fault):
    """The file or database cannot be used just now. The cause may name its path."""


class Locked(Unavailable):
    """Another program kept the campaign locked for longer than the ledger waits."""


class Replaced(Refusal):
    """The campaign's file was replaced, and lacks an entry that a live reader has already seen."""


class RulesChanged(Refusal):
    """A correction would also apply rules that were fixed after the entries were made."""


class Withheld(Refusal):
    """The answer depends on a secret that this copy of the campaign does not hold."""


class Conflict(Exception):
    """Another writer committed first. The transaction is retried, so callers never see this."""


def file_advice(error: Exception, usual: str) -> str:
    """Return what to try about a file that could not be used. `usual` is for most errors."""
    # Windows reports a file that another program holds open as it does a lack of permission.
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return f"If it is open in another program, such as Excel, close it and try again. {usual}"
    return usual
