"""Fills a campaign's library from the GM's own files, and takes things out of it.

    report = library.add(campaign, [Path("monsters.zip")])

Each function makes all of its changes or none, and adds no entry to the history. The game's
`LibraryReader` decides what the files mean.

A listing is one item in the library, such as a weapon. In this package an "entry" is usually such
an item as a file gives it, not an entry of the campaign's history.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from ledger.campaign import LIBRARY, Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import counted, quoted
from ledger.importers.library.collector import Collector, Remark, listing_key
from ledger.importers.library.files import File, files_at
from ledger.kit.game import Game
from ledger.kit.importing import importers_of
from ledger.mechanics.library import Library, Listing, Unreadable, encode_library
from projections.library import require_library

__all__ = ["SAMPLE", "Remark", "Report", "add", "clear", "explain_misplaced", "remove", "restore"]

SAMPLE = "the made-up sample"  # the source of the sample's listings
REMOVED = "library-removed"  # the key under which the last removal is stored
MOST_REASONS = 3


class Report(Struct):
    added: dict[str, int]  # kind -> how many the files gave, whether new or not
    new: int
    updated: list[str]
    unchanged: int
    skipped: list[Remark]  # the entries and files that were left out
    warnings: list[Remark]  # what an added entry lacks, or has that the library cannot hold
    lacks: list[str]  # sentences on what the library still has none of
    hint: str  # advice for entries that were skipped for being in another tool's format

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = to_builtins(self)
        del fields["hint"]
        return fields


def add(
    campaign: Campaign,
    paths: Sequence[Path] = (),
    *,
    sample: bool = False,
    encoding: str | None = None,
    skip_bad: bool = False,
    dry_run: bool = False,
) -> Report:
    """Add the listings in some files. Each replaces any listing of the same kind and name."""
    game = campaign.game
    require_library(game)
    reader = importers_of(game).library
    if reader is None:
        raise Refusal(f"{game.title} cannot read library files.", "Give each command its numbers.")
    collector = Collector(game, reader, encoding=encoding, skip_bad=skip_bad)
    if sample:
        data = reader.sample()
        if data is None:
            raise Refusal(f"{game.title} has no sample.", "Give ledger library add a PATH.")
        collector.read(File(SAMPLE, data))
    for path in paths:
        skipped_before = len(collector.skipped)
        recognized = sum(collector.read(file) for file in files_at(path))
        if not recognized:
            raise _nothing_in(path, collector, collector.skipped[skipped_before:])
    return campaign.atomically(lambda: _store(campaign, collector), dry_run=dry_run)


def _nothing_in(path: Path, collector: Collector, skipped: Sequence[Remark]) -> Refusal:
    """Refuse a path that gave nothing, and say what it holds instead."""
    parser = collector.parser
    by_reason: dict[str, list[Remark]] = {}
    for remark in skipped:
        by_reason.setdefault(remark.reason, []).append(remark)
    # A reason that names a format or a layout helps more than "nothing was found", so it is first.
    vague = (parser.nothing_found, parser.unknown_json)
    sentences = []
    for reason in sorted(by_reason, key=lambda reason: reason in vague)[:MOST_REASONS]:
        first, *others = by_reason[reason]
        where = f"{first.file}: {first.name}" if first.name else first.file
        if others:
            where += f" and {counted(len(others), 'other')}"
        sentences.append(f"{where}: {reason}.")
    cause = " ".join(sentences) or f"{path}: {parser.nothing_found}."
    reader = collector.reader
    formats = reader.formats_hint or "See the game's manual for the files that its library reads."
    return Refusal(f"{cause} Nothing was added.", formats, reader.homebrew_hint)


def _store(campaign: Campaign, collector: Collector) -> Report:
    library = campaign.library()
    stored = {listing_key(listing): listing for listing in library.listings()}
    changed = {
        key: listing
        for key, listing in collector.listings.items()
        # A listing that differs only in the file that it came from is unchanged.
        if key not in stored or replace(stored[key], source=listing.source) != listing
    }
    if changed:
        campaign.keep(LIBRARY, encode_library((stored | changed).values()))
    counts = Counter(listing.kind for listing in collector.listings.values())
    added = {kind: counts[kind] for kind in library.shelves}
    return Report(
        added=added,
        new=len(changed.keys() - stored.keys()),
        updated=[listing.name for key, listing in changed.items() if key in stored],
        unchanged=len(collector.listings) - len(changed),
        skipped=collector.skipped,
        warnings=collector.warnings,
        lacks=list(collector.reader.gaps(campaign.library(), added)),
        hint=collector.reader.homebrew_hint if collector.met_other_layout else "",
    )


def explain_misplaced(
    game: Game[Any], name: str, data: bytes, encoding: str | None
) -> Refusal | None:
    """Return a refusal for a file that was given to `import`, if it is meant for the library."""
    reader = importers_of(game).library
    if reader is None:
        return None
    collector = Collector(game, reader, encoding=encoding, skip_bad=True)
    try:
        collector.read(File(name, data))
    except Refusal:
        return None
    if collector.listings:
        first = next(iter(collector.listings.values()))
        return Refusal(
            f"{name} holds things for the library, such as {first.name}, not rolls or characters.",
            f"Add them with ledger library add {quoted(name)}",
        )
    if collector.met_other_layout:
        return Refusal(
            f"{name} holds things for the library in another tool's layout, which cannot be read.",
            reader.homebrew_hint or reader.formats_hint,
        )
    return None


def remove(campaign: Campaign, listings: Iterable[Listing[Any]], *, dry_run: bool = False) -> None:
    """Take these listings out, and keep them for `restore` until the next removal."""
    keys = set(map(listing_key, listings))

    def work() -> None:
        stored = campaign.library().listings()
        removed = [listing for listing in stored if listing_key(listing) in keys]
        remaining = [listing for listing in stored if listing_key(listing) not in keys]
        campaign.keep(REMOVED, encode_library(removed))
        campaign.keep(LIBRARY, encode_library(remaining))

    campaign.atomically(work, dry_run=dry_run)


def clear(campaign: Campaign, *, dry_run: bool = False) -> None:
    """Empty the library without decoding it, so that this works on a damaged one too."""

    def work() -> None:
        campaign.keep(REMOVED, campaign.kept(LIBRARY) or encode_library(()))
        campaign.keep(LIBRARY, encode_library(()))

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
        stored = library.listings()
        keys = set(map(listing_key, stored))
        restored = [listing for listing in removed if listing_key(listing) not in keys]
        if not restored:
            raise Refusal(
                "there is nothing to restore.",
                "It brings back what the last ledger library remove took out.",
            )
        campaign.keep(LIBRARY, encode_library([*stored, *restored]))
        return restored

    return campaign.atomically(work, dry_run=dry_run)
