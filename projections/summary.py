"""A session in a few lines."""

from collections import Counter

from ledger.campaign import Campaign
from ledger.core.commands import Bookkeeping
from ledger.core.text import sentence
from ledger.core.vocabulary import RollEvent, Value, tag_of
from ledger.mechanics.notes import Noted
from ledger.mechanics.sessions import SessionEnded, SessionStarted
from projections.changes import Change, changes, counts_only
from projections.recap import recaps
from projections.recap_scenes import Passage
from projections.replay import stretch_of

UNTOLD = (Noted, SessionStarted, SessionEnded)


class Summary(Value, omit_defaults=False):
    session: int
    title: str
    steps: int
    rolls: int
    tallies: dict[str, dict[str, int]]
    milestones: tuple[tuple[int, str], ...]
    changes: tuple[Change, ...]
    scenes: tuple[Passage, ...] = ()


def summary(campaign: Campaign, number: int) -> Summary:
    history, game = campaign.history(), campaign.game
    session = history.session(number)
    steps = rolls = 0
    tallies: dict[str, Counter[str]] = {}
    milestones: list[tuple[int, str]] = []
    start = end = None
    for _, step, _, end in history.scenes_of(session):
        start = start or end
        steps += not isinstance(step.command, Bookkeeping)
        for event in step.full_events:
            if isinstance(event, RollEvent):
                rolls += 1
                for heading, row in event.tallies().items():
                    tallies.setdefault(heading, Counter())[row] += 1
        # A rest's beginning is not news once its end is told.
        news = (e for e in step.full_events if e.milestone and not isinstance(e, UNTOLD))
        if told := [
            event.tell().partition(". ")[0].rstrip(".")
            for event in news
            if event.landmark or not tag_of(event).endswith("-begun")
        ]:
            milestones.append((step.n, sentence(". ".join(told))))
    moved = counts_only(changes(game, start, end)) if start and end else []
    counts = {heading: dict(rows.most_common()) for heading, rows in tallies.items()}
    told_in_scenes = recaps(history, stretch_of(history, session))
    scenes = tuple(scene for recap in told_in_scenes for scene in recap.scenes)
    return Summary(
        number, session.title, steps, rolls, counts, tuple(milestones), tuple(moved), scenes
    )
