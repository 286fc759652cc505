"""The shell's prompt: completion from the same click commands, and a line of what matters now."""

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
from projections.party import status

REFRESH_SECONDS = 0.5


class CommandCompleter(Completer):
    def __init__(self, app: Context) -> None:
        self._app = app

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        before, _, typed = document.text_before_cursor.rpartition(" ")
        try:
            found = ShellComplete(root, {"obj": self._app}, "ledger", "").get_completions(
                split(before), typed
            )
        except Refusal:
            return
        for item in found:
            if item.type == "plain":
                yield Completion(
                    f"{item.value} ", -len(typed), item.value, display_meta=item.help or ""
                )


class Prompt:
    """Its history stays in memory, since the lines hold the GM's secrets."""

    def __init__(self, app: Context) -> None:
        self._app = app
        self._shown = (0, "")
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
        try:
            campaign = self._app.campaign()
            if campaign.entry().n != self._shown[0]:
                now = status(campaign)
                parts = [f"#{now.entry}"]
                parts += [
                    f"{each.label} {each.value}" for each in now.panel.readings if each.glance
                ]
                parts += [owed.text for owed in now.panel.owed]
                if now.open_disputes:
                    parts.append(f"Disputed: {numbered(now.open_disputes)}")
                self._shown = now.entry, " · ".join(parts)
        except Refusal as refusal:
            return visible(refusal.cause)
        return f" {visible(self._shown[1])}"
