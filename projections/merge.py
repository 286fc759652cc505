"""Describes a merge: the entries that only one of the two copies has, and what was carried over.

An entry is carried when the merge plays it again in this copy, where it gets a new number. "Here"
is this copy, and "there" is the other one.
"""

from msgspec.structs import replace

from ledger.campaign import Campaign, Divergence, History, Merged
from ledger.core.commands import Bookkeeping, Correct, Dispute, Reseal
from ledger.core.entry import Entry
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Owed
from projections.changes import Change, changes, newly_owed
from projections.narration import Told, tell

NEEDS_RESEAL = Owed(
    "The other copy has already rolled the dice that this campaign would roll next",
    (Suggest(Reseal),),
)


class MergeSides(Value, omit_defaults=False):
    """The entries that each of two copies has made since they parted."""

    other: str  # the name of the other copy
    parted: int  # the last entry that the two copies share
    here: tuple[Told, ...]
    there: tuple[Told, ...]  # numbered as they are in the other copy


class CarriedEntry(Value, omit_defaults=False):
    """An entry that the merge carried over from the other copy."""

    source: int  # its number in the other copy
    told: Told
    differs: bool  # its words here are not the same as in the other copy
    revised: tuple[int, ...]  # for a correction, the steps here that it changed
    published: bool  # it is a reveal that made a secret public
    adrift: bool  # it disputes an entry that was not carried, so here it disputes the merge itself


class MergeReport(Value, omit_defaults=False):
    """Everything that `merge` shows."""

    sides: MergeSides
    entry: int | None  # the merge's own entry, or None if the other copy had no new play
    carried: tuple[CarriedEntry, ...]
    dropped: tuple[int, ...]  # the entries that were left behind, by the other copy's numbers
    changes: tuple[Change, ...]
    owed: tuple[Owed, ...]
    library: dict[str, tuple[str, ...]]  # "added", "updated" or "left" (alone) -> listings' names


def sides(campaign: Campaign, other: Campaign, apart: Divergence) -> MergeSides:
    """Put into words the entries that only one copy has, each as it now stands in that copy."""
    here = campaign.history()
    there = other.history()
    return MergeSides(
        other=apart.source,
        parted=apart.parted,
        here=tuple(_tell_as_it_stands(here, number) for number in apart.here),
        there=tuple(_tell_as_it_stands(there, number) for number in apart.there),
    )


def report(campaign: Campaign, other: Campaign, merged: Merged) -> MergeReport:
    """Describe a merge. This reads the new entries, so call it before a dry run is rolled back."""
    history = campaign.history()
    both_sides = sides(campaign, other, merged.apart)
    texts_there = {told.entry: told.text for told in both_sides.there}
    owed = newly_owed(campaign.game, merged.before, merged.after)
    if merged.needs_reseal:
        owed.append(NEEDS_RESEAL)
    return MergeReport(
        sides=both_sides,
        entry=merged.entries[0].n if merged.entries else None,
        carried=tuple(
            _describe_carried(history, entry, texts_there)
            for entry in merged.entries
            if entry.carried
        ),
        dropped=merged.dropped,
        changes=tuple(changes(campaign.game, merged.before, merged.after)),
        owed=tuple(owed),
        library=merged.library._asdict(),
    )


def _describe_carried(history: History, entry: Entry, texts_there: dict[int, str]) -> CarriedEntry:
    assert entry.carried is not None
    command = entry.command
    source = entry.carried.entry
    told = _tell_as_made(history, entry.n)
    is_different = entry.forgiven or told.text != texts_there[source]
    return CarriedEntry(
        source=source,
        told=told,
        # The words of a correction or a dispute quote entry numbers, which differ between copies.
        differs=not isinstance(command, Bookkeeping) and is_different,
        revised=tuple(step.n for step in entry.revised),
        published=bool(entry.disclosed),
        adrift=isinstance(command, Dispute) and command.entry == entry.carried.merge,
    )


def _tell_as_it_stands(history: History, number: int) -> Told:
    entry = history.entry(number)
    return tell(history, entry, history.in_force(entry), quote=True)


def _tell_as_made(history: History, number: int) -> Told:
    """Tell an entry without later corrections. For a `correct`, add the step that it produced."""
    entry = history.entry(number)
    told = tell(history, entry, quote=True)
    if isinstance(entry.command, Correct) and entry.revised:
        new_step = tell(history, entry, entry.revised[0])
        return replace(told, lines=(*told.lines, "Now:", new_step.text))
    return told
