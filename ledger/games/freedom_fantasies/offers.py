"""Lists the buttons on a Freedom Fantasies player's page and on the GM's page."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.state import POOLS, RESOURCES, Character, Table
from ledger.kit import Offer, Suggest, panels, presence


def offers(table: Table, who: str) -> Iterator[Offer]:
    """Yield the buttons on one character's page."""
    character = table.characters[who]
    if not character.present:
        yield from panels.due(presence.offers(character))
        return
    yield from panels.due(_rest_offers(table, character))
    yield from _roll_offers(character)
    yield from _track_offers(character)


def _rest_offers(table: Table, character: Character) -> Iterator[Offer]:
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


def _roll_offers(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    form_fields = dict.fromkeys(("vs", "mod", "advantage", "disadvantage"), ...)
    for ability, bonus in character.sheet.abilities.items():
        roll = offer("Roll", ability.title(), commands.Roll, ability=ability, **form_fields)
        yield roll.at("roll", detail=f"{bonus:+}")
    yield offer("Roll", "Roll the d20", commands.Roll, **form_fields).at("roll")


def _track_offers(character: Character) -> Iterator[Offer]:
    offer = panels.offering(character.name)
    yield from panels.stepping(
        "Damage",
        offer("Damage", "Take Damage", commands.Damage, amount=...),
        offer("Damage", "Heal Damage", commands.Heal, amount=...),
    )
    for resource in (*RESOURCES, "momentum"):
        if character.limit(resource):
            label = resource.title()
            gain = offer("Tracks", f"Gain {label}", commands.Gain, resource=resource)
            spend = offer("Tracks", f"Spend {label}", commands.Spend, resource=resource)
            yield from panels.stepping(label, gain, spend)
    yield from panels.stepping(
        "Stress",
        offer("Tracks", "Gain Stress", commands.Mark, track="stress"),
        offer("Tracks", "Lose Stress", commands.Clear, track="stress"),
    )


def gm_offers(table: Table) -> Iterator[Offer]:
    """Yield the buttons that only the GM's page has."""
    sheet_fields = dict.fromkeys(("name", "hp", *RESOURCES, "abilities"), ...)
    yield Offer("The party", "Add a character", Suggest(commands.Add, **sheet_fields), "roll")
    yield Offer("The scene", "Rest", Suggest(commands.BeginRest, length=...), "roll")
    for pool in POOLS:
        gain = Offer("Pools", f"Gain {pool.title()}", Suggest(commands.Gain, resource=pool))
        spend = Offer("Pools", f"Spend {pool.title()}", Suggest(commands.Spend, resource=pool))
        yield from panels.stepping(pool.title(), gain, spend)
    if table.rest:
        if table.rest == "long":
            finish = Suggest(commands.FinishRest, inn=...)
        else:
            names = [character.name for character in table.party]
            finish = Suggest(commands.FinishRest, resting=[*names, "all", "nobody"])
        heading = f"The {table.rest} rest"
        yield Offer(heading, "Finish the rest", finish, "due")
        yield Offer(
            heading, "Interrupt the rest", Suggest(commands.InterruptRest, reason=...), "due"
        )
