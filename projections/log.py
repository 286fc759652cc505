"""Lists the entries of the log in words, optionally filtered by session, person, kind or text."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ledger.campaign import Campaign, History, involved
from ledger.core.commands import Redo, Undo
from ledger.core.entry import Entry
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.mechanics.names import fold
from projections.entry_status import tell_with_status
from projections.narration import Told


class Sought(NamedTuple):
    """Which entries to list. An entry has to pass every filter that is given."""

    session: int | None = None
    who: str | None = None  # someone whom the entry is about
    kind: str | None = None  # a command's name, or its first word
    find: str | None = None  # text that is in the entry's words or in its note
    last: int | None = None  # list only this many, from the end
    everything: bool = False  # also list undos, redos, and entries that are no longer in force


def log(campaign: Campaign, sought: Sought) -> Iterator[Told]:
    """Return the entries that are sought, oldest first.

    Unless `last` is given, entries are read only as the iterator is consumed.
    """
    history = campaign.history()
    session = None if sought.session is None else history.session(sought.session)
    names = set(history.names_of(sought.who)) if sought.who else None
    tags = _tags_of_kind(campaign, sought.kind) if sought.kind else None
    if sought.last is None:
        return _matching(history, history.entries_of(session), sought, names, tags)

    # Read backwards, so that the start of a long log is never read.
    if session:
        entries = history.entries_back(session.first, session.last, undone=sought.everything)
        entries = filter(session.holds, entries)
    else:
        entries = history.entries_back(1, history.newest.n, undone=sought.everything)
    newest_first = islice(_matching(history, entries, sought, names, tags), sought.last)
    return reversed(list(newest_first))


def _matching(
    history: History,
    entries: Iterable[Entry],
    sought: Sought,
    names: set[str] | None,
    tags: set[str] | None,
) -> Iterator[Told]:
    """Yield the matching entries in words. `names` and `tags` are `who` and `kind`, resolved."""
    for entry in entries:
        step = history.in_force(entry)
        if not sought.everything and (step is None or isinstance(entry.command, Undo | Redo)):
            continue
        if names and names.isdisjoint(involved(history.shown(step or entry))):
            continue
        told = tell_with_status(history, entry, step)
        if tags and told.kind not in tags:
            continue
        if sought.find and fold(sought.find) not in fold(f"{told.text} {told.note}"):
            continue
        yield told


def _tags_of_kind(campaign: Campaign, kind: str) -> set[str]:
    """Return the tags of the commands that a typed kind covers, or refuse.

    A kind is a command's name or its first word, so "rest" covers "rest finish" too. It may also
    be a plural, or only the start of a name.
    """
    all_tags = campaign.game.commands
    typed = fold(kind)
    for word in (typed, typed.removesuffix("s")):
        prefix_matches = {tag for tag in all_tags if tag.startswith(word)}
        exact_matches = {tag for tag in prefix_matches if word in (tag, _first_word(tag))}
        if prefix_matches:
            return exact_matches or prefix_matches
    kinds = sorted({_first_word(tag) for tag in all_tags})
    raise Refusal(f"there is no kind of entry called {kind!r}.", f"Choose {listed(kinds, 'or')}.")


def _first_word(tag: str) -> str:
    return tag.partition("-")[0]
