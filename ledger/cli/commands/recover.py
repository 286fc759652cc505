"""`ledger recover` copies the undamaged part of a damaged campaign into a new one."""

import click

from ledger.campaign import Campaign, locate
from ledger.cli.commands.campaigns import warn_if_default_is_unclear
from ledger.cli.context import Context
from ledger.cli.options import TypedPath, command, json_option
from ledger.core.text import counted


@command("recover", "-c damaged.ledger recover saved.ledger")
@click.argument("file", type=TypedPath(to_read=False))
@json_option
def recover(app: Context, file: str, as_json: bool) -> None:
    """Save every entry before the first bad one into a new campaign."""
    entry_count, fault = Campaign.recover(app.location(), file)
    app.note_committed(f"{locate(file)} is written")
    if as_json:
        cause = fault.cause if fault else None
        app.screen.json({"file": str(locate(file)), "entries": entry_count, "fault": cause})
        return
    entries = counted(entry_count, "entry", "entries")
    app.screen.say(f"Saved {entries} to {locate(file)}. The original is untouched.")
    if fault:
        app.screen.say(f"It stops there because {fault.cause}")
    else:
        app.screen.say("No entry was lost.")
    warn_if_default_is_unclear(app, file)
