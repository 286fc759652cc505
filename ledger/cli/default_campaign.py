"""Which of a folder's files a command means, when no campaign is named."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.cli import sync_conflicts
from ledger.core.refusals import Refusal

# The names that the scripts in fixtures/demos give, and have given in every release.
DEMO_NAMES = ("Witherwild Demo", "Ruins Demo", "Road Demo", "Rooms Demo")


class Rank(NamedTuple):
    """The lowest comes first: a real campaign, then a backup of one, then a demo."""

    is_demo: bool = False
    is_spare: bool = False  # an untouched backup that has not been put back over its campaign


def candidates() -> list[str]:
    """The files in this folder that a command could mean. If there is one, it means that."""
    return sync_conflicts.without_conflicted_copies(best_ranked(Campaign.list_beside(".")))


def best_ranked(names: Sequence[str]) -> list[str]:
    """These files, less the demos and untouched backups that a better one outranks."""
    if len(names) < 2:
        return list(names)
    ranks = {name: _rank(name) for name in names}
    best = min(ranks.values())
    names = [name for name in names if ranks[name] == best]
    if best.is_demo:
        # Whoever makes a second demo wants to try that one.
        return [max(sync_conflicts.without_conflicted_copies(names), key=_made_at)]
    return names


def _rank(name: str) -> Rank:
    try:
        outline = Campaign.outline(name)
    except Refusal:
        # If the real campaign is damaged, play must not slip into its backup unnoticed.
        return Rank()
    is_demo = outline.is_scripted and outline.name in DEMO_NAMES
    return Rank(is_demo, is_spare=outline.is_untouched_backup and not outline.is_restored)


def _made_at(name: str) -> tuple[str, int]:
    """An entry's time is in whole seconds, so the file's own settles a tie."""
    return Campaign.outline(name).created, Path(name).stat().st_mtime_ns
