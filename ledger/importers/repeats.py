"""Tells which of a file's rolls have been imported before.

Equal rolls are common, so a roll alone proves nothing unless it has an id, or a name and a time.
The others count as repeats only if the whole file is a version of an earlier one.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.envelope import digest, encode
from ledger.importers import values
from ledger.importers.found import Roll
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.names import fold

# The source of rolls that identify themselves.
ANYWHERE = ""
# So many equal bare faces in a row are no coincidence: at a file's start, or anywhere in it.
START_RUN, ANY_RUN = 4, 12


class Earlier(NamedTuple):
    print: str
    session: int
    file: str


class Sorted(NamedTuple):
    """For each roll: its mark, and the session that it is in already, if it is a repeat."""

    marks: list[str]
    sessions: list[int | None]
    gone: int  # rolls from an earlier file of this name that this one lacks


def not_its_own(campaign: Campaign, rolls: Sequence[Roll]) -> list[Roll]:
    """Leave out the rows that this very campaign exported."""
    newest = campaign.entry().n

    def is_own(roll: Roll) -> bool:
        number = values.whole(roll.receipt.partition(":")[0]) or 0
        return 1 <= number <= newest and campaign.entry(number).receipt == roll.receipt

    return [roll for roll in rolls if not (roll.receipt and is_own(roll))]


def sort_out(campaign: Campaign, file: str, rolls: Sequence[Roll]) -> Sorted:
    sources = _sources(campaign)
    prints = [_print(roll) for roll in rolls]
    own = [bool(roll.identity or (roll.when and roll.who and roll.episode.key)) for roll in rolls]
    plain = [each for each, alone in zip(prints, own, strict=True) if not alone]
    bare = not any(roll.who or roll.episode.key for roll in rolls)
    fits = (
        (source, start)
        for source, old in sorted(sources.items(), key=lambda item: -len(item[1]))
        if source != ANYWHERE and (start := _version_of(old, plain, file, bare)) is not None
    )
    source, start = next(fits, (os.urandom(4).hex(), 0))
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for name in (ANYWHERE, source):
        for old in sources.get(name, ()):
            waiting[f"{name}:{old.print}"].append(old.session)
    marks = [
        f"{ANYWHERE if alone else source}:{each}" for each, alone in zip(prints, own, strict=True)
    ]
    sessions: list[int | None] = [None] * len(rolls)
    # Start where the old rolls are, so that rows added above them are the ones found new.
    for at in (*range(start, len(rolls)), *range(start)):
        if waiting[marks[at]]:
            sessions[at] = waiting[marks[at]].pop()
    namesakes = Counter(old.print for each in sources.values() for old in each if old.file == file)
    return Sorted(marks, sessions, (namesakes - Counter(prints)).total())


def _print(roll: Roll) -> str:
    facts = (roll.episode.key, fold(roll.who), fold(roll.label), roll.faces, roll.total, roll.when)
    return digest(encode(roll.identity or facts))[:16]


def _sources(campaign: Campaign) -> dict[str, list[Earlier]]:
    """A roll that was struck or corrected still counts, so that it does not come back."""
    sources = defaultdict(list)
    for entry in campaign.history().entries_on_path():
        if isinstance(command := entry.full_command, ImportRoll):
            source, _, each = command.mark.partition(":")
            sources[source].append(Earlier(each, command.session, command.file))
    return sources


def _version_of(
    earlier: Sequence[Earlier], new: Sequence[str], file: str, bare: bool
) -> int | None:
    """Where an earlier file's rolls start in this one, if this is a version of it."""
    old, same_name = [each.print for each in earlier], earlier[-1].file == file
    shorter = min(len(old), len(new))
    common = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    if common >= ANY_RUN or len(old) == len(new) == common:
        return 0
    if shorter and common == shorter and (same_name or not bare or common >= START_RUN):
        return 0
    within = " ".join(new).find(" ".join(old))
    if within >= 0 and (len(old) >= ANY_RUN or (same_name and not bare) or _varied(old, bare)):
        return within // (len(old[0]) + 1)
    # Sorted, edited or cut: most of the rolls are the same, and too varied for that to be chance.
    overlap = (Counter(old) & Counter(new)).total()
    if (
        _varied(old, bare)
        and 4 * overlap >= 3 * shorter > 0
        and (overlap >= START_RUN or same_name)
    ):
        return 0
    return 0 if same_name and overlap == len(old) == len(new) else None


def _varied(prints: Sequence[str], bare: bool) -> bool:
    return not bare and len(prints) > 1 and 4 * len(set(prints)) >= 3 * len(prints)
