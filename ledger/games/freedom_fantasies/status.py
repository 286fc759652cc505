"""The table at a glance, as JSON, and as a player's choices."""

from collections.abc import Iterator
from typing import Any

from ledger.core.text import counted, listed
from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.rests import would_benefit
from ledger.games.freedom_fantasies.state import MOST_STRESS, POOLS, RESOURCES, Character, Table
from ledger.mechanics.panel import Action, Card, Field, Owed, Panel, Reading, Underway


def panel(table: Table) -> Panel:
    pools = tuple(Reading(pool.title(), getattr(table, pool), chart=True) for pool in POOLS)
    party = tuple(map(_card, table.characters.values()))
    if table.rest is None:
        return Panel(pools, party)
    if table.rest == "long":
        line = f"It will take {counted(len(table.party), 'Supply', 'Supplies')}, unless at an inn."
    else:
        line = (
            "It would benefit "
            f"{listed(each.name for each in table.party if would_benefit(each)) or 'nobody'}."
        )
    owed = Owed("Finish or interrupt the rest", "ledger rest finish")
    return Panel(pools, party, underway=(Underway(f"A {table.rest} rest", (line,)),), owed=(owed,))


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
        Reading("State", each.state, glance=False),
        Reading("Hit Points", each.sheet.hp, glance=False, alias="hp"),
        Reading("Abilities", _abilities(each), glance=False),
        Reading("Player", each.player, glance=False),
    )
    alerts = () if each.state == "active" else ("story ended" if each.ended else each.state,)
    return Card(str(each.joined), each.name, _abilities(each), alerts, readings, each.ended)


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
                    for key in ("state", "damage", "stress", "momentum", "short_rest_ready")
                },
                **{key: {"value": each.has(key), "max": each.limit(key)} for key in RESOURCES},
                "hp": each.sheet.hp,
                "abilities": each.sheet.abilities,
            }
            for name, each in table.characters.items()
        },
    }


def actions(table: Table, who: str) -> Iterator[Action]:
    character = table.characters[who]
    if character.ended:
        return
    fields = (
        Field("ability", "Ability", "choice", tuple(character.sheet.abilities)),
        Field("vs", "DC", "number", required=True),
        *(
            Field(name, label, "number")
            for name, label in (
                ("mod", "Modifier"),
                ("advantage", "Advantages"),
                ("disadvantage", "Disadvantages"),
            )
        ),
    )
    yield Action("Roll", "Roll the d20", commands.Roll(who), fields, rolls=True)
    amount = Field("amount", "How much", "text", required=True)
    yield Action("Damage", "Take Damage", commands.Damage(who, "1"), (amount,), rolls=True)
    yield Action("Damage", "Heal Damage", commands.Heal(who, "1"), (amount,), rolls=True)
    for resource in (*RESOURCES, "momentum"):
        if character.limit(resource):
            yield Action("Tracks", f"Spend {resource.title()}", commands.Spend(who, resource))
            yield Action("Tracks", f"Gain {resource.title()}", commands.Gain(who, resource))
    yield Action("Tracks", "Gain Stress", commands.Mark(who, "stress"))
    yield Action("Tracks", "Lose Stress", commands.Clear(who, "stress"))
