"""The story of a night, beat by beat."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.campaign import Campaign, History, Scene, Session
from ledger.core.commands import Travel
from ledger.core.refusals import Refusal
from ledger.core.text import numbered
from ledger.mechanics.table import Table
from projections.changes import Change, Readings, compare, counts_only, readings
from projections.standing import standing_told
from projections.telling import Told


class Beat(NamedTuple):
    told: Told
    changes: list[Change]
    table: Table  # the state after it
    landmark: str = ""


class Story(NamedTuple):
    campaign: str
    session: Session | None
    beats: Iterator[Beat]


def replay(
    campaign: Campaign,
    *,
    session: int | None = None,
    first: int | None = None,
    last: int | None = None,
    brief: bool = False,
) -> Story:
    """By default, the latest session with any play in it; with no such session, everything."""
    history = campaign.history()
    for number in (first, last):
        campaign.entry(number)
    if first and last and first > last:
        raise Refusal(f"#{first} comes after #{last}.", "Give the earlier one first.")
    if session is not None:
        chosen: Session | None = history.session(session)
    else:
        chosen = None if first or last else history.latest_played()
    if chosen:
        scenes = history.scenes_of(
            chosen._replace(
                first=max(chosen.first, first or 1), last=min(chosen.last, last or chosen.last)
            )
        )
    else:
        scenes = history.scenes(first or 1, last)
    return Story(campaign.state().campaign, chosen, beats(history, scenes, brief=brief))


def beats(history: History, scenes: Iterator[Scene], *, brief: bool = False) -> Iterator[Beat]:
    game, seen = history.game, None
    known: Readings = {}
    for entry, step, before, after in scenes:
        if isinstance(step.command, Travel) and not step.events:
            continue
        told = standing_told(history, entry, step)
        if brief and not told.milestone:
            continue
        if step.is_roll:
            later = history.later(entry.n)
            if again := [each.n for each in later if each.repeats == entry.n]:
                flag = f"brought back: it was taken back, and rolled again as {numbered(again)}"
                told = replace(told, flags=(*told.flags, flag))
        moved = []
        if before is not after:
            old = known if seen is before else readings(game, before)
            seen, known = after, readings(game, after)
            moved = counts_only(compare(old, known))
        yield Beat(
            told, moved, after, next(filter(None, (each.landmark for each in step.events)), "")
        )
