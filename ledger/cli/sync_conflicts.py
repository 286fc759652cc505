"""Notices the second copy that a sync program leaves when two machines both changed a file."""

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

# What follows the file's own name. Dropbox and Nextcloud say it in the user's language.
SAYS_SO = r"(?i)( ?\(.*[ck]onfli.*\)|\.sync-conflict-.+|_conflict-.+)( \(\d+\))?"
# iCloud and Google Drive add a number, and OneDrive the machine's name. So might anyone.
MAY_BE = r" \d+| \(\d+\)|-[A-Z].*"


def is_conflicted(copy: Path, original: Path) -> bool:
    if copy == original or not copy.stem.startswith(original.stem):
        return False
    added = copy.stem.removeprefix(original.stem)
    if re.fullmatch(SAYS_SO, added):
        return True
    with suppress(Refusal):
        if re.fullmatch(MAY_BE, added):
            outline = Campaign.outline(copy)
            return outline.id == Campaign.outline(original).id and not outline.is_untouched_backup
    return False


def without_conflicted_copies(names: Sequence[str]) -> list[str]:
    """The campaigns of a folder, less the conflicted copies of any of them."""
    paths = list(map(Path, names))
    return [str(path) for path in paths if not any(is_conflicted(path, each) for each in paths)]


def warn_of_conflicted_copies(location: str) -> None:
    """It goes to stderr, so that a command's own answer stays as it is."""
    # A shell that is completing a word would print it in the middle of the line.
    if is_url(location) or "_LEDGER_COMPLETE" in os.environ:
        return
    path = Path(location)
    with suppress(OSError, OutputError):
        for copy in (path.with_name(name) for name in Campaign.list_beside(path)):
            if is_conflicted(copy, path):
                screen = Screen(sys.stderr)
                screen.say(
                    f"{copy.name} looks like a sync program's conflicted copy, so it may hold "
                    "play that this one lacks. Merge it, then move it out of this folder:",
                    "yellow",
                )
                screen.say(f"ledger merge {quoted(str(copy))}", "yellow", indent=4, wrap=False)
