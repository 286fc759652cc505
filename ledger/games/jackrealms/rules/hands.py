"""Rules for hands of blackjack.

A player bets effort (their chips), and hits or stands until the hand is settled. A win returns the
bet with a payout, a push (a tie) returns only the bet, and a loss returns nothing. The ledger draws
each card only when it is turned face up, so nobody can see a card early.

A hand's purpose is "action" or the name of a downtime activity. A stack is a countdown of chips for
an obstacle or a project, and a win against a stack takes chips off it. A find is the new item that
the scrounge activity looks for.
"""

from typing import cast

from msgspec.structs import replace

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.effort import EffortGained
from ledger.games.jackrealms.events.hands import CardTaken, HandDealt, HandSettled
from ledger.games.jackrealms.events.items import ItemScrounged
from ledger.games.jackrealms.events.payouts import PayoutHeld
from ledger.games.jackrealms.events.stacks import PlayedAgainstStack, StackLeft
from ledger.games.jackrealms.rules.effort import spend_effort
from ledger.games.jackrealms.rules.guards import require_no_hand, require_present
from ledger.games.jackrealms.rules.stacks import require_obstacle
from ledger.games.jackrealms.state import BLACKJACK, Hand, Payout, Table, score
from ledger.kit import (
    Events,
    Fix,
    Give,
    Refusal,
    Step,
    Suggest,
    Turn,
    admits,
    countdowns,
    decides,
    dice_sources,
    equipment,
    limits,
    playing_cards,
    same_as,
)

CARD_VALUES = {card: score((card,)) for card in playing_cards.DECK}


@admits(commands.Action)
def refuse_an_action_against_a_project(table: Table, command: commands.Action, typed: bool) -> None:
    require_obstacle(table, command.stack, command.who)


@decides(commands.Action)
def take_action(turn: Turn[Table], command: commands.Action) -> Events:
    yield from start_hand(turn, command.who, command, "action", command.stack)


def start_hand(
    turn: Turn[Table],
    who: str,
    command: commands.Wager,
    purpose: str,
    stack: str | None,
    find: str = "",
) -> Events:
    """Take the bet, and deal a hand. If the command gives real cards, settle the hand instead."""
    require_no_hand(require_present(turn.table, who))
    if command.bet is None:
        raise Refusal("a hand needs a bet.", Give(command, "bet"))
    if stack:
        countdowns.require_running(turn.table, stack)
    bet = spend_effort(turn, who, command.bet)
    yield bet
    if stack:
        yield PlayedAgainstStack(stack, who)

    hand = Hand(purpose, bet.amount, payout=command.payout, find=find, action=command.action or "")
    if command.cards or command.dealer:
        yield from _settle(turn, who, _with_real_cards(turn.table, hand, command), typed=True)
    else:
        hand = _deal_to_player(turn, hand)
        hand = _deal_to_player(turn, hand)
        hand = _deal_to_dealer(turn, hand)
        yield HandDealt(who, hand)


@decides(commands.Hit)
def hit(turn: Turn[Table], command: commands.Hit) -> Events:
    hand = _deal_to_player(turn, _require_hand(turn.table, command.who))
    if score(hand.cards) <= BLACKJACK:
        yield CardTaken(command.who, hand)
        return
    if not turn.table.settings["bust-loses"]:
        # The dealer may bust too, which makes it a tie.
        hand = _play_dealers_hand(turn, hand)
    yield from _settle(turn, command.who, hand)


@decides(commands.Stand)
def stand(turn: Turn[Table], command: commands.Stand) -> Events:
    hand = _require_hand(turn.table, command.who)
    if command.payout is not None:
        hand = replace(hand, payout=command.payout)
    yield from _settle(turn, command.who, _play_dealers_hand(turn, hand))


def _require_hand(table: Table, who: str) -> Hand:
    hand = require_present(table, who).hand
    if hand is None:
        raise Refusal(f"{who} has no hand in play.", Suggest(commands.Action, who=who, bet=...))
    return hand


def _with_real_cards(table: Table, hand: Hand, command: commands.Wager) -> Hand:
    """Fill in the cards that the user typed. After a losing bust, the dealer's are optional."""
    cards = tuple(map(playing_cards.parse_card, command.cards))
    dealer = tuple(map(playing_cards.parse_card, command.dealer))
    lost_by_busting = table.settings["bust-loses"] and score(cards) > BLACKJACK
    if len(cards) < 2 or (len(dealer) < 2 and not lost_by_busting):
        raise Refusal(
            "real cards need both final hands, of two cards or more.",
            Give(command, "cards", "dealer", why="as in K,9"),
        )
    return replace(hand, cards=cards, dealer=dealer)


def _deal_to_player(turn: Turn[Table], hand: Hand) -> Hand:
    card = playing_cards.draw(turn.dice, hand.cards + hand.dealer, CARD_VALUES)
    return replace(hand, cards=(*hand.cards, card))


def _deal_to_dealer(turn: Turn[Table], hand: Hand) -> Hand:
    card = playing_cards.draw(turn.dice, hand.cards + hand.dealer, CARD_VALUES)
    return replace(hand, dealer=(*hand.dealer, card))


def _play_dealers_hand(turn: Turn[Table], hand: Hand) -> Hand:
    """Turn over the dealer's face-down card, and draw until the dealer's total is high enough."""
    stands_on = cast(int, turn.table.settings["dealer-draws-to"])
    hand = _deal_to_dealer(turn, hand)
    while score(hand.dealer) < stands_on:
        cards_left = len(playing_cards.DECK) - len(hand.cards) - len(hand.dealer)
        if turn.goes_without(dice_sources.CARD, cards_left):
            break  # a forgiving correction replays a hand without drawing cards that it lacked
        hand = _deal_to_dealer(turn, hand)
    return hand


def _settle(turn: Turn[Table], who: str, hand: Hand, *, typed: bool = False) -> Events:
    """Decide who won, return the bet unless it is lost, and hand out the payout."""
    outcome = _outcome(turn.table, hand)
    payout = _payout_for_a_win(turn.table, hand) if outcome == "win" else 0
    yield HandSettled(who, hand, outcome, payout, typed)
    if outcome != "loss":
        # Only an action pays effort. An activity's payout is spent on that activity's benefit.
        effort_won = payout if hand.purpose == "action" else 0
        yield EffortGained(who, "effort", hand.bet + effort_won)
    for stack, _, _ in countdowns.pending_work(turn.table, who):
        yield StackLeft(stack, who)
        yield from countdowns.tick(turn, stack, payout)
    if payout and hand.find:
        # The first point of the payout gives the new item to its finder.
        item = equipment.unused_name(hand.find, turn.table.characters[who].equipment)
        yield ItemScrounged(who, item)
        payout -= 1
    if payout and hand.purpose not in ("action", "project"):
        yield PayoutHeld(who, Payout(hand.purpose, payout, hand.find))


def _outcome(table: Table, hand: Hand) -> str:
    player = _total_unless_bust(hand.cards)
    dealer = _total_unless_bust(hand.dealer)
    if player == 0 and table.settings["bust-loses"]:
        return "loss"
    if player == dealer:
        return str(table.settings["tie"])
    return "win" if player > dealer else "loss"


def _total_unless_bust(cards: tuple[str, ...]) -> int:
    """Return the total of a hand, or 0 if it is bust."""
    total = score(cards)
    return total if total <= BLACKJACK else 0


def _payout_for_a_win(table: Table, hand: Hand) -> int:
    if hand.payout is not None:
        return hand.payout
    multiple = cast(int, table.settings["win-pays"])
    return min(hand.bet * multiple, limits.NUMBER)


def _scrounged_a_name_already_held(table: Table, step: Step) -> bool:
    """Return whether a step scrounged an item whose name was already on the finder's sheet."""
    return any(
        isinstance(event, HandSettled)
        and event.payout
        and event.hand.find
        and same_as(event.hand.find, table.characters[event.who].equipment)
        for event in step.full_events
    )


SECOND_ITEM_OF_A_NAME = Fix(
    2, "a find now counts even if its name is in the playbook", _scrounged_a_name_already_held
)
