"""`replay`."""

import sys

import click
from msgspec import to_builtins

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.answers import show_changes, show_told
from ledger.cli.render.status import show_table
from ledger.cli.screen import Screen
from projections import replay
from projections.countdowns import clocks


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
            show_table(screen, campaign.game.panel(beat.table), clocks(beat.table))
            if screen.is_terminal and sys.stdin.isatty():
                screen.say("Any key goes on, and q stops.", "dim")
                if click.getchar().lower() == "q":
                    return
    if beat is None:
        screen.say("Nothing happened there.")
    elif beat.table.characters and not step:
        screen.say()
        screen.say(f"The table after #{beat.told.entry}", "bold")
        show_table(screen, campaign.game.panel(beat.table), clocks(beat.table))
