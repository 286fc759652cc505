"""`replay`, `diff` and `why`."""

import sys

import click
from msgspec import to_builtins

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.options import NUMBER, POSITIVE, command, completing, reads
from ledger.cli.render.answers import INDENT, flagged, show_changes, show_told
from ledger.cli.render.status import show_table
from ledger.cli.screen import Screen
from ledger.core.text import counted
from projections import changes, party, replay
from projections.why import why


@command("replay", "replay\nreplay --session 2 --brief")
@click.option(
    "--session", type=NUMBER, help="This session, rather than the latest with play in it."
)
@click.option("--from", "first", type=NUMBER, help="Start at this entry.")
@click.option("--to", "last", type=NUMBER, help="Stop after this entry.")
@click.option("--step", is_flag=True, help="Show the party after each entry, and wait for a key.")
@click.option(
    "--brief", is_flag=True, help="Only notes, rests, deaths, levels and fired countdowns."
)
@reads
def tell_story(
    app: Context,
    session: int | None,
    first: int | None,
    last: int | None,
    step: bool,
    brief: bool,
    as_json: bool,
    players: bool,
) -> None:
    """Tell the story entry by entry, with the changing party."""
    if step and as_json:
        raise click.UsageError("--json gives the whole story at once, so it takes no --step.")
    campaign = app.campaign(players)
    story = replay.replay(campaign, session=session, first=first, last=last, brief=brief)
    if as_json:
        entries = [to_builtins(beat.told) | {"changes": beat.changes} for beat in story.beats]
        app.screen.json({"session": story.session and story.session.number, "entries": entries})
    else:
        show_story(app.screen, campaign, story, step=step)


def show_story(
    screen: Screen, campaign: Campaign, story: replay.Story, *, step: bool = False
) -> None:
    title = story.campaign
    if story.session:
        title += f", session {story.session.number}" + (
            f": {story.session.title}" if story.session.title else ""
        )
    screen.say(title, "bold")
    beat, apart = None, True
    for beat in story.beats:
        # A turning point opens a paragraph.
        if apart or step or beat.told.milestone:
            screen.say()
        apart = False
        show_told(screen, beat.told)
        show_changes(screen, beat.changes)
        if step:
            screen.say()
            show_table(screen, campaign.game.panel(beat.table), party.clocks(beat.table))
            if screen.is_terminal and sys.stdin.isatty():
                screen.say("Any key goes on, and q stops.", "dim")
                if click.getchar().lower() == "q":
                    return
    if beat is None:
        screen.say("Nothing happened there.")
    elif beat.table.characters and not step:
        screen.say()
        screen.say(f"The table after #{beat.told.entry}", "bold")
        show_table(screen, campaign.game.panel(beat.table), party.clocks(beat.table))


@command("diff", "diff 12 41")
@click.argument("first", metavar="A", type=NUMBER)
@click.argument("second", metavar="B", type=NUMBER)
@reads
def diff(app: Context, first: int, second: int, as_json: bool, players: bool) -> None:
    """Show what differs between the states after two entries."""
    campaign = app.campaign(players)
    found = changes.changes(campaign.game, campaign.state(first), campaign.state(second))
    if as_json:
        app.screen.json({"from": first, "to": second, "changes": found})
    else:
        app.screen.say(
            f"From #{first} to #{second}" + (":" if found else ", nothing on the table differs.")
        )
        show_changes(app.screen, found)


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
@click.option("--last", type=POSITIVE, help="Only the latest N changes.")
@reads
def explain_value(
    app: Context, words: tuple[str, ...], last: int | None, as_json: bool, players: bool
) -> None:
    """List the entries that made a value what it is."""
    who, field = (words[0], " ".join(words[1:])) if words[1:] else (None, words[0])
    found, screen = why(app.campaign(players), who, field, last), app.screen
    if as_json:
        return screen.json(found)
    reading = found.reading
    value = changes.said(reading.value)
    value += (f" of {reading.limit}" if reading.limit is not None else "") + (
        " marked" if reading.marked else ""
    )
    screen.say((f"{found.owner}'s " if found.owner else "") + f"{reading.label}: {value}", "bold")
    if found.earlier:
        screen.say(f"After {counted(found.earlier, 'earlier change')}:", "dim")
    for cause in found.causes:
        before, after = changes.said(cause.before), changes.said(cause.after)
        moved = f"starts at {after}" if cause.before is None else f"{before} → {after}"
        text = cause.told.text + flagged(cause.told)
        if len(moved) > 14:
            screen.say(text, lead=(f"#{cause.told.entry} ", "cyan"))
            screen.say(moved, "green", indent=INDENT)
        else:
            screen.say(text, lead=(f"#{cause.told.entry:<4} {moved:12} ", "cyan"))
    return None
