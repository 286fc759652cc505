"""`library applied`: how many of the library's features the ledger applies, in full or in part."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ledger.games.daggerheart.character import tier_of
from ledger.games.daggerheart.commands.fields import FEATURES
from ledger.kit import CampaignView, Listing, Query
from ledger.kit.report import Block, Line

EARLY_CHARACTERS, LATE_CHARACTERS = "Characters, levels 1 to 4", "Characters, levels 5 to 10"
EARLY_ADVERSARIES, LATE_ADVERSARIES = "Adversaries, tiers 1 and 2", "Adversaries, tiers 3 and 4"
LOOT, ENVIRONMENTS = "Loot", "Environments"
GROUPS = (
    EARLY_CHARACTERS,
    LATE_CHARACTERS,
    LOOT,
    EARLY_ADVERSARIES,
    LATE_ADVERSARIES,
    ENVIRONMENTS,
)


class CountApplied(Query, tag="library-applied"):
    """Count the library's features that the ledger applies in full, in part or not at all.

    A feature that several things share, with the same text, counts once.
    """

    usage = FEATURES("library applied")

    def read(self, campaign: CampaignView) -> dict[str, dict[str, int]]:
        from ledger.games.daggerheart.importers.mechanics.applied import ALL, NONE, PART, applied_in

        shares: dict[str, dict[tuple[str, str], str]] = {group: {} for group in GROUPS}
        for listing in campaign.library().listings():
            for name, share in applied_in(listing).items():
                shares[_group_of(listing, name)][name, listing.texts[name]] = share
        counts = {group: Counter(each.values()) for group, each in shares.items() if each}
        return {
            group: {share: count[share] for share in (ALL, PART, NONE)}
            for group, count in counts.items()
        }

    def report(self, data: dict[str, dict[str, int]]) -> Iterator[Block]:
        for group, counts in data.items():
            full, part, _ = counts.values()
            total = sum(counts.values())
            text = f"{full} of {total} in full ({full / total:.0%}), and {part} in part"
            yield Line(text, lead=f"{group}:")
        if not data:
            yield Line("The library has no features. Add some with ledger library add.")


def _group_of(listing: Listing[Any], feature: str) -> str:
    numbers = listing.numbers
    match listing.kind:
        case "adversary":
            return EARLY_ADVERSARIES if numbers.tactics.tier <= 2 else LATE_ADVERSARIES
        case "environment":
            return ENVIRONMENTS
        case "consumable" | "item":
            return LOOT
        case "subclass":
            is_early = listing.forms.get(feature) == "foundation"
        case "card":
            is_early = tier_of(numbers.level) <= 2
        case _:
            is_early = getattr(numbers, "tier", 1) <= 2
    return EARLY_CHARACTERS if is_early else LATE_CHARACTERS
