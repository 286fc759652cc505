"""The entries, a line each."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.commands import Correction, OnRecord, Redo, Ruling, Undo
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.engine.history import History, involved
from ledger.mechanics.names import fold
from projections.telling import Told, tell


class Sought(NamedTuple):
    session: int | None = None
    who: str | None = None
    kind: str | None = None
    find: str | None = None
    last: int | None = None
    everything: bool = False


def log(campaign: Campaign, sought: Sought) -> Iterator[Told]:
    history = History(campaign)
    session = None if sought.session is None else history.session(sought.session)
    names = set(history.names_of(sought.who)) if sought.who else None
    kinds = _kinds(campaign, sought.kind) if sought.kind else None

    def lines(entries: Iterator[Entry]) -> Iterator[Told]:
        for entry in entries:
            step = in_force(history, entry)
            if not sought.everything and (step is None or isinstance(entry.command, Undo | Redo)):
                continue
            if names and names.isdisjoint(involved(history.shown(step or entry))):
                continue
            told = standing_told(history, entry, step)
            if kinds and told.kind not in kinds:
                continue
            if not sought.find or fold(sought.find) in fold(f"{told.text} {told.note}"):
                yield told

    if sought.last is None:
        return lines(history.entries_of(session))
    entries = _back(
        history,
        session.last if session else history.newest.n,
        session.first if session else 1,
        sought.everything,
    )
    newest = lines(filter(session.holds, entries) if session else entries)
    return reversed(list(islice(newest, sought.last)))


def in_force(history: History, entry: Entry) -> Step | None:
    """The step as it stands. The record stands even where an undo has passed over it."""
    step = history.path.version(entry)
    return entry if step is None and isinstance(entry.command, OnRecord) else step


def standing_told(history: History, entry: Entry, step: Step | None) -> Told:
    """The entry as it stands, flagged with what has become of it."""
    journal, flags = history.reader.journal, []
    if history.path.latest(entry.n) != entry.n:
        if step is None and not isinstance(entry.command, Undo | Redo):
            travel = history.undoings.of(entry.n)
            flags.append(f"undone by #{travel.n if travel else '?'}")
    elif entry.n in history.path.revised:
        flags.append(revised_by(journal.entry(history.path.revised[entry.n][1]), entry.n))
    if entry.n in history.newest.pointers.disputed:
        flags.append("disputed")
    told = tell(history.reader, entry, step or history.withdrawn.step(entry))
    return replace(told, flags=(*flags, *told.flags)) if flags else told


def revised_by(correction: Entry, number: int) -> str:
    command = correction.command
    if number in correction.struck:
        how = "struck"
    elif isinstance(command, Ruling) and command.entry == number:
        how = "corrected"
    elif isinstance(command, Correction) and correction.dice and correction.revised[0].n == number:
        how = "rerolled"
    else:
        how = "decided again"
    return f"{how} by #{correction.n}"


def _back(history: History, number: int, first: int, everything: bool) -> Iterator[Entry]:
    """Entries from the newest. Unless everything is wanted, an undone stretch is leapt over."""
    while number >= first:
        entry = history.reader.journal.entry(number)
        yield entry
        number -= 1
        if not everything:
            number = min(number, max(history.path.latest(number), entry.pointers.record))


def _kinds(campaign: Campaign, typed: str) -> set[str]:
    """A kind is a command's name, or its first word: "rest" covers "rest finish" too."""
    wanted = fold(typed)
    for word in (wanted, wanted.removesuffix("s")):
        if kinds := {tag for tag in campaign.game.commands if tag.startswith(word)}:
            return {tag for tag in kinds if word in (tag, tag.partition("-")[0])} or kinds
    families = sorted({tag.partition("-")[0] for tag in campaign.game.commands})
    raise Refusal(
        f"there is no kind of entry called {typed!r}.", f"Choose {listed(families, 'or')}."
    )
