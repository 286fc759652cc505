"""Lists the buttons on a Jackrealms player's page and on the dealer's page."""

from collections.abc import Iterator
from functools import partial

from ledger.games.jackrealms import commands, downtime_offers
from ledger.games.jackrealms.events.hands import describe_open_hand
from ledger.games.jackrealms.forms import HAND_LABELS, REAL_CARDS, limb_labels
from ledger.games.jackrealms.state import (
    BLACKJACK,
    LOST,
    STARTING_EFFORT,
    Character,
    Hand,
    Table,
    score,
)
from ledger.kit import Offer, Suggest, countdowns, equipment, panels, presence

SHEET_LABELS = {
    "name": "Name",
    "player": "Played by",
    "items": "The items that they start with, with commas between them",
}


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    if character.hand:
        yield from panels.due(_hit_or_stand(who, character.hand))
    else:
        yield from panels.due(downtime_offers.open_to(table, character))
        yield from _bets(table, character)
    offer = panels.offering(who)
    yield from panels.stepping(
        "Effort",
        offer("Tracks", "Gain effort", commands.Gain, resource="effort"),
        offer("Tracks", "Spend effort", commands.Spend, resource="effort"),
    )
    yield _injure(table, character, "Take an injury").at("roll")
    yield from _items(character)
    yield from (offer.at("list", tab="Playbook") for offer in _playbook(character))


def _hit_or_stand(who: str, hand: Hand) -> Iterator[Offer]:
    offer = partial(panels.offering(who), f"{who} has {describe_open_hand(hand)}")
    is_best = score(hand.cards) == BLACKJACK
    yield offer("Hit", commands.Hit).at("due", lacking="21 already" if is_best else "")
    yield offer("Stand", commands.Stand)


def _bets(table: Table, character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    if not character.effort:
        buy_in = offer("Buy in", "Buy in", commands.BuyIn, limbs=_limbs_left(table, character))
        yield buy_in.at("roll", detail="6 effort", shown=limb_labels(table, character))
        return
    obstacles = [stack for stack in countdowns.running(table) if not table.is_project(stack)]
    bets: dict[str, object] = {
        f"Bet {bet}": bet for bet in range(1, min(character.effort, STARTING_EFFORT) + 1)
    }
    if character.effort > STARTING_EFFORT:
        bets["Bet more"] = ...
    for label, bet in bets.items():
        deal = offer("Deal a hand", label, commands.Action, bet=bet, stack=obstacles, action=...)
        yield deal.at(
            "roll", shown={"": "None"}, labels=HAND_LABELS, required=("bet",), more=REAL_CARDS
        )


def _injure(table: Table, character: Character, label: str) -> Offer:
    limbs = _limbs_left(table, character)
    injure = Suggest(commands.Injure, who=character.name, limb=limbs, steps=...)
    labels = {"steps": "Steps, if more than 1"}
    return Offer("Injury", label, injure, shown=limb_labels(table, character), labels=labels)


def _limbs_left(table: Table, character: Character) -> list[str]:
    limbs = zip(table.limbs, character.injuries, strict=True)
    return [limb for limb, condition in limbs if condition != LOST]


def _items(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    for item, state in character.equipment.items():
        if state == equipment.READY:
            detail = "gone for good" if item in character.scrounged else ""
            spend = offer("Items", f"Spend {item}", commands.SpendItem, item=item)
            yield spend.at("roll", detail=detail)


def _playbook(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    # Effort can rise above its six boxes, where there is no empty one to tap.
    yield offer("Effort", "Gain effort", commands.Gain, resource="effort", amount=...)
    if character.effort:
        yield offer("Effort", "Spend effort", commands.Spend, resource="effort", amount=...)
    yield offer("The playbook", "Add an item", commands.AddItem, item=...)
    names = {"name": character.name, "player": character.player or None}
    change = offer("The playbook", "Change name or player", commands.Set)
    yield change.at("list", current=names, labels=SHEET_LABELS)


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the dealer's page has."""
    add = Suggest(commands.Add, name=..., items=...)
    yield Offer("The team", "Add a character", add, "roll", labels=SHEET_LABELS, more=("player",))
    yield from downtime_offers.for_dealer(table)
    yield _new_stack("Set out an obstacle", "stack", "Its chips").at("roll")
    project = _new_stack("Start a project", "project", "Its chips: 6 if simple, and up to 12")
    yield project.at("roll" if table.downtime else "list")
    for who in table.team:
        character = table.characters[who]
        yield _injure(table, character, "Injure").at("card", card=who)
        if character.hand:
            stand = Suggest(commands.Stand, who=who, payout=...)
            yield Offer("The hand", "Stand, for another payout", stand, card=who)


def _new_stack(label: str, kind: str, chips_label: str) -> Offer:
    stack = Suggest(commands.AddStack, name=..., start=..., kind=kind)
    return Offer("The scene", label, stack, labels={"start": chips_label}, more=("secret",))
