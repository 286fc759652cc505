"""Picks the campaign file to use from the current folder, when the user has not named one."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ledger.campaign import Campaign
from ledger.cli.sync_conflicts import without_conflicted_copies
from ledger.core.refusals import Refusal

# The scripts in fixtures/demos give their campaigns these names, and have in every release.
DEMO_NAMES = ("Witherwild Demo", "Ruins Demo", "Road Demo", "Rooms Demo", "Saltmarsh Demo")


class Rank(Struct, frozen=True, order=True):
    """A sort key that puts a real campaign first, then a backup of one, and then a demo."""

    is_demo: bool = False
    # A backup that nobody has played in, and that has not been restored over its campaign.
    is_spare_backup: bool = False


def candidates() -> list[str]:
    """Return the files in this folder that could be the default. A lone candidate is used."""
    return without_conflicted_copies(best_ranked(Campaign.list_beside(".")))


def best_ranked(files: Sequence[str]) -> list[str]:
    """Return the files that share the best `Rank`. If those are demos, return only the newest."""
    if len(files) < 2:
        return list(files)
    ranks = {file: _rank(file) for file in files}
    best_rank = min(ranks.values())
    best_files = [file for file in files if ranks[file] == best_rank]
    if best_rank.is_demo:
        # Someone who makes a second demo wants to try the second demo.
        return [max(without_conflicted_copies(best_files), key=_creation_time)]
    return best_files


def _rank(file: str) -> Rank:
    try:
        outline = Campaign.outline(file)
    except Refusal:
        # A damaged file keeps the best rank, so that play does not silently move to its backup.
        return Rank()
    return Rank(
        is_demo=outline.is_scripted and outline.name in DEMO_NAMES,
        is_spare_backup=outline.is_untouched_backup and not outline.is_restored,
    )


def _creation_time(file: str) -> tuple[str, int]:
    """Return a sort key. An entry's time is in whole seconds, so the file's time breaks a tie."""
    return Campaign.outline(file).created, Path(file).stat().st_mtime_ns
