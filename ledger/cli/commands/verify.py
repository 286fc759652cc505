"""`verify`."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec import to_builtins

from ledger.campaign import Campaign, Progress, Verified, is_database, is_url
from ledger.cli.context import Context
from ledger.cli.options import command, reads
from ledger.core.text import counted, numbered


@command("verify", "verify\nverify players.jsonl --receipt 41:9f2c51d07be3a6c48d15e0b7a2c94f63")
@click.argument("file", required=False, type=click.Path())
@click.option(
    "--receipt", metavar="ENTRY:HASH", default="", help="Check a receipt that someone kept."
)
@reads
def verify(app: Context, file: str | None, receipt: str, as_json: bool, players: bool) -> None:
    """Check a campaign or an export, and name the first bad entry.

    It checks the chain of hashes, the sealed dice, the rules and the snapshots.
    """
    with app.progress("Verifying") as progress:
        found = _verified(app, file, receipt, players, progress)
    if as_json:
        app.screen.json({"ok": True, **to_builtins(found)})
        return
    app.screen.say(
        f"Sound: {counted(found.entries, 'entry', 'entries')}, unbroken from #1.", "bold green"
    )
    for line in findings(found):
        app.screen.say(line, indent=4)


def _verified(
    app: Context, file: str | None, receipt: str, players: bool, progress: Progress | None
) -> Verified:
    if file is None:
        return app.campaign(players).verify(receipt, progress)
    location = file if is_url(file) else app.readable(Path(file))
    if is_url(file) or file.lower().endswith(".ledger") or is_database(Path(location)):
        with Campaign.open(location) as campaign:
            return (campaign.for_players() if players else campaign).verify(receipt, progress)
    if players:
        raise click.UsageError("an export is checked as it is, so it takes no --players.")
    return Campaign.verify_export(location, receipt, progress)


def findings(found: Verified) -> Iterator[str]:
    decided = found.entries - found.withheld - found.other_rules
    yield f"Decided again, with the same result: {decided:,}."
    if found.withheld:
        yield f"Could not be decided again without the GM's secrets: {found.withheld:,}."
    if found.other_rules:
        yield (
            "Decided by another revision of the rules, in a case that has been fixed since: "
            f"{found.other_rules:,}."
        )
    yield (
        f"Sealed rolls proved: {found.sealed_rolls:,}. Rolls that are someone's word: "
        f"{found.unproved_rolls:,}."
    )
    if found.secret_rolls:
        yield f"Secret rolls that used their proper draw: {found.secret_rolls:,}."
    if found.unchecked:
        yield (
            f"Not proved: the faces of {numbered(found.unchecked)}, which came out after a "
            "correction without their draw. The GM can show it with ledger reveal N."
        )
    if found.resealed:
        yield f"A seal was abandoned for a fresh one at {numbered(found.resealed)}."
    if found.snapshots:
        yield f"Snapshots that match their events: {found.snapshots:,}."
    if found.receipt:
        yield f"The receipt {found.receipt} matches."
    else:
        yield (
            "Only a receipt can show that the newest entries were not removed, "
            "or the whole rewritten."
        )
