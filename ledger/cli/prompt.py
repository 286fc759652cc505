"""Reads a line for `ledger shell`, with history, tab completion and a status line at the bottom."""

from collections.abc import Iterator

from click.shell_completion import ShellComplete
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from ledger.cli.context import Context
from ledger.cli.dispatch import root
from ledger.core.refusals import Refusal
from ledger.core.text import numbered, visible
from ledger.kit.split import split
from projections.party import Status, status

REFRESH_SECONDS = 0.5


class CommandCompleter(Completer):
    """Gives prompt_toolkit the same completions that click gives to bash."""

    def __init__(self, app: Context) -> None:
        self._app = app

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        earlier_words, _, incomplete = document.text_before_cursor.rpartition(" ")
        completer = ShellComplete(root, {"obj": self._app}, prog_name="ledger", complete_var="")
        try:
            items = completer.get_completions(split(earlier_words), incomplete)
        except Refusal:
            return
        finally:
            self._app.release_file()
        for item in items:
            # The other types ask the user's own shell to complete the name of a file.
            if item.type == "plain":
                yield Completion(
                    f"{item.value} ",
                    start_position=-len(incomplete),
                    display=item.value,
                    display_meta=item.help or "",
                )


class Prompt:
    """The shell's prompt. Its history is never saved to a file, since it has the GM's secrets."""

    def __init__(self, app: Context) -> None:
        self._app = app
        # The status line is cached, and worked out again only when there is a new entry.
        self._status_entry = 0
        self._status_text = ""
        self._session: PromptSession[str] = PromptSession(
            [("bold", "> ")],
            completer=CommandCompleter(app),
            complete_while_typing=False,
            auto_suggest=AutoSuggestFromHistory(),
            bottom_toolbar=self.bottom_line,
            refresh_interval=REFRESH_SECONDS,
            reserve_space_for_menu=5,
        )

    def read(self) -> str:
        return self._session.prompt()

    def bottom_line(self) -> str:
        """Return the status line. It also reflects entries that other programs have made."""
        try:
            campaign = self._app.campaign()
            if campaign.entry().n != self._status_entry:
                current = status(campaign)
                self._status_entry = current.entry
                self._status_text = _status_line(current)
        except Refusal as refusal:
            return visible(refusal.cause)
        finally:
            self._app.release_file()
        return f" {visible(self._status_text)}"


def _status_line(current: Status) -> str:
    parts = [f"#{current.entry}"]
    for reading in current.panel.readings:
        if reading.glance:
            parts.append(f"{reading.label} {reading.value}")
    parts += [owed.text for owed in current.panel.owed]
    if current.open_disputes:
        parts.append(f"Disputed: {numbered(current.open_disputes)}")
    return " · ".join(parts)
