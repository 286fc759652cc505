"""A session in a few lines."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ledger.campaign import Campaign
from ledger.core.commands import Bookkeeping
from ledger.core.vocabulary import RollEvent, Value
from projections.changes import Change, changes, counts_only
from projections.recap import recaps
from projections.recap_scenes import Moment, RecapScene
from projections.replay import stretch_of


class Summary(Value, omit_defaults=False):
    session: int
    title: str
    steps: int
    rolls: int
    tallies: dict[str, dict[str, int]]
    milestones: tuple[tuple[int, str], ...]
    changes: tuple[Change, ...]
    scenes: tuple[RecapScene, ...] = ()


def summary(campaign: Campaign, number: int) -> Summary:
    history, game = campaign.history(), campaign.game
    session = history.session(number)
    steps = rolls = 0
    tallies: dict[str, Counter[str]] = {}
    start = end = None
    for _, step, _, end in history.scenes_of(session):
        start = start or end
        steps += not isinstance(step.command, Bookkeeping)
        for event in step.full_events:
            if isinstance(event, RollEvent):
                rolls += 1
                for heading, row in event.tallies().items():
                    tallies.setdefault(heading, Counter())[row] += 1
    moved = counts_only(changes(game, start, end)) if start and end else []
    counts = {heading: dict(rows.most_common()) for heading, rows in tallies.items()}
    told_in_scenes = recaps(history, stretch_of(history, session))
    scenes = tuple(scene for recap in told_in_scenes for scene in recap.scenes)
    return Summary(
        number,
        session.title,
        steps,
        rolls,
        counts,
        tuple(_milestones(scenes)),
        tuple(moved),
        scenes,
    )


def _milestones(scenes: Iterable[RecapScene]) -> Iterator[tuple[int, str]]:
    """Yield the number and the words of each turning point, within fights and rests too."""
    for scene in scenes:
        for moment in (scene,) if isinstance(scene, Moment) else scene.moments:
            if moment.kind == "turn":
                yield moment.entry, moment.text
