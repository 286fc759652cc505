"""Guesses from an asset's name whether it is a market or a healer. The GM can overrule this."""

import re

from ledger.games.fallen_empire.state import Service
from ledger.kit import fold

NOUN_PATTERNS: dict[Service, str] = {
    "market": r"\w*(market|marketplace|smith|smithy|trader|merchant)|bazaar|pedd?l[ae]r|shop",
    "healer": r"healer|physician|doctor|surgeon|medic|herbalist",
}


def guess_service(asset: str) -> Service:
    """Return what an asset serves as, going by the main noun of its name.

    So "village smith" and "traders from the coast" are markets, but "smith's hammer" is not.
    """
    # `fold` joins the words with hyphens.
    before_preposition = re.split(r"-(?:of|from|in|at)-", fold(asset))[0]
    noun = before_preposition.split("-")[-1].removesuffix("s")
    for service, pattern in NOUN_PATTERNS.items():
        if re.fullmatch(pattern, noun):
            return service
    return "neither"
