"""Lists the buttons on the pages."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.state import POOLS, RESOURCES, Character, Table
from ledger.kit import Offer, Suggest, panels, presence


def offers(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], panels.offering(who)
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    yield from panels.due(_rest_choices(table, character))
    asked = dict.fromkeys(("vs", "mod", "advantage", "disadvantage"), ...)
    for ability, bonus in character.sheet.abilities.items():
        roll = offer("Roll", ability.title(), commands.Roll, ability=ability, **asked)
        yield roll.at("roll", detail=f"{bonus:+}")
    yield offer("Roll", "Roll the d20", commands.Roll, **asked).at("roll")
    yield from panels.stepping(
        "Damage",
        offer("Damage", "Take Damage", commands.Damage, amount=...),
        offer("Damage", "Heal Damage", commands.Heal, amount=...),
    )
    for name in filter(character.limit, (*RESOURCES, "momentum")):
        gain = offer("Tracks", f"Gain {name.title()}", commands.Gain, resource=name)
        spend = offer("Tracks", f"Spend {name.title()}", commands.Spend, resource=name)
        yield from panels.stepping(name.title(), gain, spend)
    yield from panels.stepping(
        "Stress",
        offer("Tracks", "Gain Stress", commands.Mark, track="stress"),
        offer("Tracks", "Lose Stress", commands.Clear, track="stress"),
    )


def _rest_choices(table: Table, character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    if table.rest == "long":
        yield offer("The long rest", "Camp, for 1 Supply", commands.Camp)
        yield offer("The long rest", "Lodge, if there is a bed to be had", commands.Lodge)
        yield offer("The long rest", "Go without, for 4 Stress", commands.GoWithout)
        yield offer("The long rest", "Sit it out", commands.PassRest)
    elif (table.rest or table.roused) and character.would_benefit:
        if character.choice != "take":
            yield offer("The short rest's benefit", "Take it", commands.TakeBenefit)
        if table.rest and character.choice != "pass":
            yield offer("The short rest's benefit", "Keep it for later", commands.PassRest)


def _for_gm(table: Table) -> Iterator[Offer]:
    sheet = dict.fromkeys(("name", "hp", *RESOURCES, "abilities"), ...)
    yield Offer("The party", "Add a character", Suggest(commands.Add, **sheet), "roll")
    yield Offer("The scene", "Rest", Suggest(commands.BeginRest, length=...), "roll")
    for pool in POOLS:
        gain = Offer("Pools", f"Gain {pool.title()}", Suggest(commands.Gain, resource=pool))
        spend = Offer("Pools", f"Spend {pool.title()}", Suggest(commands.Spend, resource=pool))
        yield from panels.stepping(pool.title(), gain, spend)
    if table.rest:
        asked = {"inn": ...} if table.rest == "long" else {"resting": ...}
        heading = f"The {table.rest} rest"
        yield Offer(heading, "Finish the rest", Suggest(commands.FinishRest, **asked), "due")
        yield Offer(heading, "Interrupt it", Suggest(commands.InterruptRest, reason=...), "due")
