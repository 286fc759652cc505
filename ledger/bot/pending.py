"""Lists the channel's buttons, which are for what play is waiting for."""

from ledger.bot import actions
from ledger.bot.actions import Action, Row
from ledger.bot.binding import MemberSeat
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.mechanics.panel import Offer
from projections.offer_cues import event_to_respond_to
from projections.offers import Offers
from projections.pending import pending

# An offer that responds to an entry leaves the channel once play is this many entries past it.
# That is enough for a whole party to answer one blast. /play has the offer for longer.
MOST_ENTRIES_SINCE = 6


def offers_in(view: Campaign) -> Offers:
    history = view.history()
    return Offers(history, history.table())


def rows(offers: Offers) -> list[Row]:
    """Return the channel's buttons. Pass the players' offers, because everyone sees them."""
    found = []
    for item in pending(offers):
        fresh = [offer for offer in item.offers if not _is_stale(offers, item.owner, offer)]
        if fresh:
            row_actions = actions.actions_of(offers, item.owner, fresh)
            found.append(Row(item.text, row_actions, item.owner or "GM"))
    # The GM's rows come last, since they usually close what the players are doing.
    return sorted(found, key=lambda row: row.actions[0].owner is None)


def pressed(offers: Offers, seat: MemberSeat, key: str) -> Action:
    """Return the action of a button in the channel, if it is this member's to press."""
    action = actions.find(rows(offers), key)
    owner = offers.table.characters[action.owner] if action.owner else None
    player = seat.binding.player_of(owner.joined) if owner else None
    # The GM presses for a character that nobody plays.
    if seat.member != (player or seat.binding.gm):
        raise Refusal("that button is someone else's.", "/play shows your own.")
    return action


def _is_stale(offers: Offers, owner: str | None, offer: Offer) -> bool:
    history = offers.history
    found = event_to_respond_to(history, owner, offer.cue) if owner and offer.cue else None
    if found is None:
        return False
    entry, _ = found
    return history.newest.n - entry > MOST_ENTRIES_SINCE
