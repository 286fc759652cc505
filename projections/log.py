"""Lists the entries of the log in words, optionally filtered by session, person, kind or text."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ledger.campaign import Campaign, History, Session
from ledger.core.commands import Redo, Undo
from ledger.core.entry import Entry
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.mechanics.names import fold
from projections.entry_status import tell_with_status
from projections.feed import as_it_stands, feed_item
from projections.narration import Told
from projections.occasions import Occasion, Occasions
from projections.search import Person, Words


class Sought(NamedTuple):
    """Which entries to list. An entry has to pass every filter that is given."""

    session: int | None = None
    who: str | None = None  # someone whom the entry is about, or whom its note names
    kind: str | None = None  # a command's name, or its first word
    find: str | None = None  # what to search for, as `projections.search` describes
    last: int | None = None  # list only this many, from the end
    everything: bool = False  # also list undos, redos, and entries that are no longer in force


class Found(NamedTuple):
    """One result of a search."""

    told: Told
    effects: tuple[str, ...]  # the costs and gains that the entry's own line leaves out
    occasion: Occasion


def log(campaign: Campaign, sought: Sought) -> Iterator[Told]:
    """Return the entries that are sought, oldest first, but for one that is sought by its number.

    Unless `last` is given, entries are read only as the iterator is consumed.
    """
    history = campaign.history()
    session = None if sought.session is None else history.session(sought.session)
    wanted = _Filter(campaign, history, sought, session)
    named = wanted.named_entry()
    if sought.last is None:
        return chain(named, wanted.among(history.entries_of(session)))

    # Read backwards, so that the start of a long log is never read.
    if session:
        entries = history.entries_back(session.first, session.last, undone=sought.everything)
    else:
        entries = history.entries_back(1, history.newest.n, undone=sought.everything)
    newest_first = islice(wanted.among(entries), max(0, sought.last - len(named)))
    return chain(named, reversed(list(newest_first)))


def search(campaign: Campaign, sought: Sought) -> Iterator[Found]:
    """Return what `log` does, with each entry's small lines, session and date."""
    results = log(campaign, sought)
    history = campaign.history()
    occasions = Occasions(history)

    def found(told: Told) -> Found:
        entry = history.entry(told.entry)
        return Found(told, feed_item(history, entry).effects, occasions.of(entry))

    return map(found, results)


class _Filter:
    """A `Sought`, with its person, its kind and its words resolved."""

    def __init__(
        self, campaign: Campaign, history: History, sought: Sought, session: Session | None
    ) -> None:
        self._history = history
        self._session = session
        self._everything = sought.everything
        self._person = Person(history, sought.who) if sought.who else None
        self._tags = _tags_of_kind(campaign, sought.kind) if sought.kind else None
        self._words = Words(sought.find) if sought.find else None
        self._named = self._words.entry_named(history) if self._words else None

    def named_entry(self) -> list[Told]:
        """Return the entry that is sought by its number, if any, even if it was undone."""
        if self._named is None:
            return []
        told = self._told_if_wanted(self._history.entry(self._named), words=None)
        return [told] if told else []

    def among(self, entries: Iterable[Entry]) -> Iterator[Told]:
        """Yield the matching entries in words, apart from `named_entry`."""
        for entry in entries:
            is_listed = entry.n != self._named and (self._everything or self._stands(entry))
            if is_listed and (told := self._told_if_wanted(entry, self._words)):
                yield told

    def _stands(self, entry: Entry) -> bool:
        return bool(self._history.in_force(entry)) and not isinstance(entry.command, Undo | Redo)

    def _told_if_wanted(self, entry: Entry, words: Words | None) -> Told | None:
        history = self._history
        if self._session and not self._session.holds(entry):
            return None
        if self._person and not self._person.is_in(as_it_stands(history, entry)):
            return None
        if words:
            item = feed_item(history, entry)
            if not item.has(words):
                return None
            told = item.told
        else:
            told = tell_with_status(history, entry, history.in_force(entry))
        return told if self._tags is None or told.kind in self._tags else None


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
