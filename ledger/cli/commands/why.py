"""`why`."""

import click

from ledger.cli.context import Context
from ledger.cli.options import POSITIVE, command, completing, reads
from ledger.cli.render.answers import INDENT
from ledger.core.text import counted, whose
from ledger.reports.changes import amount, flagged, said
from projections import changes
from projections.why import Why, why


def _values(app: Context, ctx: click.Context) -> list[str]:
    campaign = app.campaign()
    found = changes.readings(campaign.game, campaign.state())
    if ctx.params.get("words"):
        return list(dict.fromkeys(key[2].lower() for key in found if key[0] and key[2]))
    return list(
        dict.fromkeys(owner or key[2] for key, (owner, _) in found.items() if key[2][-1:] != ":")
    )


@command("why", "why mira hp\nwhy fear")
@click.argument(
    "words", metavar="[NAME] FIELD", nargs=-1, required=True, shell_complete=completing(_values)
)
@click.option("--last", type=POSITIVE, help="The latest N changes, however long ago.")
@click.option("--all", "everything", is_flag=True, help="Every change, from the first entry.")
@reads
def explain_value(
    app: Context,
    words: tuple[str, ...],
    last: int | None,
    everything: bool,
    as_json: bool,
    players: bool,
) -> None:
    """List the entries that made a value what it is.

    It gives the last 20 changes within the last 1,000 entries, unless it is asked for more.
    """
    who, field = (words[0], " ".join(words[1:])) if words[1:] else (None, words[0])
    if last and everything:
        raise click.UsageError("--last and --all ask for different things.")
    found = why(app.campaign(players), who, field, last, everything=everything)
    screen = app.screen
    if as_json:
        return screen.json(found)
    reading = found.reading
    value = amount(reading, " of ")
    screen.say(
        (f"{whose(found.owner)} " if found.owner else "") + f"{reading.label}: {value}", "bold"
    )
    if found.more:
        screen.say(f"{_left_out(found)} --all lists every change.", "dim")
    for cause in found.causes:
        before, after = said(cause.before), said(cause.after)
        path = " → ".join((before, *map(str, cause.through), after))
        moved = f"starts at {after}" if cause.before is None else path
        told = cause.told
        text = told.text + (f" Note: {told.note}" if told.note else "") + flagged(told)
        if len(moved) > 14:
            screen.say(text, lead=(f"#{cause.told.entry} ", "cyan"))
            screen.say(moved, "green", indent=INDENT)
        else:
            screen.say(text, lead=(f"#{cause.told.entry:<4} {moved:12} ", "cyan"))
    return None


def _left_out(found: Why) -> str:
    if found.since == 1:
        return f"After {counted(found.earlier, 'earlier change')}."
    if found.earlier:
        return f"After {counted(found.earlier, 'earlier change')}, and there may be more."
    if found.causes:
        return f"There may be more before #{found.since}."
    return f"It has not changed since #{found.since}, but there may be more before that."
