"""The library on a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ledger.cli.screen import Screen, columns, padded
from ledger.core.text import counted, listed
from ledger.kit.game import Game
from ledger.mechanics.library import Listing, plural_of
from ledger.wording import library as wording

if TYPE_CHECKING:
    from ledger.importers.library import Remark, Report

WIDEST_NAME = 26
SHOWN = 12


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
    from ledger.importers.file_kinds import AS_HOMEBREW
    from ledger.kit.importing.records import OTHER_LAYOUT

    what = f"{wording.counts(game, report.added)} from {origin}"
    changed = report.new or report.updated
    if dry_run:
        screen.say(f"Dry run: nothing was written. It would add {what}.", "bold")
    elif changed or not report.unchanged:
        screen.say(f"Added {what}.", "bold")
    else:
        screen.say(f"Nothing changed: the library already has the {what}.", "bold")
    if report.updated or (report.unchanged and (changed or dry_run)):
        updated = f"{len(report.updated):,} updated" + f" ({_some(report.updated)})" * bool(
            report.updated
        )
        screen.say(f"{report.new:,} new, {updated}, {report.unchanged:,} unchanged.", indent=4)
    by_reason: dict[str, list[str]] = {}
    for each in report.skipped:
        by_reason.setdefault(each.reason, []).append(each.name or each.file.rpartition("/")[2])
    for reason, names in by_reason.items():
        screen.say(f"Skipped {_some(names)}: {reason}.", "yellow", indent=4, hang=6)
    _show_warnings(screen, report.warnings)
    if any(skipped.reason.startswith(OTHER_LAYOUT) for skipped in report.skipped):
        screen.say(AS_HOMEBREW, "dim", indent=4)
    if changed and not dry_run:
        screen.say("Next: ledger library list, ledger library show NAME.", "dim")


def _show_warnings(screen: Screen, warnings: Sequence["Remark"]) -> None:
    """Name every entry, since an upload on the page has no --json to give the rest."""
    by_reason: dict[str, list[str]] = {}
    for warning in warnings:
        by_reason.setdefault(warning.reason, []).append(warning.name)
    for reason, names in by_reason.items():
        screen.say(f"Check {listed(names)}: {reason}.", "yellow", indent=4, hang=6)


def _some(names: Sequence[str]) -> str:
    more = counted(len(names) - SHOWN, "other") + " (--json lists all)"
    return listed(names if len(names) <= SHOWN else [*names[:SHOWN], more])
