"""Gets a campaign's dice ready for rolls from phones."""

from ledger.campaign import Campaign
from ledger.core.commands import Reseal


def seal_if_unsealed(campaign: Campaign, by: str) -> int | None:
    """Seal the dice of a copy that has no seal of its own, and return the new entry's number.

    A phone's roll says which draw (pre-committed random number) it expects to use, so the seal that
    commits to the draws has to exist beforehand.
    """
    if campaign.next_draw() is not None:
        return None
    return campaign.do(Reseal(), by=by).entry.n
