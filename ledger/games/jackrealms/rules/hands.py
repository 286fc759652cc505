"""Hands of blackjack. Every card is drawn as it is turned over, so none can be seen early."""

from typing import Any

from msgspec.structs import replace

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.effort import EffortGained
from ledger.games.jackrealms.events.hands import CardTaken, HandDealt, HandSettled
from ledger.games.jackrealms.events.items import ItemScrounged
from ledger.games.jackrealms.events.payouts import PayoutHeld
from ledger.games.jackrealms.events.stacks import StackPlayed
from ledger.games.jackrealms.rules.effort import spent
from ledger.games.jackrealms.rules.guards import present, require_no_hand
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
    countdown_events,
    countdowns,
    decides,
    dice_sources,
    equipment,
    limits,
    playing_cards,
    same_as,
)

WORTH = {card: score((card,)) for card in playing_cards.DECK}


@admits(commands.Action)
def against_an_obstacle(table: Table, command: commands.Action, typed: bool) -> None:
    require_obstacle(table, command.stack, command.who)


@decides(commands.Action)
def action(turn: Turn[Table], command: commands.Action) -> Events:
    yield from wager(turn, command.who, command, "action", command.stack)


def wager(
    turn: Turn[Table],
    who: str,
    command: commands.Wager,
    purpose: str,
    stack: str | None,
    find: str = "",
) -> Events:
    """The bet leaves the pile at once. Real cards settle at once too."""
    require_no_hand(present(turn.table, who))
    if command.bet is None:
        raise Refusal("a hand needs a bet.", Give(command, "bet"))
    if stack:
        countdowns.require_running(turn.table, stack)
    yield (bet := spent(turn, who, command.bet))
    if stack:
        yield StackPlayed(stack, who)
    hand = Hand(purpose, bet.amount, payout=command.payout, find=find, action=command.action or "")
    if command.cards or command.dealer:
        yield from _settle(turn, who, _real(turn.table, hand, command), typed=True)
        return
    dealt: list[str] = []
    for _ in range(3):
        dealt.append(playing_cards.draw(turn.dice, dealt, WORTH))
    yield HandDealt(who, replace(hand, cards=tuple(dealt[:2]), dealer=(dealt[2],)))


@decides(commands.Hit)
def hit(turn: Turn[Table], command: commands.Hit) -> Events:
    hand = _in_play(turn.table, command.who)
    hand = replace(
        hand, cards=(*hand.cards, playing_cards.draw(turn.dice, hand.cards + hand.dealer, WORTH))
    )
    if score(hand.cards) <= BLACKJACK:
        yield CardTaken(command.who, hand)
    else:
        yield from _settle(
            turn, command.who, hand if turn.table.settings["bust-loses"] else _dealt_out(turn, hand)
        )


@decides(commands.Stand)
def stand(turn: Turn[Table], command: commands.Stand) -> Events:
    hand = _in_play(turn.table, command.who)
    if command.payout is not None:
        hand = replace(hand, payout=command.payout)
    yield from _settle(turn, command.who, _dealt_out(turn, hand))


def _in_play(table: Table, who: str) -> Hand:
    if (hand := present(table, who).hand) is None:
        raise Refusal(f"{who} has no hand in play.", Suggest(commands.Action, who=who, bet=...))
    return hand


def _real(table: Table, hand: Hand, command: commands.Wager) -> Hand:
    cards, dealer = (
        tuple(map(playing_cards.parse_card, each)) for each in (command.cards, command.dealer)
    )
    lost_anyway = table.settings["bust-loses"] and score(cards) > BLACKJACK
    if len(cards) < 2 or (len(dealer) < 2 and not lost_anyway):
        raise Refusal(
            "real cards need both final hands, of two cards or more.",
            Give(command, "cards", "dealer", why="as in K,9"),
        )
    return replace(hand, cards=cards, dealer=dealer)


def _dealt_out(turn: Turn[Table], hand: Hand) -> Hand:
    stands_on: Any = turn.table.settings["dealer-draws-to"]
    while len(hand.dealer) < 2 or score(hand.dealer) < stands_on:
        if hand.dealer[1:] and turn.goes_without(
            dice_sources.CARD, len(playing_cards.DECK) - len(hand.cards + hand.dealer)
        ):
            break
        hand = replace(
            hand,
            dealer=(*hand.dealer, playing_cards.draw(turn.dice, hand.cards + hand.dealer, WORTH)),
        )
    return hand


def _outcome(table: Table, hand: Hand) -> str:
    mine, theirs = (
        0 if total > BLACKJACK else total for total in map(score, (hand.cards, hand.dealer))
    )
    if not mine and table.settings["bust-loses"]:
        return "loss"
    return "win" if mine > theirs else "loss" if mine < theirs else str(table.settings["tie"])


def _settle(turn: Turn[Table], who: str, hand: Hand, *, typed: bool = False) -> Events:
    outcome = _outcome(turn.table, hand)
    rate: Any = turn.table.settings["win-pays"]
    usual = min(hand.bet * rate, limits.NUMBER)
    payout = (usual if hand.payout is None else hand.payout) if outcome == "win" else 0
    yield HandSettled(who, hand, outcome, payout, typed)
    if outcome != "loss":
        # In downtime, the payout buys what the activity gives, never effort.
        yield EffortGained(who, "effort", hand.bet + (payout if hand.purpose == "action" else 0))
    for stack, _, _ in countdowns.pending_work(turn.table, who):
        yield countdown_events.WorkEnded(stack, who)
        yield from countdowns.tick(turn, stack, payout)
    if payout and hand.find:
        yield ItemScrounged(who, equipment.another(hand.find, turn.table.characters[who].equipment))
        payout -= 1
    if payout and hand.purpose not in ("action", "project"):
        yield PayoutHeld(who, Payout(hand.purpose, payout, hand.find))


def _found_a_namesake(table: Table, step: Step) -> bool:
    return any(
        isinstance(event, HandSettled)
        and event.payout
        and event.hand.find
        and same_as(event.hand.find, table.characters[event.who].equipment)
        for event in step.full_events
    )


SECOND_OF_A_NAME = Fix(
    2, "a find now counts even if its name is in the playbook", _found_a_namesake
)
