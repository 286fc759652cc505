"""`stats`."""

import click
from msgspec import to_builtins

from ledger.cli.context import Context
from ledger.cli.options import NUMBER, characters, command, reads
from ledger.cli.render.stats import show_stats
from ledger.reports.luck import cautions, luck_answer
from projections.stats import stats


@command("stats", "stats\nstats --who mira --session 3")
@click.option("--who", metavar="NAME", shell_complete=characters, help="Only this person's rolls.")
@click.option("--session", type=NUMBER, help="Only this session.")
@reads
def count_rolls(
    app: Context, who: str | None, session: int | None, as_json: bool, players: bool
) -> None:
    """Say who is luckiest, count outcomes and faces, and judge whether the dice look fair."""
    with app.progress("Counting") as progress:
        found = stats(app.campaign(players), who, session, progress)
    if as_json:
        words = {"answer": " ".join(luck_answer(found)), "cautions": list(cautions(found))}
        app.screen.json(to_builtins(found) | words)
    else:
        show_stats(app.screen, found)
