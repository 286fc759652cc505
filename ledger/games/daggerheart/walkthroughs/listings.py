"""Shows the library's listings as choices."""

from collections.abc import Iterable
from typing import Any

from ledger.games.daggerheart.state import Table
from ledger.kit import Listing, walkthroughs
from ledger.kit.walkthroughs import Choice

Walk = walkthroughs.Walk[Table]


def as_choice(
    listing: Listing[Any],
    *figures: str,
    features: Iterable[str] | None = None,
    group: str = "",
    suggested: bool = False,
) -> Choice:
    """Return a listing with the text of its features, or only of `features`, and then its prose."""
    names = listing.texts if features is None else features
    texts = [
        ("" if name == listing.name else name, listing.texts[name])
        for name in names
        if name in listing.texts
    ]
    if description := listing.about.get("description"):
        texts.append(("", description))
    return Choice(listing.name, "", line_of(*figures), texts, group, suggested)


def line_of(*figures: str) -> str:
    return " · ".join(filter(None, figures))


def mention_lack(walk: Walk, what: str) -> None:
    walk.mention(f"The GM's library has no {what}, so that is left for later.")
