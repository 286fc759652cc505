"""The table at a glance, as JSON, and as a player's choices."""

from collections.abc import Iterator
from typing import Any

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.rests import beds, is_unasked, undecided
from ledger.games.freedom_fantasies.state import (
    MOST_STRESS,
    POOLS,
    RESOURCES,
    Character,
    Choice,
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
    counted,
    listed,
    panels,
    presence,
    reminds,
)

HEADINGS: dict[Choice | None, str] = {
    "take": "Taking the benefit",
    "camp": "Camping",
    "lodge": "Lodging",
    "without": "Going without",
    "pass": "Passing",
    None: "Yet to say",
}


def panel(table: Table) -> Panel:
    pools = tuple(Reading(pool.title(), getattr(table, pool), chart=True) for pool in POOLS)
    party = tuple(map(_card, table.characters.values()))
    rests = panels.Rests(_resting(table)) if table.rest else panels.Rests()
    return Panel(pools, party, rests=rests, owed=tuple(_owed(table)), for_gm=_for_gm)


def _resting(table: Table) -> panels.Resting:
    if table.rest == "long":
        choices: dict[str, Choice | None] = dict(beds(table, commands.FinishRest()))
        cost = counted(list(choices.values()).count("camp"), "Supply", "Supplies")
        start = f"It will take {cost}, unless at an inn."
    else:
        choices = {each.name: each.choice for each in table.party if each.would_benefit}
        start = "" if choices else "Nobody could gain from it."
    lines = (
        f"{heading}: {listed(names)}."
        for choice, heading in HEADINGS.items()
        if (names := [who for who in choices if choices[who] == choice])
    )
    return panels.Resting(f"{table.rest} rest", remark=" ".join((start, *lines)).strip())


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


def _card(each: Character) -> Card:
    readings = (
        Reading("Damage", each.damage, each.sheet.hp, harmful=True, chart=True),
        Reading("Stress", each.stress, MOST_STRESS, harmful=True, chart=True),
        *(
            Reading(
                name.title(),
                each.has(name),
                each.limit(name),
                glance=each.limit(name) > 0,
                chart=name == "momentum",
            )
            for name in (*RESOURCES, "momentum")
        ),
        Reading(
            "Short rest",
            "ready" if each.short_rest_ready else "used",
            glance=not each.short_rest_ready,
            alias="short rest ready",
        ),
        presence.reading(each),
        Reading("Hit Points", each.sheet.hp, glance=False, alias="hp"),
        Reading("Abilities", _abilities(each), glance=False),
        Reading("Player", each.player, glance=False),
    )
    alerts = ("story ended",) if each.ended else each.alerts
    return Card(str(each.joined), each.name, _abilities(each), alerts, readings, not each.present)


def _abilities(character: Character) -> str:
    return ", ".join(f"{name} {bonus:+}" for name, bonus in character.sheet.abilities.items())


def facts(table: Table) -> dict[str, Any]:
    return {
        **{pool: getattr(table, pool) for pool in POOLS},
        "rest": table.rest and {"length": table.rest},
        "characters": {
            name: {
                **{
                    key: getattr(each, key)
                    for key in ("state", "away", "damage", "stress", "momentum", "short_rest_ready")
                },
                "rest_choice": each.choice,
                **{key: {"value": each.has(key), "max": each.limit(key)} for key in RESOURCES},
                "hp": each.sheet.hp,
                "abilities": each.sheet.abilities,
            }
            for name, each in table.characters.items()
        },
    }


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
