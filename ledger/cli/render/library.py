"""Prints the library's listings, and the report of `library add`."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ledger.cli.screen import Screen, columns, padded
from ledger.core.text import counted, listed
from ledger.kit.game import Game
from ledger.mechanics.library import Listing, plural_of
from ledger.reports import library as wording

if TYPE_CHECKING:
    from ledger.importers.library import Remark, Report

WIDEST_NAME = 26
MOST_NAMES = 12


def show_list(screen: Screen, game: Game[Any], listings: Sequence[Listing[Any]]) -> None:
    for kind, group in groupby(listings, lambda listing: listing.kind):
        rows = [wording.in_words(game, listing) for listing in group]
        screen.say(f"{plural_of(game.shelves, kind).capitalize()} ({len(rows):,})", "bold")
        width = min(WIDEST_NAME, max(columns(row.name) for row in rows))
        for row in rows:
            screen.say(row.summary, lead=(padded(row.name, width) + "  ", "cyan"), indent=2)


def show_listing(screen: Screen, listing: wording.ListingText) -> None:
    screen.say(f"({listing.heading})", lead=(listing.name + " ", "bold"), hang=2)
    for paragraph in listing.about:
        screen.say(paragraph, "dim", indent=2)
    for line in listing.lines:
        screen.say(line, indent=2, hang=4)
    for feature in listing.features:
        label = f"{feature.label}: " if feature.label and feature.text else feature.label
        screen.say(feature.text, lead=(label, "cyan"), indent=2, hang=4)
        for point in feature.points:
            screen.say(point, lead=("- ", ""), indent=4)
    screen.say(f"From {listing.source}", "dim", indent=2)


def show_report(
    screen: Screen, game: Game[Any], report: "Report", origin: str, dry_run: bool
) -> None:
    """Print what `library add` did. `origin` names the files that were given."""
    what = f"{wording.counts(game, report.added)} from {origin}"
    changed = report.new or report.updated
    if dry_run:
        screen.say(f"Dry run: nothing was written. It would add {what}.", "bold")
    elif changed or not report.unchanged:
        screen.say(f"Added {what}.", "bold")
    else:
        screen.say(f"Nothing changed: the library already has the {what}.", "bold")
    if report.updated or (report.unchanged and (changed or dry_run)):
        updated = f"{len(report.updated):,} updated"
        if report.updated:
            updated += f" ({_first_few(report.updated)})"
        screen.say(f"{report.new:,} new, {updated}, {report.unchanged:,} unchanged.", indent=4)
    for reason, names in _names_by_reason(report.skipped).items():
        screen.say(f"Skipped {_first_few(names)}: {reason}.", "yellow", indent=4, hang=6)
    # A warning names every entry, since an upload on the page has no --json to give the rest.
    for reason, names in _names_by_reason(report.warnings).items():
        screen.say(f"Check {listed(names)}: {reason}.", "yellow", indent=4, hang=6)
    if report.hint:
        screen.say(report.hint, "dim", indent=4)
    if changed and not dry_run:
        screen.say("Next: ledger library list, ledger library show NAME.", "dim")


def _names_by_reason(remarks: Sequence["Remark"]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for remark in remarks:
        file_name = remark.file.rpartition("/")[2]
        names.setdefault(remark.reason, []).append(remark.name or file_name)
    return names


def _first_few(names: Sequence[str]) -> str:
    if len(names) <= MOST_NAMES:
        return listed(names)
    others = counted(len(names) - MOST_NAMES, "other")
    return listed([*names[:MOST_NAMES], f"{others} (--json lists all)"])
