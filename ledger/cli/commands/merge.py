"""`merge`."""

import re
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, Unmergeable, is_url
from ledger.cli import default_campaign
from ledger.cli.context import Context
from ledger.cli.options import NOTE, as_json, command, dry_run
from ledger.cli.render import draw
from ledger.mechanics.values import whole
from ledger.reports import merge as merge_report
from projections.merge import Report, report, sides


@command("merge", "merge laptop.ledger --dry-run\nmerge laptop.ledger --drop 41,43 --forgive")
@click.argument("other", type=click.Path())
@click.option(
    "--drop", multiple=True, metavar="N", help="Leave this entry of the other copy's behind."
)
@click.option(
    "--keep", multiple=True, metavar="N", help="Carry this entry, though the merge asks about it."
)
@click.option("--forgive", is_flag=True, help="Keep play that is now short of a cost or a die.")
@click.option("--yes", "-y", is_flag=True, help="Go on even if a rule has been fixed since.")
@NOTE
@dry_run
@as_json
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
    """Bring in the play of another copy of this campaign, which is left as it is.

    OTHER is a campaign's file, a backup, a .jsonl export or a postgresql:// URL. Its steps are
    decided again after this one's, with their dice, notes and secrecy. Its library comes too.
    """
    dropped, kept = _numbers(drop), _numbers(keep)
    campaign = _this_copy(app, other)

    def work() -> Report:
        merged = campaign.merge(
            copy,
            drop=dropped,
            keep=kept,
            forgive=forgive,
            under_new_rules=yes,
            note=note,
            by=app.by,
        )
        return report(campaign, copy, merged)

    with Campaign.borrow(other if is_url(other) else app.readable(Path(other)), other) as copy:
        try:
            done = campaign.atomically(work, dry_run=dry_run)
        except Unmergeable as refusal:
            if not as_json:
                draw(app.screen, merge_report.both_sides(sides(campaign, copy, refusal.apart)))
            raise
    if done.entry:
        app.did(f"#{done.entry} is recorded", dry_run)
    if as_json:
        facts = to_builtins(replace(done, owed=()))
        owed = [{"text": each.text, "command": each.command} for each in done.owed]
        app.screen.json(facts.pop("sides") | facts | {"owed": owed, "dry_run": dry_run})
    elif not app.quiet or dry_run:
        draw(app.screen, merge_report.report(done, dry_run=dry_run))


def _numbers(options: tuple[str, ...]) -> list[int]:
    return [whole(word) for given in options for word in re.split(r"[\s,]+", given.strip(" ,"))]


def _this_copy(app: Context, other: str) -> Campaign:
    """Of two campaigns in a folder, the one that was not named is the one to merge into."""
    if not (app.chosen or app.opened):
        found = default_campaign.best_ranked(Campaign.list_beside("."))
        rest = [name for name in found if Path(name).absolute() != Path(other).absolute()]
        if len(found) == 2 and len(rest) == 1:
            app.choose(rest[0])
    # Opened here, since `app` would point at a conflicted copy, and this is what it would advise.
    app.opened = app.opened or Campaign.open(app.location())
    return app.opened
