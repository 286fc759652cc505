"""`why`: the entries that made a value what it is."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.commands import DISPUTES
from ledger.core.refusals import BadUsage
from ledger.core.text import counted, whose
from ledger.core.usage import PLAYERS, Ask, Lookup
from ledger.kit.query import Query
from ledger.kit.report import Block, Heading, Line
from ledger.queries.fields import Positive
from ledger.reports.changes import amount, or_none
from ledger.reports.entries import entry_line
from projections.why import Cause, Why, explainable, why

# A change that is longer than this goes on a line of its own, and not before the entry's words.
WIDEST_CHANGE = 14
CHANGE_COLUMN = 12


def _name_and_value(
    words: list[str], given: dict[str, list[str]], lookup: Lookup
) -> Iterator[tuple[str, str]]:
    """Yield (field, value) for `why fear`, a shared value, or `why mira hp`, an owner's value."""
    if len(words) > 1:
        yield "name", words[0]
        words = words[1:]
    if words:
        yield "value", " ".join(words)


class ExplainValue(Query, tag="why", kw_only=True):
    """List the entries that made a value what it is.

    It gives the last 20 changes within the last 1,000 entries, unless it is asked for more.
    """

    usage = DISPUTES(
        "why [NAME] VALUE", "why mira hp", "why fear", by=PLAYERS, shorthand=_name_and_value
    )
    name: Annotated[
        str | None, Ask("Whose value it is, unless it is the table's own.", names="character")
    ] = None
    value: Annotated[str, Ask("Which value, such as HP or a countdown.")]
    last: Annotated[
        Positive | None,
        Ask(
            "The latest N changes, however long ago.",
            label="number of changes",
            title="How many of the latest changes",
        ),
    ] = None
    everything: Annotated[bool, Ask("Every change, from the first entry.", "--all")] = False

    def read(self, campaign: Campaign) -> Why:
        if self.last and self.everything:
            raise BadUsage("--last and --all ask for different things.", "Leave out one of them.")
        return why(campaign, self.name, self.value, self.last, everything=self.everything)

    def report(self, data: Why) -> Iterator[Block]:
        label = f"{whose(data.owner)} {data.reading.label}" if data.owner else data.reading.label
        yield Heading(f"{label}: {amount(data.reading, ' of ')}")
        if data.more:
            yield Line(f"{_what_is_left_out(data)} --all lists every change.", "quiet")
        for cause in data.causes:
            change = _change(cause)
            if len(change) <= WIDEST_CHANGE:
                yield replace(entry_line(cause.told, change), lead_width=CHANGE_COLUMN)
            else:
                yield entry_line(cause.told)
                yield Line(change, "good", indent=2)

    @classmethod
    def completions(cls, campaign: Campaign, field: str, typed: Sequence[str]) -> Iterable[str]:
        values = explainable(campaign)
        shared = values.pop("", [])
        if typed:
            return dict.fromkeys(label.lower() for labels in values.values() for label in labels)
        return [*values, *shared] if field == "name" else shared


def _change(cause: Cause) -> str:
    if cause.before is None:
        return f"starts at {or_none(cause.after)}"
    return " → ".join(map(or_none, (cause.before, *cause.through, cause.after)))


def _what_is_left_out(why: Why) -> str:
    if why.since == 1:
        return f"After {counted(why.earlier, 'earlier change')}."
    if why.earlier:
        return f"After {counted(why.earlier, 'earlier change')}, and there may be more."
    if why.causes:
        return f"There may be more before #{why.since}."
    return f"It has not changed since #{why.since}, but there may be more before that."
