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
from ledger.core.text import counted, quoted
from ledger.importers.file_kinds import AS_HOMEBREW
from ledger.importers.library.collector import UNKNOWN, UNKNOWN_JSON, Haul, Remark
from ledger.importers.library.files import File, files_at
from ledger.kit.importing.records import OTHER_LAYOUT
from ledger.mechanics.library import Library, Listing, Unreadable, packed
from ledger.mechanics.names import fold

__all__ = ["SAMPLE", "Remark", "Report", "add", "clear", "misplaced", "remove", "restore"]

SAMPLE = "the made-up sample"
REMOVED = "library-removed"
FORMATS = (
    "The library reads the community SRD's JSON and CSV, Foundry's JSON, DaggerForge's JSON, "
    "and its own TOML."
)


class Report(Struct):
    added: dict[str, int]  # all that the files gave, by kind
    new: int
    updated: list[str]
    unchanged: int
    skipped: list[Remark]  # entries and files that were left out
    warnings: list[Remark]  # what an added entry lacks, or has that was not taken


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
        haul.read(File(SAMPLE, resources.files(campaign.game.importers).joinpath("sample.toml").read_bytes()))
    for path in paths:
        earlier = len(haul.skipped)
        if not sum(map(haul.read, files_at(path))):
            raise _nothing_in(path, haul.skipped[earlier:])
    return campaign.atomically(lambda: _shelve(campaign, haul), dry_run=dry_run)


def misplaced(name: str, data: bytes, encoding: str | None) -> Refusal | None:
    """Explain a file that was given to `import`, if it holds things for the library."""
    haul = Haul(encoding, skip_bad=True)
    try:
        haul.read(File(name, data))
    except Refusal:
        return None
    if haul.listings:
        first = next(iter(haul.listings.values()))
        return Refusal(
            f"{name} holds things for the library, such as {first.name}, not rolls or characters.",
            f"Add them with ledger library add {quoted(name)}",
        )
    if any(remark.reason.startswith(OTHER_LAYOUT) for remark in haul.skipped):
        return Refusal(
            f"{name} has adversaries, gear or cards in another tool's layout, "
            "which cannot be imported.",
            AS_HOMEBREW,
        )
    return None


def _nothing_in(path: Path, skipped: Sequence[Remark]) -> Refusal:
    """Refuse a path that gave nothing, and say what it holds instead."""
    by_reason: dict[str, list[Remark]] = {}
    for remark in skipped:
        by_reason.setdefault(remark.reason, []).append(remark)
    sentences = []
    # A reason that names a format or a layout says more than that nothing was found.
    for reason in sorted(by_reason, key=lambda reason: reason in (UNKNOWN, UNKNOWN_JSON))[:3]:
        first, *others = by_reason[reason]
        where = f"{first.file}: {first.name}" if first.name else first.file
        more = f" and {counted(len(others), 'other')}" if others else ""
        sentences.append(f"{where}{more}: {reason}.")
    cause = " ".join(sentences) or f"{path}: {UNKNOWN}."
    return Refusal(f"{cause} Nothing was added.", FORMATS, AS_HOMEBREW)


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
        warnings=haul.warnings,
    )


def remove(campaign: Campaign, listings: Iterable[Listing[Any]], *, dry_run: bool = False) -> None:
    """Take these out, and keep them for `restore` until the next removal."""
    gone = {(each.kind, each.name) for each in listings}

    def work() -> None:
        held = campaign.library().listings()
        campaign.keep(REMOVED, packed(each for each in held if (each.kind, each.name) in gone))
        campaign.keep(LIBRARY, packed(each for each in held if (each.kind, each.name) not in gone))

    campaign.atomically(work, dry_run=dry_run)


def clear(campaign: Campaign, *, dry_run: bool = False) -> None:
    """This decodes nothing, and so also mends a library that cannot be read."""

    def work() -> None:
        campaign.keep(REMOVED, campaign.kept(LIBRARY) or packed(()))
        campaign.keep(LIBRARY, packed(()))

    campaign.atomically(work, dry_run=dry_run)


def restore(campaign: Campaign, *, dry_run: bool = False) -> list[Listing[Any]]:
    """Put back what the last removal took out, except where a name has been added again."""

    def work() -> list[Listing[Any]]:
        library = campaign.library()
        try:
            removed = Library(library.shelves, lambda: campaign.kept(REMOVED)).listings()
        except Unreadable:
            raise Refusal(
                "what was removed is damaged, or a newer release wrote it.",
                "Upgrade, or add its files again.",
            ) from None
        held = library.listings()
        taken = {(each.kind, fold(each.name)) for each in held}
        missing = [each for each in removed if (each.kind, fold(each.name)) not in taken]
        if not missing:
            raise Refusal(
                "there is nothing to restore.",
                "It brings back what the last ledger library remove took out.",
            )
        campaign.keep(LIBRARY, packed([*held, *missing]))
        return missing

    return campaign.atomically(work, dry_run=dry_run)
