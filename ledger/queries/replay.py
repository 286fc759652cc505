"""`replay`: the story, entry by entry."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from msgspec import to_builtins

from ledger.campaign import Campaign, History
from ledger.core.commands import TAKE_BACK
from ledger.core.refusals import BadUsage
from ledger.core.text import numbered
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Block, Gap, Heading, Line, Pause
from ledger.reports import recap
from ledger.reports.changes import change_lines
from ledger.reports.entries import entry_paragraph
from ledger.reports.table import TableView
from projections.countdowns import clocks
from projections.recap import recaps
from projections.replay import ReplayEntry, Story, replay

NOTHING = Line("Nothing happened there.")


class Replayed(NamedTuple):
    history: History
    story: Story


class Replay(Query, tag="replay"):
    """Tell the story as it now stands, entry by entry, with the changing party."""

    usage = TAKE_BACK(
        "replay", "replay", "replay --session 2 --brief", "replay --from 30 --as-played", by=PLAYERS
    )
    session: Annotated[int | None, Ask("This session, not the latest with play in it.")] = None
    first: Annotated[int | None, Ask("Start at this entry.", "--from")] = None
    last: Annotated[int | None, Ask("Stop after this entry.", "--to")] = None
    step: Annotated[bool, Ask("Show the party after each entry, and wait for a key.")] = False
    brief: Annotated[bool, Ask("By scenes: fights, rests, turning points and notes.")] = False
    as_played: Annotated[bool, Ask("As the table lived it, with its undos and corrections.")] = (
        False
    )

    @property
    def by_scenes(self) -> bool:
        return self.brief and not (self.step or self.as_played)

    def read(self, campaign: Campaign) -> Replayed:
        story = replay(
            campaign,
            session=self.session,
            first=self.first,
            last=self.last,
            brief=self.brief,
            as_played=self.as_played,
        )
        return Replayed(campaign.history(), story)

    def report(self, data: Replayed) -> Iterator[Block]:
        history, story = data
        if self.by_scenes:
            yield Heading(story.campaign)
            scenes = recaps(history, story.entry_range)
            advice = "Leave out --brief for every entry."
            yield from list(recap.report(scenes, if_cut=advice)) or [NOTHING]
        else:
            yield Heading(_title(story))
            yield from self._every_entry(history, story)
        if story.changed_by:
            yield Gap()
            yield Line(_which_story(story), "quiet")

    def _every_entry(self, history: History, story: Story) -> Iterator[Block]:
        entry = None
        for count, entry in enumerate(story.entries):
            # A turning point opens a paragraph.
            if count == 0 or self.step or entry.told.milestone:
                yield Gap()
            yield from entry_paragraph(entry.told)
            for told in entry.revised:
                yield Line(told.text, entry=told.entry, lead="now:", indent=2)
            yield from change_lines(entry.changes)
            if self.step:
                yield Gap()
                yield TableView(history.game.panel(entry.table), clocks(entry.table))
                yield Pause()
        if entry is None:
            yield NOTHING
        elif entry.table.characters and not self.step:
            yield Gap()
            yield Heading(f"The table after #{entry.told.entry}")
            yield TableView(history.game.panel(entry.table), clocks(entry.table))

    def as_json(self, data: Replayed) -> dict[str, Any]:
        if self.step:
            raise BadUsage(
                "--json gives the whole story at once, so it takes no --step.",
                "Leave out one of them.",
            )
        history, story = data
        facts: dict[str, Any] = {
            "session": story.session.number if story.session else None,
            "as_played": self.as_played,
            "changed_by": story.changed_by,
            "entries": map(_entry_as_json, story.entries),
        }
        if self.by_scenes:
            facts["recaps"] = recaps(history, story.entry_range)
        return facts


def _entry_as_json(entry: ReplayEntry) -> dict[str, Any]:
    revised = {"revised": entry.revised} if entry.revised else {}
    return {**to_builtins(entry.told), "changes": entry.changes, **revised}


def _title(story: Story) -> str:
    title = story.campaign
    if story.session:
        title += f", session {story.session.number}"
        if story.session.title:
            title += f": {story.session.title}"
    return f"{title} (as played)" if story.as_played else title


def _which_story(story: Story) -> str:
    entries = numbered(story.changed_by, 5)
    if story.as_played:
        return (
            f"This is the story as it was played, which {entries} changed. "
            "Leave out --as-played for the story as it now stands."
        )
    return (
        f"This is the story as it now stands, after {entries} changed it. "
        "Add --as-played for what the table saw."
    )
