"""Sums up a session when it ends: its rolls, its turning points, and the numbers that changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ledger.campaign import Campaign
from ledger.core.commands import Bookkeeping
from ledger.core.vocabulary import RollEvent, Value
from projections.changes import Change, changes, counts_only
from projections.recap import recaps
from projections.recap_moments import Moment
from projections.recap_scenes import RecapScene
from projections.replay import entry_range_of


class Summary(Value, omit_defaults=False):
    """What `session end` shows after its answer."""

    session: int
    title: str
    steps: int  # not counting undos, corrections and other bookkeeping
    rolls: int
    tallies: dict[str, dict[str, int]]  # heading -> outcome -> number of rolls
    milestones: tuple[tuple[int, str], ...]  # the entry and the words of each turning point
    changes: tuple[Change, ...]  # from the start of the session to its end
    scenes: tuple[RecapScene, ...] = ()


def summary(campaign: Campaign, number: int) -> Summary:
    """Return the summary of the session with this number."""
    history = campaign.history()
    session = history.session(number)
    steps = 0
    rolls = 0
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    first_table = None
    last_table = None
    for _, step, _, after in history.replayed_steps_of(session):
        # The first step starts the session, and what it changes is not part of the play.
        if first_table is None:
            first_table = after
        last_table = after
        if not isinstance(step.command, Bookkeeping):
            steps += 1
        for event in step.full_events:
            if isinstance(event, RollEvent):
                rolls += 1
                for heading, row in event.tallies().items():
                    tallies[heading][row] += 1

    changed_numbers = []
    if first_table and last_table:
        changed_numbers = counts_only(changes(campaign.game, first_table, last_table))
    scenes = tuple(
        scene
        for recap in recaps(history, entry_range_of(history, session))
        for scene in recap.scenes
    )
    return Summary(
        session=number,
        title=session.title,
        steps=steps,
        rolls=rolls,
        tallies={heading: dict(rows.most_common()) for heading, rows in tallies.items()},
        milestones=tuple(_turning_points(scenes)),
        changes=tuple(changed_numbers),
        scenes=scenes,
    )


def _turning_points(scenes: Iterable[RecapScene]) -> Iterator[tuple[int, str]]:
    """Yield the entry and the words of each turning point, including those in fights and rests."""
    for scene in scenes:
        moments = (scene,) if isinstance(scene, Moment) else scene.moments
        for moment in moments:
            if moment.kind == "turn":
                yield moment.entry, moment.text
