"""Puts a library's listings into words for any front end, with the help of the game's shelves."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec import Struct, structs

from ledger.core.text import counted, listed
from ledger.kit.game import Game
from ledger.kit.report import Line
from ledger.mechanics.library import BULLET, Listing, plural_of
from projections.library import describe


class FeatureText(NamedTuple):
    name: str  # empty for a listing's own text
    form: str  # as in "action"
    cost: str
    text: str
    points: list[str]  # the items of a list that follows the text

    @property
    def label(self) -> str:
        """Return words such as "Sweep (action, 1 Stress)"."""
        notes = _joined(self.form, self.cost)
        return f"{self.name} ({notes})" if notes else self.name


class ListingText(NamedTuple):
    name: str
    heading: str  # as in "adversary, tier 1 Bruiser"
    summary: str  # for a list, as in "tier 1 Bruiser, Difficulty 13, HP 6"
    about: list[str]  # paragraphs of prose
    lines: list[str]  # all of its numbers
    stats: Mapping[str, str]  # if given, the first of `lines` by its labels
    small_print: list[str]
    features: list[FeatureText]
    source: str

    @property
    def lines_besides_stats(self) -> list[str]:
        return self.lines[1:] if self.stats else self.lines


def in_words(game: Game[Any], listing: Listing[Any]) -> ListingText:
    description = describe(game, listing)
    figures = _joined(*description.figures)
    return ListingText(
        name=listing.name,
        heading=_joined(listing.kind, description.heading),
        summary=_joined(description.heading, figures),
        about=list(description.about or listing.about.values()),
        lines=list(description.lines or filter(None, [figures])),
        stats=description.stats,
        small_print=list(description.small_print),
        features=[_feature(listing, name, description.costs) for name in listing.texts],
        source=listing.source,
    )


def _feature(listing: Listing[Any], name: str, costs: Mapping[str, str]) -> FeatureText:
    text, *points = listing.texts[name].split(BULLET)
    if name == listing.name:
        return FeatureText("", "", "", text, points)
    return FeatureText(name, listing.forms.get(name, ""), costs.get(name, ""), text, points)


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def body(listing: ListingText) -> Iterator[Line]:
    """Yield all that is shown of a listing under its name."""
    yield from (Line(paragraph, "quiet", indent=1) for paragraph in listing.about)
    yield from (Line(numbers, indent=1) for numbers in (*listing.lines, *listing.small_print))
    for feature in listing.features:
        label = f"{feature.label}:" if feature.label and feature.text else feature.label
        yield Line(feature.text, lead=label, indent=1)
        yield from (Line(f"• {point}", indent=2) for point in feature.points)


def counts(game: Game[Any], by_kind: Mapping[str, int]) -> str:
    """Return words such as "5 adversaries and 1 class", or "nothing"."""
    parts = [
        counted(count, kind, plural_of(game.shelves, kind))
        for kind, count in by_kind.items()
        if count
    ]
    return listed(parts) or "nothing"


def as_json(game: Game[Any], listing: Listing[Any]) -> dict[str, Any]:
    """Return a listing with every field, including those that the stored form leaves out."""
    applied = game.shelves[listing.kind].applied
    return {
        **_with_defaults(listing),
        "tier": describe(game, listing).tier,
        "applied": applied(listing) if applied else dict.fromkeys(listing.texts, "none"),
    }


def _with_defaults(value: Any) -> Any:
    fields = structs.asdict(value) if isinstance(value, Struct) else value
    if not isinstance(fields, dict):
        return value
    return {name: _with_defaults(field) for name, field in fields.items()}
