"""The rest or downtime that is under way, and the short rests that are left."""

from ledger.campaign import Campaign
from ledger.mechanics.panel import Rests


def rests(campaign: Campaign, at: int | None = None) -> Rests:
    return campaign.game.panel(campaign.history().table(at)).rests
