"""Completes a half-typed game command or query, in bash, zsh, fish and `ledger shell`.

click completes the terminal commands by itself.
"""

import re
from collections.abc import Iterable, Sequence

from click.shell_completion import CompletionItem

from ledger import command_index
from ledger.cli.campaign_option import split_off_campaign
from ledger.cli.context import Context
from ledger.completion import next_words
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, quoted
from ledger.kit.catalogue import Verb, flags_of
from ledger.mechanics.names import fold

# The placeholder, in a command's syntax, for a positional argument that names a file.
PATH = "PATH"


def completions(app: Context, words: Sequence[str], incomplete: str) -> list[CompletionItem]:
    """Return the ways to finish the word `incomplete`, which follows the complete `words`."""
    try:
        location, words = split_off_campaign(words)
        if location and not app.running_in:
            # The default campaign was opened to look up the command, before `-c` was seen.
            app.close()
            app.choose(location)
        verbs = _verbs_meant(app, words)
        if incomplete.startswith("-"):
            return _matching_flags(verbs, incomplete)
        if len(verbs) == 1 and any(place.shape == PATH for place in verbs[0].places):
            # This asks the user's shell to complete a file's name.
            return [CompletionItem(incomplete, type="file")]
        return _matching_names(next_words(app.campaign(), words), incomplete)
    except Refusal:
        return []


def _verbs_meant(app: Context, words: Sequence[str]) -> list[Verb]:
    query_or_change = command_index.find(app.game(), words)
    return [query_or_change] if query_or_change else command_index.named_by(app.game(), words)


def _matching_flags(verbs: Sequence[Verb], incomplete: str) -> list[CompletionItem]:
    if not verbs:
        return []
    flags = flags_of(*verbs, common=command_index.common_options(verbs[0]))
    return [
        CompletionItem(flag, help=field.ask.help if field.ask else None)
        for flag, field in flags.items()
        if flag.startswith(incomplete.lower())
    ]


def _matching_names(names: Iterable[str], incomplete: str) -> list[CompletionItem]:
    """Return the names that start as typed. Spaces become hyphens, which need no quotes."""
    start = fold(incomplete.lstrip("\"'"))
    return [
        CompletionItem(quoted(name.replace(" ", "-")))
        for name in names
        if fold(name).startswith(start) and not re.search(CONTROL, name)
    ]
