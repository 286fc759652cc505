"""Looks things up in the GM's library."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import listed, quoted, shortened
from ledger.mechanics.library import Library, Listing
from ledger.mechanics.names import by_words, fold, match, meanings

FILL = "Add your own files with ledger library add PATH, or try ledger library add --sample."
SPELLINGS = {
    **dict.fromkeys(("adversaries", "foe", "foes"), "adversary"),
    **dict.fromkeys(("class", "classes"), "class"),
}


def listings(
    campaign: Campaign, *, find: str = "", kind: str = "", tier: int | None = None, source: str = ""
) -> list[Listing[Any]]:
    """`find` is a kind, or is sought in names, roles and domains, and then in the texts."""
    library = campaign.library()
    if not kind and _singular(find) in campaign.game.shelves:
        find, kind = "", find
    found = [
        each
        for each in library.listings(*_kinds(campaign, library, kind))
        if (tier is None or tier_of(each) == tier)
        and f"/{fold(source)}/" in f"/{fold(each.source)}//"
    ]
    if not find:
        return found
    wanted = fold(find)
    return [
        each
        for each in found
        if wanted in fold(each.name) or by_words(find, [" ".join(_headings(each))])
    ] or [
        each
        for each in found
        if wanted in fold(" ".join([*each.texts, *each.texts.values(), *each.about.values()]))
    ]


def named(campaign: Campaign, typed: str, kind: str = "") -> Listing[Any]:
    library = campaign.library()
    kinds = _kinds(campaign, library, kind)
    names = dict.fromkeys(name for each in kinds for name in library.names(each))
    if not meanings(typed, names):
        folded = {fold(name): name for name in names}
        close = [folded[each] for each in get_close_matches(fold(typed)[:100], folded, 3)]
        search = f"Search the texts with ledger library list --find {quoted(shortened(typed))}."
        hint = f"Did you mean {listed(close, 'or')}?" if close else search if names else FILL
        raise Refusal(f"the library has nothing called {shortened(typed)!r}.", hint)
    name = match(typed, names, "listing")
    found = [listing for each in kinds if (listing := library.get(each, name))]
    if found[1:]:
        raise Refusal(
            f"{name} is in the library as {listed(each.kind for each in found)}.",
            f"Say which, as in --kind {found[0].kind}.",
        )
    return found[0]


def tier_of(listing: Listing[Any]) -> int | None:
    """A card's is that of its level."""
    numbers = getattr(listing.numbers, "tactics", listing.numbers)
    if level := getattr(numbers, "level", 0):
        return 1 + sum(level >= start for start in (2, 5, 8))
    return getattr(numbers, "tier", None)


def _headings(listing: Listing[Any]) -> Iterator[str]:
    numbers = getattr(listing.numbers, "tactics", listing.numbers)
    yield listing.name
    yield from (getattr(numbers, field, "") for field in ("role", "domain", "trait"))
    yield from getattr(numbers, "domains", ())


def _kinds(campaign: Campaign, library: Library, typed: str) -> list[str]:
    shelves = campaign.game.shelves
    if not shelves:
        raise Refusal(f"{campaign.game.title} has no library.", "Give each command its numbers.")
    if not typed:
        return list(library.shelves)
    return [match(_singular(typed), shelves, "kind")]


def _singular(word: str) -> str:
    return SPELLINGS.get(fold(word), fold(word).removesuffix("s"))
