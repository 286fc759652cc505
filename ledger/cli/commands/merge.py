"""`ledger merge` adds the entries that were made in another copy of the campaign to this copy."""

import re
from pathlib import Path
from typing import Any

import click
from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, Unmergeable, is_url
from ledger.cli import default_campaign
from ledger.cli.context import Context
from ledger.cli.options import TypedPath, command, dry_run_option, json_option, note_option
from ledger.cli.render import draw
from ledger.mechanics.typed_values import whole
from ledger.reports import merge as merge_report
from projections.merge import MergeReport, report, sides


@command("merge", "merge laptop.ledger --dry-run", "merge laptop.ledger --drop 41,43 --forgive")
@click.argument("other", type=TypedPath(to_read=True))
@click.option("--drop", multiple=True, metavar="N", help="Leave out this entry of the other copy.")
@click.option(
    "--keep", multiple=True, metavar="N", help="Bring in this entry, which the merge asked about."
)
@click.option("--forgive", is_flag=True, help="Keep play that is now short of a cost or a die.")
@click.option(
    "--yes", "-y", is_flag=True, help="Go on even if a rule has been fixed since that play."
)
@note_option
@dry_run_option
@json_option
def merge(
    app: Context,
    other: str,
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    forgive: bool,
    yes: bool,
    note: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Bring in the play of another copy of this campaign, without changing that copy.

    OTHER is a campaign's file, a backup, a .jsonl export or a postgresql:// URL. Its steps are
    played again after this copy's steps, with the same dice, notes and secrecy. Its library is
    merged too.
    """
    entries_to_drop = _parse_entry_numbers(drop)
    entries_to_keep = _parse_entry_numbers(keep)
    campaign = _open_destination(app, other)

    def merge_and_report() -> MergeReport:
        merged = campaign.merge(
            other_copy,
            drop=entries_to_drop,
            keep=entries_to_keep,
            forgive=forgive,
            under_new_rules=yes,
            note=note,
            by=app.by,
        )
        return report(campaign, other_copy, merged)

    source = other if is_url(other) else app.path_to_read(Path(other))
    with Campaign.borrow(source, other) as other_copy:
        try:
            result = campaign.atomically(merge_and_report, dry_run=dry_run)
        except Unmergeable as refusal:
            if not as_json:
                both_sides = sides(campaign, other_copy, refusal.apart)
                draw(app.screen, merge_report.both_sides(both_sides))
            raise
    if result.entry:
        app.note_committed(f"#{result.entry} is recorded", dry_run)
    if as_json:
        app.screen.json(_as_json(result) | {"dry_run": dry_run})
    elif dry_run or not app.quiet:
        draw(app.screen, merge_report.report(result, dry_run=dry_run))


def _parse_entry_numbers(values: tuple[str, ...]) -> list[int]:
    """Parse the values of a repeated option, each of which may be a list such as "41,43"."""
    words = [word for value in values for word in re.split(r"[\s,]+", value.strip(" ,"))]
    return [whole(word) for word in words]


def _open_destination(app: Context, other: str) -> Campaign:
    """Open the campaign to merge into. If the folder has two, pick the one that is not `other`."""
    if not (app.chosen or app.opened):
        files = default_campaign.best_ranked(Campaign.list_beside("."))
        not_named = [file for file in files if Path(file).absolute() != Path(other).absolute()]
        if len(files) == 2 and len(not_named) == 1:
            app.choose(not_named[0])
    if app.opened is None:
        # `app.campaign()` would warn of a conflicted copy, and advise this very merge.
        app.opened = Campaign.open(app.location())
    return app.opened


def _as_json(result: MergeReport) -> dict[str, Any]:
    # `result.owed` holds `Suggest` objects, which have no JSON form of their own.
    fields = to_builtins(replace(result, owed=()))
    fields["owed"] = [{"text": owed.text, "command": owed.command} for owed in result.owed]
    both_sides = fields.pop("sides")
    return {**both_sides, **fields}
