"""Two copies that went apart, and what merging them does."""

from msgspec.structs import replace

from ledger.campaign import Apart, Campaign, History, Merged
from ledger.core.commands import Bookkeeping, Dispute, Reseal
from ledger.core.hints import Suggest
from ledger.core.vocabulary import Value
from ledger.mechanics.panel import Owed
from projections.changes import Change, changes
from projections.narration import Told, tell

FORETOLD = Owed("The other copy has already rolled this one's next dice", (Suggest(Reseal),))


class MergeSides(Value, omit_defaults=False):
    other: str
    parted: int
    here: tuple[Told, ...]
    there: tuple[Told, ...]  # under the other copy's numbers


class CarriedEntry(Value, omit_defaults=False):
    source: int  # its number in the other copy
    told: Told
    differs: bool  # it does not read here as it did there
    revised: tuple[int, ...]  # the steps here that it made come out differently
    published: bool
    adrift: bool  # a dispute whose entry was not carried, so that it is about the merge itself


class Report(Value, omit_defaults=False):
    sides: MergeSides
    entry: int | None
    carried: tuple[CarriedEntry, ...]
    dropped: tuple[int, ...]
    changes: tuple[Change, ...]
    owed: tuple[Owed, ...]
    library: dict[str, tuple[str, ...]]  # the names that were added, updated and left


def sides(campaign: Campaign, other: Campaign, apart: Apart) -> MergeSides:
    here, there = campaign.history(), other.history()
    return MergeSides(
        apart.source,
        apart.parted,
        tuple(_told(here, number, as_made=False) for number in apart.here),
        tuple(_told(there, number, as_made=False) for number in apart.there),
    )


def report(campaign: Campaign, other: Campaign, merged: Merged) -> Report:
    """It has to be made while the merge's entries are there, so within a dry run."""
    history, game = campaign.history(), campaign.game
    both = sides(campaign, other, merged.apart)
    texts = {told.entry: told.text for told in both.there}
    carried = []
    for entry in merged.entries:
        if entry.carried:
            told, source = _told(history, entry.n, as_made=True), entry.carried.entry
            differs = not isinstance(entry.command, Bookkeeping) and told.text != texts[source]
            revised = tuple(step.n for step in entry.revised)
            aim = entry.command.entry if isinstance(entry.command, Dispute) else 0
            adrift = aim == entry.carried.merge
            carried.append(
                CarriedEntry(source, told, differs, revised, bool(entry.disclosed), adrift)
            )
    owed_before = game.panel(merged.before).owed
    owed = [each for each in game.panel(merged.after).owed if each not in owed_before]
    return Report(
        both,
        merged.entries[0].n if merged.entries else None,
        tuple(carried),
        merged.dropped,
        tuple(changes(game, merged.before, merged.after)),
        (*owed, *[FORETOLD] * merged.foretold),
        merged.library._asdict(),
    )


def _told(history: History, number: int, *, as_made: bool) -> Told:
    entry = history.entry(number)
    told = tell(history, entry, None if as_made else history.in_force(entry), quote=True)
    if not (as_made and entry.revised and told.kind == "correct"):
        return told
    return replace(told, lines=(*told.lines, "Now:", tell(history, entry, entry.revised[0]).text))
