"""What an asset's name says that it serves as, until the GM says otherwise."""

import re

from ledger.games.fallen_empire.state import Service
from ledger.kit import fold

NAMES: dict[Service, str] = {
    "market": r"\w*(market|marketplace|smith|smithy|trader|merchant)|bazaar|pedd?l[ae]r|shop",
    "healer": r"healer|physician|doctor|surgeon|medic|herbalist",
}


def usual(asset: str) -> Service:
    """The last word decides, so a village smith is a market and a smith's hammer is not."""
    noun = re.split(r"-(?:of|from|in|at)-", fold(asset))[0].rpartition("-")[2].removesuffix("s")
    return next((each for each, words in NAMES.items() if re.fullmatch(words, noun)), "neither")
