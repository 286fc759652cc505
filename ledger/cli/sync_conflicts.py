"""Detects the conflicted copy that a sync program leaves when two machines both changed a file."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ledger.campaign import Campaign, is_url
from ledger.cli.screen import OutputError, Screen
from ledger.core.refusals import Refusal
from ledger.core.text import quoted

# These suffixes to a file's name always mean a conflict. Dropbox and Nextcloud translate the word,
# so "Konflikt" and "conflit" match too.
CONFLICT_SUFFIX = r"(?i)( ?\(.*[ck]onfli.*\)|\.sync-conflict-.+|_conflict-.+)( \(\d+\))?"
# iCloud and Google Drive add a number, and OneDrive adds the machine's name. A person might name a
# file in the same way, so the file's contents have to be checked too.
AMBIGUOUS_SUFFIX = r" \d+| \(\d+\)|-[A-Z].*"


def without_conflicted_copies(files: Sequence[str]) -> list[str]:
    """Return the files that are not a conflicted copy of another file in the list."""
    paths = [Path(file) for file in files]
    return [
        str(path)
        for path in paths
        if not any(_is_conflicted_copy(path, original) for original in paths)
    ]


def warn_of_conflicted_copies(location: str) -> None:
    """Warn of each conflicted copy of a campaign. This uses stderr, so that JSON stays valid."""
    # During tab completion, the warning would appear in the middle of the line being typed.
    if is_url(location) or "_LEDGER_COMPLETE" in os.environ:
        return
    with suppress(OSError, OutputError):
        for copy in conflicted_copies(Path(location)):
            _print_warning(copy)


def conflicted_copies(original: Path) -> list[Path]:
    beside = (original.with_name(name) for name in Campaign.list_beside(original))
    return [copy for copy in beside if _is_conflicted_copy(copy, original)]


def _print_warning(copy: Path) -> None:
    screen = Screen(sys.stderr)
    screen.say(
        f"{copy.name} looks like a sync program's conflicted copy, so it may hold "
        "play that this campaign lacks. Merge it, then move it out of this folder:",
        "yellow",
    )
    screen.say(f"ledger merge {quoted(str(copy))}", "yellow", indent=4, wrap=False)


def _is_conflicted_copy(copy: Path, original: Path) -> bool:
    if copy == original or not copy.stem.startswith(original.stem):
        return False
    suffix = copy.stem.removeprefix(original.stem)
    if re.fullmatch(CONFLICT_SUFFIX, suffix):
        return True
    if not re.fullmatch(AMBIGUOUS_SUFFIX, suffix):
        return False
    try:
        outline = Campaign.outline(copy)
        is_same_campaign = outline.id == Campaign.outline(original).id
    except Refusal:
        return False
    return is_same_campaign and not outline.is_untouched_backup
