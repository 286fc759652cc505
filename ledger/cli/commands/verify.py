"""`ledger verify` checks a whole campaign or export, and says what it could and could not prove."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec import to_builtins

from ledger.campaign import Campaign, Progress, Verified, is_database, is_url
from ledger.cli.context import Context
from ledger.cli.options import TypedPath, command, json_option, players_option
from ledger.core.text import counted, numbered


@command("verify", "verify", "verify players.jsonl --receipt 41:9f2c51d07be3a6c48d15e0b7a2c94f63")
@click.argument("file", required=False, type=TypedPath(to_read=True))
@click.option(
    "--receipt", metavar="ENTRY:HASH", default="", help="Check a receipt that someone kept."
)
@json_option
@players_option
def verify(app: Context, file: str | None, receipt: str, as_json: bool, players: bool) -> None:
    """Check a campaign or an export, and name the first bad entry.

    It checks the chain of hashes, the sealed dice, the rules and the snapshots.
    """
    with app.progress("Verifying") as progress:
        verified = _run_checks(app, file, receipt, players, progress)
    if as_json:
        app.screen.json({"ok": True, **to_builtins(verified)})
        return
    app.screen.say(
        f"No fault found in {_entries(verified.entries)}. The chain of hashes is unbroken from #1.",
        "bold green",
    )
    for line in (*_about_rules(verified), *_about_dice(verified), _about_receipt(verified)):
        app.screen.say(line, indent=4)


def _run_checks(
    app: Context, file: str | None, receipt: str, players: bool, progress: Progress | None
) -> Verified:
    """Verify the current campaign, or else `file`, which is another campaign or an export."""
    if file is None:
        return app.campaign(players).verify(receipt, progress)
    location = file if is_url(file) else app.path_to_read(Path(file))
    is_campaign = is_url(file) or file.lower().endswith(".ledger") or is_database(Path(location))
    if is_campaign:
        with Campaign.open(location) as campaign:
            view = campaign.for_players() if players else campaign
            return view.verify(receipt, progress)
    if players:
        raise click.UsageError("an export is checked as it is, so it takes no --players.")
    return Campaign.verify_export(location, receipt, progress)


def _about_rules(verified: Verified) -> Iterator[str]:
    reproduced = verified.entries - verified.withheld - verified.other_rules
    yield f"{_entries(reproduced)} gave the same result when run through the rules again."
    if verified.withheld:
        yield f"{_entries(verified.withheld)} could not be run again without the GM's secrets."
    if verified.other_rules:
        yield (
            f"{_entries(verified.other_rules)} would give another result today, "
            "because a rule has been fixed since."
        )
    if verified.snapshots:
        snapshots = counted(verified.snapshots, "snapshot")
        yield f"{snapshots} of the state matched the entries."


def _about_dice(verified: Verified) -> Iterator[str]:
    if verified.sealed_rolls:
        rolls = counted(verified.sealed_rolls, "roll")
        yield f"{rolls} by the ledger showed exactly the faces that were sealed."
    if verified.secret_rolls:
        rolls = counted(verified.secret_rolls, "secret roll")
        yield f"{rolls} used the sealed dice that were next in line."
    if verified.unproved_rolls:
        rolls_were = counted(verified.unproved_rolls, "roll was", "rolls were")
        if verified.resealed:
            # `unproved_rolls` includes any roll that made its own seal, and so was not fixed in
            # advance.
            sources = "typed in, imported or not sealed in advance"
        else:
            sources = "typed in or imported"
        yield f"{rolls_were} {sources}, and cannot be checked."
    if verified.unchecked:
        yield (
            f"Not proved: the faces of {numbered(verified.unchecked)}, which were revealed after a "
            "correction, without their proof. The GM can give the proof with ledger reveal N."
        )
    if verified.resealed:
        yield (
            f"The dice got a new seal at {numbered(verified.resealed)}, "
            "and the rest of the old seal was never used."
        )


def _about_receipt(verified: Verified) -> str:
    if verified.receipt:
        return f"The receipt {verified.receipt} matches."
    return (
        "This cannot show whether the newest entries were removed, or the whole history was "
        "rewritten. To check that, add --receipt with a receipt that someone kept."
    )


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")
