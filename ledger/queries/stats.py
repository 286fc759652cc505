"""`stats`: luck, outcomes and faces, for the table and for each person."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from ledger.campaign import Campaign, Progress
from ledger.core.commands import DISPUTES
from ledger.core.text import counted
from ledger.core.usage import PLAYERS
from ledger.kit.query import Query
from ledger.kit.report import Block, Gap, Heading, Histogram, Line
from ledger.queries.fields import Roller, SessionNumber
from ledger.reports import fairness, luck
from projections.stats import Stats, stats

MOST_PEOPLE = 12


class Statistics(Query, tag="stats"):
    """Say who is luckiest, count outcomes and faces, and judge whether the dice look fair."""

    usage = DISPUTES("stats", "stats", "stats --who mira --session 3", by=PLAYERS)
    who: Roller = None
    session: SessionNumber = None

    def read(self, campaign: Campaign) -> Stats:
        return self.read_with_progress(campaign, None)

    def read_with_progress(self, campaign: Campaign, progress: Progress | None) -> Stats:
        return stats(campaign, self.who, self.session, progress)

    def report(self, data: Stats) -> Iterator[Block]:
        yield from luck.report(data)
        yield Gap()
        yield Line(_what_was_counted(data), "strong")
        for heading, counts in data.outcomes.items():
            yield Gap()
            yield Heading(heading)
            yield Histogram(counts)
        yield from fairness.histograms(data.dice)
        if not data.who:
            yield from _each_person(data)
        if data.sealed:
            yield Gap()
            yield Heading("The ledger's own dice, with those that were taken back")
            yield from fairness.sparklines(data.sealed)
        yield from _second_tries(data)
        for caution in fairness.cautions(data):
            yield Gap()
            yield Line(caution, "quiet")

    def as_json(self, data: Stats) -> dict[str, Any]:
        answer = " ".join(luck.who_is_luckiest(data))
        return {**to_builtins(data), "answer": answer, "cautions": list(fairness.cautions(data))}


def _what_was_counted(stats: Stats) -> str:
    text = f"{counted(stats.rolls, 'roll')} in force"
    if stats.who:
        text += f" by {stats.who}"
    if stats.session is not None:
        text += f" in session {stats.session}"
    faces = ", ".join(f"{count:,} {origin}" for origin, count in stats.origins.items())
    return f"{text}. Faces: {faces}." if faces else f"{text}."


def _each_person(stats: Stats) -> Iterator[Block]:
    """Yield details for each person who has more to show than their row in the luck ranking."""
    people = [
        (name, roller)
        for name, roller in stats.characters.items()
        if roller.outcomes or (fairness.judged(roller.dice) and roller.dice != stats.dice)
    ]
    # Someone with a die that looks uneven is never left out.
    shown = [
        (name, roller)
        for rank, (name, roller) in enumerate(people)
        if rank < MOST_PEOPLE or any(die.verdict == "looks uneven" for die in roller.dice.values())
    ]
    if shown:
        yield Gap()
    for name, roller in shown:
        yield Line(f"{name}: {counted(roller.rolls, 'roll')}", "strong")
        for counts in roller.outcomes.values():
            yield Line(", ".join(f"{row} {count}" for row, count in counts.items()), indent=1)
        yield from fairness.sparklines(fairness.judged(roller.dice))
    if len(people) > len(shown):
        yield Line(f"The same for {len(people) - len(shown):,} more: stats --who NAME", "quiet")


def _second_tries(stats: Stats) -> Iterator[Block]:
    if stats.second_try_count:
        count = stats.second_try_count
        yield Gap()
        yield Line(f"Second tries: {count:,} (undone or struck, then rolled again)", "notable")
    for again in stats.second_tries:
        text = f"by {again.who}, after #{again.repeats} was taken back"
        yield Line(text, entry=again.entry, indent=1)
