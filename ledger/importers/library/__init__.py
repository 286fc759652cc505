"""Fills a campaign's library from the GM's own files, and takes things out of it.

    report = library.add(campaign, [Path("daggerheart-srd-main.zip")])

Each call does all that it says or nothing. None makes an entry.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger.campaign import LIBRARY, Campaign
from ledger.core.refusals import Refusal
from ledger.importers.library.files import File, files_at
from ledger.importers.library.reading import FORMATS, UNKNOWN, Haul, Skipped
from ledger.mechanics.library import Listing, packed
from ledger.mechanics.names import fold

__all__ = ["SAMPLE", "Report", "Skipped", "add", "clear", "remove"]

SAMPLE = "the made-up sample"


class Report(Struct):
    added: dict[str, int]  # all that the files gave, by kind
    new: int
    updated: list[str]
    unchanged: int
    skipped: list[Skipped]


def add(
    campaign: Campaign,
    paths: Sequence[Path] = (),
    *,
    sample: bool = False,
    encoding: str | None = None,
    skip_bad: bool = False,
    dry_run: bool = False,
) -> Report:
    """Add what is new, and update what has the kind and the name of something that is here."""
    if campaign.game.name != "daggerheart":
        raise Refusal(
            f"library files are for Daggerheart, and this campaign plays {campaign.game.title}.",
            "Give each command its numbers.",
        )
    haul = Haul(encoding, skip_bad)
    if sample:
        haul.read(File(SAMPLE, resources.files(__name__).joinpath("sample.toml").read_bytes()))
    for path in paths:
        known = 0
        for file in files_at(path):
            known += haul.read(file)
        if not known:
            raise Refusal(f"{path}: {UNKNOWN}.", FORMATS)
    return campaign.atomically(lambda: _shelve(campaign, haul), dry_run=dry_run)


def _shelve(campaign: Campaign, haul: Haul) -> Report:
    library = campaign.library()
    here = {(each.kind, fold(each.name)): each for each in library.listings()}
    changed = {
        key: each
        for key, each in haul.listings.items()
        if key not in here or replace(here[key], source=each.source) != each
    }
    if changed:
        campaign.keep(LIBRARY, packed((here | changed).values()))
    counts = Counter(kind for kind, _ in haul.listings)
    return Report(
        added={kind: counts[kind] for kind in library.shelves},
        new=len(changed.keys() - here.keys()),
        updated=[each.name for key, each in changed.items() if key in here],
        unchanged=len(haul.listings) - len(changed),
        skipped=haul.skipped,
    )


def remove(campaign: Campaign, listings: Iterable[Listing[Any]], *, dry_run: bool = False) -> None:
    gone = {(each.kind, each.name) for each in listings}

    def work() -> None:
        left = (
            each for each in campaign.library().listings() if (each.kind, each.name) not in gone
        )
        campaign.keep(LIBRARY, packed(left))

    campaign.atomically(work, dry_run=dry_run)


def clear(campaign: Campaign, *, dry_run: bool = False) -> None:
    """This reads nothing, and so also mends a library that cannot be read."""
    campaign.atomically(lambda: campaign.keep(LIBRARY, packed(())), dry_run=dry_run)
