"""`log`."""

from typing import Any

import click
from msgspec import to_builtins

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, POSITIVE, characters, command, reads
from ledger.cli.render.answers import show_line
from ledger.cli.render.graph import show_graph
from ledger.cli.render.streaming import stream_json
from projections.graph import graph as tree
from projections.log import Sought, log


@command("log", "log --last 10\nlog --who mira --kind roll --session 2\nlog --graph --last 20")
@click.option("--session", type=NUMBER, help="Only this session.")
@click.option(
    "--who", metavar="NAME", shell_complete=characters, help="Only entries about this person."
)
@click.option("--kind", metavar="KIND", help="Only this command, such as roll, rest or note.")
@click.option("--find", metavar="TEXT", help="Only entries that hold this text.")
@click.option("--last", type=POSITIVE, help="Only the latest N.")
@click.option("--all", "everything", is_flag=True, help="Add the undos and what they undid.")
@click.option("--graph", is_flag=True, help="Draw what was undone as branches, newest first.")
@reads
def list_entries(app: Context, graph: bool, as_json: bool, players: bool, **sought: Any) -> None:
    """List the entries in force, a line each."""
    if graph:
        return _draw(app, Sought(**sought), as_json, players)
    lines = log(app.campaign(players), Sought(**sought))
    if as_json:
        return stream_json(app.screen, entries=lines)
    told = None
    for told in lines:
        show_line(app.screen, told)
    if told is None:
        app.screen.say("No entry fits.")
    return None


def _draw(app: Context, sought: Sought, as_json: bool, players: bool) -> None:
    if sought.who or sought.kind or sought.find:
        raise click.UsageError(
            "--graph draws every entry, so it takes no --who, --kind or --find. "
            "--session and --last shorten it."
        )
    campaign = app.campaign(players)
    nodes = tree(campaign, sought.session, sought.last)
    if not as_json:
        return show_graph(app.screen, nodes, campaign.entry().n)
    entries = (
        to_builtins(node.told) | {"base": node.base, "in_force": node.in_force} for node in nodes
    )
    return stream_json(app.screen, entries=entries)
