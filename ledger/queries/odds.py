"""`odds`: the exact chances of a command that rolls."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import Annotated, Any

from msgspec import to_builtins

from ledger.campaign import Campaign
from ledger.core.commands import DISPUTES
from ledger.core.hints import Advice, Suggest
from ledger.core.refusals import BadUsage, Fault, Refusal, Withheld
from ledger.core.text import shortened
from ledger.core.usage import COMMAND, PLAYERS, Ask, Lookup
from ledger.core.vocabulary import Command, Text
from ledger.dice.parser import is_roll
from ledger.kit.lines import in_double_quotes
from ledger.kit.query import Query
from ledger.kit.report import Bar, Block, Columns, Gap, Heading, Line
from ledger.kit.split import split
from ledger.reports.chances import fraction, percent, short_fraction
from ledger.reports.changes import in_words
from projections.odds import Odds, odds

MOST_ROWS = 21
MOST_CHANGES = 12
# In a long list of totals, the lowest and the highest totals are each merged into one row, up to
# this much probability.
TAIL = Fraction(1, 1000)


def _parse_command_words(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Yield (field, value) for the words after `odds`, which may or may not be in quotes.

    `--json` and `--players` apply to `odds` itself, even inside the quotes.
    """
    command = []
    for word in split(words[0]) if len(words) == 1 else words:
        option = word.lower()
        if option not in ("--json", "--players"):
            command.append(in_double_quotes(word))
        elif option[2:] not in given:
            yield option[2:], ""
    if words:
        yield "line", " ".join(command)


class Chances(Query, tag="odds"):
    """Give the exact chances of a command that rolls. It writes nothing."""

    usage = DISPUTES(
        "odds COMMAND...",
        'odds "dice 4d6kh3"',
        'odds "roll mira agility --vs 14"',
        by=PLAYERS,
        shorthand=_parse_command_words,
    )
    heavy = True
    line: Annotated[
        Text,
        Ask(
            "The command, as in: roll mira agility --vs 14",
            shape=COMMAND,
            label="command",
            title="Command",
        ),
    ]

    def read(self, campaign: Campaign) -> Odds:
        words = split(self.line)
        if words and (is_roll(" ".join(words)) or words[0].isdecimal()):
            words.insert(0, "dice")
        if not words or not campaign.game.catalogue.family(words[0]):
            raise BadUsage(
                f"{shortened(' '.join(words))!r} is not a command that rolls.",
                'For example: odds "dice 2d6+3"',
            )
        typed = campaign.parse(words)
        if typed.dice is not None:
            raise Refusal(
                "the faces are given, so nothing is left to chance.", "Leave out the faces."
            )
        try:
            return odds(campaign, typed.command)
        except Withheld as secret:
            raise Refusal(secret.cause, "Only the GM can see these odds.") from None
        except (BadUsage, Fault):
            raise
        except Refusal as refusal:
            advice = (_as_a_question(piece, typed.command) for piece in refusal.advice)
            raise Refusal(refusal.cause, *advice) from None

    def report(self, data: Odds) -> Iterator[Block]:
        yield Heading(f"Odds of {data.line}")
        if data.outcomes:
            yield _chances([(data.names[key], chance) for key, chance in data.outcomes.items()])
        if data.mean is not None and (len(data.totals) > 1 or not data.outcomes):
            low, high, mean = min(data.totals), max(data.totals), round(float(data.mean), 2)
            what = "The dice" if data.bare else "Totals"
            yield Gap()
            yield Line(f"{what} run from {low} to {high}, and average {mean:.10g}.")
            if not data.outcomes:
                yield _totals(data.totals)
        changes = [(in_words([change])[0], chance) for change, chance in data.changes.items()]
        if changes:
            yield Gap()
            yield Line("What it may change:")
            yield _chances(changes[:MOST_CHANGES])
        if more := changes[MOST_CHANGES:]:
            yield Line(f"and {len(more):,} more, which --json lists", "quiet", indent=1)

    def as_json(self, data: Odds) -> dict[str, Any]:
        return {
            "command": data.line,
            "outcomes": {outcome: fraction(chance) for outcome, chance in data.outcomes.items()},
            "totals": {str(total): fraction(chance) for total, chance in data.totals.items()},
            "totals_of": "dice" if data.bare else "result",
            "mean": None if data.mean is None else fraction(data.mean),
            "changes": [
                {**to_builtins(change), "text": in_words([change])[0], "chance": fraction(chance)}
                for change, chance in data.changes.items()
            ],
        }


def _as_a_question(advice: Advice, asked: Command) -> Advice:
    """Reword advice to give the command differently, since following it would make a real roll."""
    if isinstance(advice, Suggest) and isinstance(asked, advice.command):
        return f"Ask again like this: odds {' '.join(advice.words())}"
    return advice


def _chances(labelled: list[tuple[str, Fraction]]) -> Columns:
    rows = tuple((label, percent(chance), short_fraction(chance)) for label, chance in labelled)
    return Columns(rows, right=(1,), indent=1)


def _totals(totals: dict[int, Fraction]) -> Columns:
    # There may be 100,000 totals, and whole numbers add much faster than fractions.
    all_ways = lcm(*{chance.denominator for chance in totals.values()})
    ways = {total: p.numerator * (all_ways // p.denominator) for total, p in totals.items()}
    chances = {}
    for band in _bands(ways):
        label = f"{band[0]} to {band[-1]}" if len(band) > 1 else str(band[0])
        chances[label] = Fraction(sum(ways[total] for total in band), all_ways)
    highest, at_least = max(chances.values()), Fraction(1)
    rows = []
    for label, chance in chances.items():
        rows.append((label, percent(chance), percent(at_least), Bar(float(chance / highest))))
        at_least -= chance
    return Columns(tuple(rows), ("Total", "Chance", "At least", ""), right=(0, 1, 2), indent=1)


def _bands(ways: dict[int, int]) -> list[list[int]]:
    """Group the totals into about `MOST_ROWS` runs of equal length, and the two unlikely tails."""
    totals = list(ways)
    if len(totals) <= MOST_ROWS:
        return [[total] for total in totals]
    running = list(accumulate(ways.values()))
    start = bisect_left(running, TAIL * running[-1])
    stop = 1 + bisect_right(running, (1 - TAIL) * running[-1])
    size = -((start - stop) // (MOST_ROWS - 1))
    cuts = sorted({0, *range(start, stop + size, size), len(totals)})
    return [band for low, high in pairwise(cuts) if (band := totals[low:high])]
