"""Campaign Ledger. Start at `ledger.campaign.Campaign`."""
