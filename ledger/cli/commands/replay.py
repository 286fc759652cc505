"""`replay`."""

import sys
from typing import Any

import click
from msgspec import to_builtins

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.draw_table import show_table
from ledger.cli.options import NUMBER, command, reads
from ledger.cli.render.answers import INDENT, show_changes, show_told
from ledger.cli.render.recap import show_recaps
from ledger.cli.render.streaming import stream_json
from ledger.cli.screen import Screen
from ledger.core.text import numbered
from projections import replay
from projections.countdowns import clocks
from projections.recap import recaps


@command("replay", "replay\nreplay --session 2 --brief\nreplay --from 30 --as-played")
@click.option(
    "--session", type=NUMBER, help="This session, rather than the latest with play in it."
)
@click.option("--from", "first", type=NUMBER, help="Start at this entry.")
@click.option("--to", "last", type=NUMBER, help="Stop after this entry.")
@click.option("--step", is_flag=True, help="Show the party after each entry, and wait for a key.")
@click.option("--brief", is_flag=True, help="By scenes: fights, rests, turning points and notes.")
@click.option(
    "--as-played", is_flag=True, help="As the table lived it, with its undos and corrections."
)
@reads
def tell_story(
    app: Context,
    session: int | None,
    first: int | None,
    last: int | None,
    step: bool,
    brief: bool,
    as_played: bool,
    as_json: bool,
    players: bool,
) -> None:
    """Tell the story as it now stands, entry by entry, with the changing party."""
    if step and as_json:
        raise click.UsageError("--json gives the whole story at once, so it takes no --step.")
    campaign = app.campaign(players)
    story = replay.replay(
        campaign, session=session, first=first, last=last, brief=brief, as_played=as_played
    )
    by_scenes = brief and not (step or as_played)
    told = recaps(campaign.history(), story.stretch)
    if as_json:
        stream_json(
            app.screen,
            session=story.session and story.session.number,
            as_played=as_played,
            changed_by=story.changed_by,
            entries=map(_facts, story.beats),
            **({"recaps": told} if by_scenes else {}),
        )
    elif by_scenes:
        show_recaps(app.screen, story.campaign, told)
        _name_the_other_past(app.screen, story)
    else:
        show_story(app.screen, campaign, story, step=step)


def _facts(beat: replay.Beat) -> dict[str, Any]:
    revised = {"revised": beat.revised} if beat.revised else {}
    return {**to_builtins(beat.told), "changes": beat.changes, **revised}


def show_story(
    screen: Screen, campaign: Campaign, story: replay.Story, *, step: bool = False
) -> None:
    title = story.campaign
    if story.session:
        title += f", session {story.session.number}" + (
            f": {story.session.title}" if story.session.title else ""
        )
    screen.say(title + " (as played)" * story.as_played, "bold")
    beat, apart = None, True
    for beat in story.beats:
        # A turning point opens a paragraph.
        if apart or step or beat.told.milestone:
            screen.say()
        apart = False
        show_told(screen, beat.told)
        for told in beat.revised:
            screen.say(told.text, lead=(f"#{told.entry} now: ", "cyan"), indent=INDENT)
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
    _name_the_other_past(screen, story)


def _name_the_other_past(screen: Screen, story: replay.Story) -> None:
    if not story.changed_by:
        return
    turns = numbered(story.changed_by, 5)
    screen.say()
    screen.say(
        f"This is the story as it was played, which {turns} changed. "
        "Leave out --as-played for the story as it now stands."
        if story.as_played
        else f"This is the story as it now stands, after {turns} changed it. "
        "Add --as-played for what the table saw.",
        "dim",
    )
