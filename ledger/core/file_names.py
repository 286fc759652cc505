"""Chooses names for files, avoiding those that Windows refuses or takes to mean something else."""

import re
import sys
from pathlib import Path

from ledger.core.refusals import Refusal
from ledger.core.text import quoted

# After a colon, NTFS would read the rest as the name of a hidden stream inside another file.
REFUSED_CHARACTER = r'[<>:"/\\|?*\x00-\x1f]'
# These name a device, in any folder and whatever suffix follows.
DEVICE = r"(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))"
LONGEST_STEM = 60


def campaign_file_name(campaign: str) -> str:
    hyphenated = re.sub(r"[\W_]+", "-", campaign.lower().removesuffix(".ledger"))
    stem = hyphenated.strip("-")[:LONGEST_STEM]
    return portable(f"{stem or 'campaign'}.ledger")


def portable(name: str) -> str:
    """Return the nearest name that a file can have on every system, since files get passed on."""
    # Windows would silently drop a dot or a space from the end.
    name = re.sub(REFUSED_CHARACTER, "_", name).rstrip(". ")
    return re.sub(DEVICE, r"\g<0>_", name)


def require_usable_name(path: Path) -> None:
    """Refuse to make a file that this system would not keep under the name that was asked for."""
    if sys.platform == "win32" and path.name != portable(path.name):
        raise Refusal(
            f"Windows cannot give a file the name {path.name}.",
            f"Choose another name, such as {quoted(portable(path.name) or 'campaign')}",
        )
