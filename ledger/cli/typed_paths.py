"""Expands `~` and `*` in a path, which cmd, `ledger shell` and a script leave to the program.

Only words that name files are expanded, so a note's text stays as it was typed.
"""

import os
import re

from ledger.campaign import is_url
from ledger.core.refusals import Refusal
from ledger.core.text import listed

MOST_FILES_NAMED = 5


def with_home(typed: str) -> str:
    """Replace a `~` that is the first part of a path with the user's home folder."""
    # Windows would take a name such as ~old.ledger for another user's home.
    is_in_home = typed == "~" or typed.startswith(("~/", f"~{os.sep}"))
    return os.path.expanduser(typed) if is_in_home else typed  # noqa: PTH111 (it never raises)


def matching_paths(typed: str) -> list[str]:
    """Return the files and folders that a path means, where `*` and `?` are wildcards."""
    path = with_home(typed)
    if is_url(path) or not re.search(r"[*?]", path) or os.path.lexists(path):
        return [path]
    from glob import glob

    # Brackets are no wildcard in cmd, and are common in names.
    if matches := sorted(glob(path.replace("[", "[[]"))):  # noqa: PTH207 (it may be absolute)
        return matches
    raise Refusal(f"no file matches {typed}.", "Check the path.")


def one_matching_path(typed: str) -> str:
    """Return the only file that a path means."""
    matches = matching_paths(typed)
    if len(matches) > 1:
        raise Refusal(
            f"{typed} matches several files, such as {listed(matches[:MOST_FILES_NAMED])}.",
            "Name one of them.",
        )
    return matches[0]
