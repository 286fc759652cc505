"""Looks up listings (adversaries, gear or cards) in the GM's library."""

import re
from difflib import get_close_matches
from typing import Any

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted, shortened
from ledger.kit.game import Game
from ledger.mechanics.library import Description, Library, Listing, kind_spellings, plural_of
from ledger.mechanics.names import abbreviation_matches, close_to, fold, match, search_matches

HOW_TO_FILL = "Add your own files with ledger library add PATH, or try ledger library add --sample."
WORD_LIKENESS = 0.85
MOST_SUGGESTIONS = 3
TIER = re.compile(r"\btier\s*(\d{1,3})\b", re.IGNORECASE)


def describe(game: Game[Any], listing: Listing[Any]) -> Description:
    return game.shelves[listing.kind].describe(listing)


def listings(
    campaign: Campaign, *, find: str = "", kind: str = "", tier: int | None = None, source: str = ""
) -> list[Listing[Any]]:
    """Return the listings that pass all of the given filters.

    `find` may name a tier and a kind, as in "tier 1 weapons". Any other words are looked for in
    names, roles and keywords, and if nothing matches there, in the listings' texts.
    """
    game = campaign.game
    library = campaign.library()
    if tier is None and (named_tier := TIER.search(find)):
        tier = int(named_tier[1])
        find = " ".join(TIER.sub("", find, count=1).split())
    if not kind and fold(find) in kind_spellings(game.shelves):
        kind = find
        find = ""
    candidates = library.listings(*_kinds(game, library, kind))
    if source:
        candidates = [listing for listing in candidates if _came_from(listing, source)]
    if tier is not None:
        candidates = [listing for listing in candidates if describe(game, listing).tier == tier]
    if not find:
        return candidates
    by_name = [listing for listing in candidates if _is_in_name_or_keywords(find, game, listing)]
    return by_name or [listing for listing in candidates if _is_in_texts(find, listing)]


def _came_from(listing: Listing[Any], source: str) -> bool:
    """Return whether `source` is the listing's file, or a folder or a zip that held the file."""
    return f"/{fold(source)}/" in f"/{fold(listing.source)}/"


def _is_in_name_or_keywords(find: str, game: Game[Any], listing: Listing[Any]) -> bool:
    if fold(find) in fold(listing.name):
        return True
    description = describe(game, listing)
    role = description.role
    known = " ".join([listing.name, role, f"{role}s" if role else "", *description.keywords])
    kinds = kind_spellings(game.shelves)
    wanted = [word for word in find.split() if kinds.get(fold(word)) != listing.kind]
    # A number has to match whole, so that "level 1" does not find level 10.
    if any(word.isdecimal() and word not in re.findall(r"\d+", known) for word in wanted):
        return False
    return not wanted or bool(search_matches(" ".join(wanted), [known]))


def _is_in_texts(find: str, listing: Listing[Any]) -> bool:
    texts = [*listing.texts, *listing.texts.values(), *listing.about.values()]
    return fold(find) in fold(" ".join(texts))


def named(campaign: Campaign, typed: str, kind: str = "") -> Listing[Any]:
    """Return the one listing that a typed name means, or refuse."""
    library = campaign.library()
    kinds = _kinds(campaign.game, library, kind)
    names = list(dict.fromkeys(name for kind in kinds for name in library.names(kind)))
    if not abbreviation_matches(typed, names):
        raise _not_found(library, typed, names, kinds[0] if kind else "")
    name = match(typed, names, "listing")
    matches = [listing for kind in kinds if (listing := library.get(kind, name))]
    if len(matches) > 1:
        raise Refusal(
            f"{name} is in the library as {listed(listing.kind for listing in matches)}.",
            f"Say which, as in --kind {matches[0].kind}.",
        )
    return matches[0]


def _not_found(library: Library, typed: str, names: list[str], only_kind: str) -> Refusal:
    typed = shortened(typed)
    missing = f"no {only_kind}" if only_kind else "nothing"
    cause = f"the library has {missing} called {typed!r}."
    if close := close_to(typed, names) or _with_a_close_word(typed, names):
        return Refusal(cause, f"Did you mean {listed(close[:MOST_SUGGESTIONS], 'or')}?")
    stocked = [plural_of(library.shelves, kind) for kind in library.shelves if library.names(kind)]
    if not stocked:
        return Refusal(cause, HOW_TO_FILL)
    return Refusal(
        f"{cause} It holds {listed(stocked)}.",
        f"Search their texts with ledger library list --find {quoted(typed)}.",
    )


def _with_a_close_word(typed: str, names: list[str]) -> list[str]:
    """Return the names that have a word of which the typed text is a slight misspelling."""
    return [
        name
        for name in names
        if get_close_matches(fold(typed), fold(name).split("-"), cutoff=WORD_LIKENESS)
    ]


def _kinds(game: Game[Any], library: Library, typed: str) -> list[str]:
    """Return the kind that was typed, or if none was, every kind that this reader may see."""
    require_library(game)
    if not typed:
        return list(library.shelves)
    return [match(kind_spellings(game.shelves).get(fold(typed), typed), game.shelves, "kind")]


def require_library(game: Game[Any]) -> None:
    if not game.shelves:
        raise Refusal(f"{game.title} has no library.", "Give each command its numbers.")
