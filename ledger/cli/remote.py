"""Runs the lines that GMs type on their pages, as the shell would."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.main import invoke
from ledger.cli.registry import PAGE
from ledger.cli.screen import Screen
from ledger.kit.split import split

if TYPE_CHECKING:
    from ledger.web.routes import RunCommand

_answer: ContextVar[TextIO] = ContextVar("answer")


class _Output:
    """click prints its help to standard output, and two GMs may be asking at once."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal

    def __getattr__(self, name: str) -> Any:
        # Given the terminal's bytes, click would keep writing to those.
        if name == "buffer":
            raise AttributeError(name)
        return getattr(_answer.get(self._terminal), name)


def _run(campaign: Campaign, line: str, retry_id: str, upload: Path | None = None) -> str:
    words, output, app = split(line), io.StringIO(), Context()
    app.opened, app.screen, app.retry_id, app.within = campaign, Screen(output), retry_id, PAGE
    if upload:
        words, app.within = [*words, str(upload)], ""
    before = _answer.set(output)
    try:
        # A worker's process answers only this line, and so is not within `answering`.
        with nullcontext() if isinstance(sys.stdout, _Output) else redirect_stdout(output):
            invoke(app, words)
    finally:
        _answer.reset(before)
    return output.getvalue()


@contextmanager
def answering() -> Iterator["RunCommand"]:
    """Gives a way to run a line, under an id against retries, and get what it prints."""
    output: Any = _Output(sys.stdout)
    with redirect_stdout(output):
        yield _run
