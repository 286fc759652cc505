"""What the live page's server and the Discord bot share for holding many campaigns at once."""

from ledger.hosting.poller import ChangePoller, Subscription
from ledger.hosting.pool import CampaignPool, CampaignWorker, open_for_visitors

__all__ = ["CampaignPool", "CampaignWorker", "ChangePoller", "Subscription", "open_for_visitors"]
