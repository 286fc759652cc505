"""Reports the rest or downtime that is under way, and the short rests that are left."""

from ledger.campaign import Campaign
from ledger.mechanics.party import Rests


def rests(campaign: Campaign, at: int | None = None) -> Rests:
    """Return the rests after entry `at`, or by default now. Every display draws this struct."""
    return campaign.game.party.of(campaign.history().table(at)).rests
