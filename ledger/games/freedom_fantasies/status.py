"""Builds the Freedom Fantasies panel, its reminders, and the buttons that the page offers."""

from collections.abc import Iterator

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.party import CharacterFacts, Party
from ledger.games.freedom_fantasies.rules.rests import is_unasked, undecided
from ledger.games.freedom_fantasies.state import (
    MOST_MOMENTUM,
    MOST_STRESS,
    POOLS,
    RESOURCES,
    Character,
    Table,
)
from ledger.kit import (
    Card,
    Offer,
    Outcome,
    Owed,
    Panel,
    Reading,
    Suggest,
    cached_by_identity,
    listed,
    panels,
    parties,
    presence,
    reminds,
)


def panel(table: Table) -> Panel:
    party = Party.of(table)
    return Panel(
        readings=(
            Reading("Supplies", party.supplies, chart=True),
            Reading("Tension", party.tension, chart=True),
        ),
        party=tuple(map(_card, party.characters.values())),
        rests=party.rests,
        owed=tuple(_owed(table)),
        for_gm=_for_gm,
    )


def _owed(table: Table) -> Iterator[Owed]:
    names = undecided(table)
    if table.rest:
        finish = Suggest(commands.FinishRest)
        if table.rest == "short" and is_unasked(table):
            finish = Suggest(commands.FinishRest, resting=["NAMES", "all", "nobody"])
        yield Owed("Finish or interrupt the rest", (finish,))
    elif table.roused and names:
        take = Suggest(commands.TakeBenefit, who=names[0] if len(names) == 1 else names)
        yield Owed("Before the conflict, there is time for a short rest's benefit", (take,))


@reminds
def left_out_of_the_rest(outcome: Outcome[Table]) -> Iterator[Owed]:
    """Name those who were left out of a short rest only because they had not spoken."""
    command = outcome.step.command
    if not isinstance(command, commands.FinishRest) or outcome.before.rest != "short":
        return
    silent = [name for name in undecided(outcome.before) if name in undecided(outcome.after)]
    if silent and command.among == "willing" and not command.resting:
        has = "have" if silent[1:] else "has"
        yield Owed(
            f"{listed(silent)} {has} not chosen, so the benefit keeps for a later short rest. "
            "An undo opens this one again.",
            (),
        )


@cached_by_identity(size=128)
def _card(character: CharacterFacts) -> Card:
    abilities = ", ".join(f"{name} {bonus:+}" for name, bonus in character.abilities.items())
    is_ready = character.short_rest_ready
    readings = (
        Reading("Damage", character.damage, character.hp, harmful=True, chart=True),
        Reading("Stress", character.stress, MOST_STRESS, harmful=True, chart=True),
        _resource("Stamina", character.stamina),
        _resource("Mana", character.mana),
        _resource("Will", character.will),
        _resource("Favors", character.favors),
        Reading("Momentum", character.momentum, MOST_MOMENTUM, chart=True),
        Reading(
            "Short rest",
            "ready" if is_ready else "used",
            glance=not is_ready,
            alias="short rest ready",
        ),
        presence.reading(character),
        Reading("Hit Points", character.hp, glance=False, alias="hp"),
        Reading("Abilities", abilities, glance=False),
        Reading("Player", character.player, glance=False),
    )
    alerts = ("story ended",) if character.state == "ended" else character.alerts
    gone = not character.present
    return Card(str(character.joined), character.name, abilities, alerts, readings, gone)


def _resource(label: str, resource: parties.Resource) -> Reading:
    return Reading(label, resource.value, resource.max, glance=resource.max > 0)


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
