"""Lists the buttons on a Jackrealms player's page and on the dealer's page."""

from collections.abc import Iterator
from functools import partial

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.rules.activities import rest_can_ready
from ledger.games.jackrealms.rules.injuries import improvable_limbs
from ledger.games.jackrealms.rules.payouts import option_for
from ledger.games.jackrealms.state import STARTING_EFFORT, Character, Payout, Table
from ledger.kit import Offer, Suggest, countdowns, downtime, equipment, panels, presence


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    offer = panels.offering(who)
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    if character.hand:
        yield offer("Your hand", "Hit", commands.Hit).at("due")
        yield offer("Your hand", "Stand", commands.Stand).at("due")
        return

    if character.payout:
        yield from panels.due(_payout_offers(table, character, character.payout))
    if character.questions:
        yield from panels.due(_question_offers(table, character))
    if table.downtime and table.downtime.left(who):
        yield from panels.due(_activity_offers(table, character))

    if character.effort:
        obstacles = [stack for stack in countdowns.running(table) if not table.is_project(stack)]
        deal = offer("Action", "Deal a hand", commands.Action, bet=..., stack=obstacles, action=...)
        yield deal.at("roll")
    else:
        yield offer("Action", "Buy in", commands.BuyIn, limbs=...).at("roll")
    yield from panels.stepping(
        "Effort",
        offer("Tracks", "Gain effort", commands.Gain, resource="effort"),
        offer("Tracks", "Spend effort", commands.Spend, resource="effort"),
    )
    yield offer("Tracks", "Take an injury", commands.Injure, limb=...)
    for item, state in character.equipment.items():
        if state == equipment.READY:
            yield offer("Items", f"Spend {item}", commands.SpendItem, item=item)


def _payout_offers(table: Table, winner: Character, payout: Payout) -> Iterator[Offer]:
    """Yield a button for each thing that the next point of a payout could buy."""
    offer = partial(panels.offering(winner.name), "Your payout", command=commands.Apply)
    team = [table.characters[name] for name in table.team]
    match option_for(payout):
        case "stack":
            for stack in countdowns.running(table):
                yield offer(f"Take a chip off {stack}", stack=stack)
        case "limbs":
            heals_lost_limbs = bool(table.settings["heal-lost"])
            for patient in team:
                for limb in improvable_limbs(table, patient, even_if_lost=heals_lost_limbs):
                    yield offer(f"Heal {patient.name}'s {limb}", limbs=((patient.name, limb),))
        case "items":
            # The winner has to ready their own items first.
            for owner in [winner] if winner.spent_items else team:
                for item in owner.spent_items:
                    yield offer(f"Ready {owner.name}'s {item}", items=((owner.name, item),))
        case "give":
            for teammate in team:
                if winner.joined not in teammate.finds:
                    yield offer(f"Give {payout.find} to {teammate.name}", give=(teammate.name,))


def _question_offers(table: Table, character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Your questions")
    yield offer("Ask the dealer", commands.AskQuestion, question=..., answer=...)
    if character.found_item:
        return  # `apply --give` would hand over the item, and not a question
    for teammate in table.team:
        if teammate != character.name:
            yield offer(f"Pass one to {teammate}", commands.Apply, give=(teammate,))


def _activity_offers(table: Table, character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Downtime activity", command=commands.Activity)
    if character.effort < STARTING_EFFORT:
        yield offer("Rest for up to 3 effort", kind="rest", chips=True)
    yield offer("Rest for 1 effort", kind="rest", point=True)
    limbs = improvable_limbs(table, character, even_if_lost=False)
    if limbs:
        yield offer("Rest to mend one limb", kind="rest", limb=limbs)
    items = [item for item in character.spent_items if rest_can_ready(table, character, item)]
    if items:
        yield offer("Rest to mend one item", kind="rest", item=items)
    yield offer("Heal", kind="heal", bet=..., action=...)
    yield offer("Scrounge", kind="scrounge", bet=..., find=..., action=...)
    yield offer("Plan", kind="plan", bet=..., action=...)
    projects = [stack for stack in countdowns.running(table) if table.is_project(stack)]
    if projects:
        yield offer("Project", kind="project", bet=..., project=projects, action=...)


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the dealer's page has."""
    yield Offer("The team", "Add a character", Suggest(commands.Add, name=..., items=...), "roll")
    yield Offer("The scene", "Start downtime", Suggest(downtime.StartDowntime), "roll")
    if table.downtime:
        yield Offer("Downtime", "End downtime", Suggest(commands.EndDowntime), "due")
    for who in table.team:
        yield Offer("Harm", "Injure", Suggest(commands.Injure, who=who, limb=...), "card", who)
