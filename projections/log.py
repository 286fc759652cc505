"""The entries, a line each."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ledger.campaign import Campaign, involved
from ledger.core.commands import Redo, Undo
from ledger.core.entry import Entry
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.mechanics.names import fold
from projections.entry_status import standing_told
from projections.narration import Told


class Sought(NamedTuple):
    session: int | None = None
    who: str | None = None
    kind: str | None = None
    find: str | None = None
    last: int | None = None
    everything: bool = False


def log(campaign: Campaign, sought: Sought) -> Iterator[Told]:
    history = campaign.history()
    session = None if sought.session is None else history.session(sought.session)
    names = set(history.names_of(sought.who)) if sought.who else None
    kinds = _kinds(campaign, sought.kind) if sought.kind else None

    def lines(entries: Iterator[Entry]) -> Iterator[Told]:
        for entry in entries:
            step = history.in_force(entry)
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
    first, last = (session.first, session.last) if session else (1, history.newest.n)
    entries = history.entries_back(first, last, undone=sought.everything)
    newest = lines(filter(session.holds, entries) if session else entries)
    return reversed(list(islice(newest, sought.last)))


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
