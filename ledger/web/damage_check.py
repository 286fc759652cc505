"""Looks for altered entries in a campaign that is in play, a few entries at a time.

Drawing the table reads only the new entries, so it would never notice that an earlier one was
edited. This checks each entry against its hash, and against the entry before it.
"""

from ledger.campaign import Campaign, Replaced

ENTRIES_IN_A_STEP = 250


class DamageCheck:
    """A pass over one campaign's log that starts again whenever it ends."""

    def __init__(self) -> None:
        self._checked_upto = ""  # a receipt

    def step(self, campaign: Campaign) -> bool:
        """Check some more entries, and return whether that ended a pass.

        This raises `Damaged` at a bad entry, and does so each time until the entry is put right.
        """
        try:
            entries = campaign.follow(after=self._checked_upto or 0).poll(ENTRIES_IN_A_STEP)
        except Replaced:
            self._checked_upto = ""
            return False
        is_at_the_end = len(entries) < ENTRIES_IN_A_STEP
        self._checked_upto = "" if is_at_the_end else entries[-1].receipt
        return is_at_the_end
