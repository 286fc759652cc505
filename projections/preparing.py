"""What the GM has in hand while preparing: a shelf of the library, and the staged plans."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.kit.game import Game
from ledger.mechanics.library import Description, Listing
from ledger.mechanics.names import same_as, tidy
from ledger.mechanics.preparing import Plan, Preparation, Use
from projections.library import describe, listings


class Filters(NamedTuple):
    """Each is "" if it is not in use."""

    find: str = ""
    source: str = ""
    kind: str = ""
    tier: str = ""
    role: str = ""
    who: str = ""


class Found(NamedTuple):
    listing: Listing[Any]
    description: Description
    uses: Sequence[Use]


# filter -> the values of it that a listing passes
FACETS: dict[str, Callable[[Found], Iterable[str]]] = {
    "tier": lambda found: [str(found.description.tier or "")],
    "role": lambda found: [found.description.role],
    "who": lambda found: [use.who for use in found.uses],
}


class Browsed(NamedTuple):
    kinds: dict[str, int]  # kind -> how many of it the search finds
    kind: str  # the one that is open
    choices: dict[str, list[str]]  # facet -> its values on that shelf
    chosen: dict[str, str]  # facet -> the value that is in force, or ""
    found: list[Found]


class Plans(NamedTuple):
    staged: list[Plan]
    place: int  # that of the current plan, from 1. A new plan comes after those that are staged
    current: Plan


def preparation_of(game: Game[Any]) -> Preparation:
    if not game.preparing:
        return Preparation()
    preparation: Preparation = import_module(game.preparing).PREPARATION
    return preparation


def browse(campaign: Campaign, filters: Filters, plan: str) -> Browsed:
    """Return the listings of one kind that pass the filters, with their uses for a plan.

    A filter that nothing of that kind has, such as a role among armor, is not applied.
    """
    matches = listings(campaign, find=filters.find, source=filters.source)
    kinds = dict(Counter(listing.kind for listing in matches))
    kind = filters.kind if filters.kind in kinds else next(iter(kinds), "")
    uses_of = preparation_of(campaign.game).uses
    table = campaign.state()
    found = [
        Found(listing, describe(campaign.game, listing), list(uses_of(table, listing, plan)))
        for listing in matches
        if listing.kind == kind
    ]
    found.sort(key=lambda each: each.description.tier or 0)

    choices = {
        facet: sorted({value for each in found for value in values_of(each) if value})
        for facet, values_of in FACETS.items()
    }
    wanted = filters._asdict()
    chosen = {facet: wanted[facet] if wanted[facet] in choices[facet] else "" for facet in FACETS}
    for facet, value in chosen.items():
        if value:
            found = [each for each in found if value in FACETS[facet](each)]
    return Browsed(kinds, kind, choices, chosen, found)


def plans(campaign: Campaign, place: int | None, new_name: str) -> Plans | None:
    """Return the plans, with the one at `place` as the current one, or by default the latest.

    The current plan always has a name, since a command without one might not be secret.
    """
    planner = preparation_of(campaign.game).planner
    if planner is None:
        return None
    table = campaign.state()
    names = list(planner.names(table))
    staged = [planner.plan(table, name) for name in names]
    place = place or len(names) or 1
    if place > len(names):
        name = _usable(new_name) or _first_free_name(planner.noun, names)
        taken = same_as(name, names)
        if not taken:
            return Plans(staged, len(names) + 1, planner.plan(table, name))
        place = names.index(taken) + 1
    return Plans(staged, place, staged[place - 1])


def _usable(name: str) -> str:
    """Return a typed name as it would be stored, or "" if it is no name."""
    try:
        return tidy(name[: limits.NAME]).strip()
    except Refusal:
        return ""


def _first_free_name(noun: str, taken: Collection[str]) -> str:
    numbered = (f"{noun.capitalize()} {number}" for number in count(1))
    return next(name for name in numbered if not same_as(name, taken))
