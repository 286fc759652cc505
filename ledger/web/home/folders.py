"""Lists a folder, for the GM to find a campaign's file. A browser cannot give a file's path."""

import os
from pathlib import Path
from typing import NamedTuple

from ledger.core.refusals import Refusal
from ledger.web.home.own_campaigns import SUFFIX

MOST_FOLDERS_LISTED = 500


class Contents(NamedTuple):
    path: Path
    files: list[Path]
    folders: list[Path]
    unlisted_folders: int


def typed_path(text: str) -> Path:
    """Return the full path that some text names. Windows' "Copy as path" adds quotes."""
    try:
        return Path(text.strip().strip("\"'") or "~").expanduser().resolve()
    except (OSError, ValueError, RuntimeError):
        raise Refusal("that is not the name of a file or a folder.", "Check it.") from None


def contents_of(folder: Path) -> Contents:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise Refusal(f"{folder} cannot be opened: {error.strerror}.", "Choose another.") from None
    paths.sort(key=lambda path: path.name.casefold())
    # `Path.is_dir` would raise for a folder that this user may not look into.
    folders = [path for path in paths if os.path.isdir(path)]  # noqa: PTH112
    return Contents(
        folder,
        files=[path for path in paths if path.suffix.lower() == SUFFIX and path not in folders],
        folders=folders[:MOST_FOLDERS_LISTED],
        unlisted_folders=max(0, len(folders) - MOST_FOLDERS_LISTED),
    )
