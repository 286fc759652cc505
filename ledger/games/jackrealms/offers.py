"""What a player may do from their own page."""

from collections.abc import Iterator

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.rules.payouts import choice_for
from ledger.games.jackrealms.state import Character, Payout, Table
from ledger.games.jackrealms.status import hurt
from ledger.mechanics.countdowns import running
from ledger.mechanics.equipment import READY
from ledger.mechanics.panel import Action, Field

BET = Field("bet", "Bet", "number", required=True)


def actions(table: Table, who: str) -> Iterator[Action]:
    character = table.characters[who]
    if character.dead:
        return
    stacks = running(table)
    if character.hand:
        yield Action("Your hand", "Hit", commands.Hit(who), rolls=True)
        yield Action("Your hand", "Stand", commands.Stand(who), rolls=True)
        return
    if character.payout:
        yield from _payouts(table, who, character.payout, stacks)
    if table.downtime and table.downtime.left(who):
        yield from _activities(table, character, stacks)
    yield Action(
        "Action",
        "Deal a hand",
        commands.Action(who),
        (BET, Field("stack", "Against", "choice", stacks)),
        rolls=True,
    )
    yield Action("Tracks", "Spend effort", commands.Spend(who, "effort"))
    yield Action(
        "Tracks",
        "Take an injury",
        commands.Injure(who, ""),
        (Field("limb", "Limb", "choice", table.limbs, required=True),),
    )
    for item, state in character.equipment.items():
        if state == READY:
            yield Action("Items", f"Spend {item}", commands.SpendItem(who, item))


def _activities(table: Table, character: Character, stacks: tuple[str, ...]) -> Iterator[Action]:
    who, group = character.name, "Downtime activity"
    yield Action(group, "Rest for up to 3 effort", commands.Activity(who, "rest", chips=True))
    yield Action(group, "Rest for 1 effort", commands.Activity(who, "rest", point=True))
    for field, options in (("limb", tuple(hurt(table, character))), ("item", character.spent)):
        if options:
            choice = Field(field, field.title(), "choice", options, required=True)
            yield Action(
                group, f"Rest to mend one {field}", commands.Activity(who, "rest"), (choice,)
            )
    asks = {"heal": (), "scrounge": (Field("find", "A new item to find", "text"),), "plan": ()}
    if stacks:
        asks["project"] = (Field("project", "Project", "choice", stacks, required=True),)
    for kind, fields in asks.items():
        yield Action(group, kind.title(), commands.Activity(who, kind), (BET, *fields), rolls=True)


def _payouts(table: Table, who: str, payout: Payout, stacks: tuple[str, ...]) -> Iterator[Action]:
    group, choice = f"Your payout of {payout.points}", choice_for(payout)
    if choice == "stack":
        yield from (
            Action(group, f"Take a chip off {name}", commands.Apply(who, stack=name))
            for name in stacks
        )
    for name in table.living:
        other = table.characters[name]
        if choice == "limbs":
            yield from (
                Action(group, f"Heal {name}'s {limb}", commands.Apply(who, ((name, limb),)))
                for limb in hurt(table, other)
            )
        elif choice == "items":
            yield from (
                Action(group, f"Ready {name}'s {item}", commands.Apply(who, items=((name, item),)))
                for item in other.spent
            )
        elif choice == "give" and payout.find not in other.equipment:
            yield Action(group, f"Give {payout.find} to {name}", commands.Apply(who, give=(name,)))
