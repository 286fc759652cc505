"""What a player's page puts within one tap."""

from collections.abc import Iterator
from functools import partial

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.party import character_facts
from ledger.games.jackrealms.rules.payouts import choice_for
from ledger.games.jackrealms.state import Character, Payout, Table
from ledger.kit import Offer, Suggest, countdowns, downtime, equipment, panels, presence


def offers(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], panels.offering(who)
    obstacles = [stack for stack in countdowns.running(table) if not table.is_project(stack)]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    if character.hand:
        yield offer("Your hand", "Hit", commands.Hit).at("due")
        yield offer("Your hand", "Stand", commands.Stand).at("due")
        return
    yield from panels.due(_choices(table, character))
    if character.effort:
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


def _choices(table: Table, character: Character) -> Iterator[Offer]:
    who, offer = character.name, panels.offering(character.name)
    projects = [stack for stack in countdowns.running(table) if table.is_project(stack)]
    for label, fields in _payouts(table, character, character.payout) if character.payout else ():
        yield offer("Your payout", label, commands.Apply, **fields)
    if character.questions:
        yield offer(
            "Your questions", "Ask the dealer", commands.AskQuestion, question=..., answer=...
        )
        is_finder = character.payout and character.payout.find
        for name in () if is_finder else (name for name in table.team if name != who):
            yield offer("Your questions", f"Pass one to {name}", commands.Apply, give=(name,))
    if table.downtime and table.downtime.left(who):
        activity = partial(offer, "Downtime activity", command=commands.Activity)
        yield activity("Rest for up to 3 effort", kind="rest", chips=True)
        yield activity("Rest for 1 effort", kind="rest", point=True)
        for field, mendable in (
            ("limb", character_facts(table, character).injuries),
            ("item", character.spent),
        ):
            if mendable:
                yield activity(f"Rest to mend one {field}", kind="rest", **{field: list(mendable)})
        yield activity("Heal", kind="heal", bet=..., action=...)
        yield activity("Scrounge", kind="scrounge", bet=..., find=..., action=...)
        yield activity("Plan", kind="plan", bet=..., action=...)
        if projects:
            yield activity("Project", kind="project", bet=..., project=projects, action=...)


def _payouts(
    table: Table, holder: Character, payout: Payout
) -> Iterator[tuple[str, dict[str, object]]]:
    choice = choice_for(payout)
    for name in countdowns.running(table) if choice == "stack" else ():
        yield f"Take a chip off {name}", {choice: name}
    for name in table.team:
        other = table.characters[name]
        for limb in character_facts(table, other).injuries if choice == "limbs" else ():
            yield f"Heal {name}'s {limb}", {choice: ((name, limb),)}
        may_ready = choice == "items" and (other is holder or not holder.spent)
        for item in other.spent if may_ready else ():
            yield f"Ready {name}'s {item}", {choice: ((name, item),)}
        if choice == "give" and holder.joined not in other.finds:
            yield f"Give {payout.find} to {name}", {choice: (name,)}


def _for_gm(table: Table) -> Iterator[Offer]:
    yield Offer("The team", "Add a character", Suggest(commands.Add, name=..., items=...), "roll")
    yield Offer("The scene", "Start downtime", Suggest(downtime.StartDowntime), "roll")
    if table.downtime:
        yield Offer("Downtime", "End downtime", Suggest(commands.EndDowntime), "due")
    for who in table.team:
        yield Offer("Harm", "Injure", Suggest(commands.Injure, who=who, limb=...), "card", who)
