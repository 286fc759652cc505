"""The table at a glance, as JSON, and as a player's choices."""

from collections.abc import Iterator
from typing import Any

from ledger.games.freedom_fantasies import commands
from ledger.games.freedom_fantasies.rules.rests import would_benefit
from ledger.games.freedom_fantasies.state import MOST_STRESS, POOLS, RESOURCES, Character, Table
from ledger.kit import Card, Offer, Owed, Panel, Reading, Suggest, counted, listed
from ledger.mechanics import presence
from ledger.mechanics.panel import Resting, Rests, offering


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
    owed = Owed("Finish or interrupt the rest", (Suggest(commands.FinishRest),))
    return Panel(
        pools, party, rests=Rests(Resting(f"{table.rest} rest", remark=line)), owed=(owed,)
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
                **{key: {"value": each.has(key), "max": each.limit(key)} for key in RESOURCES},
                "hp": each.sheet.hp,
                "abilities": each.sheet.abilities,
            }
            for name, each in table.characters.items()
        },
    }


def offers(table: Table, who: str) -> Iterator[Offer]:
    character, offer = table.characters[who], offering(who)
    if not character.present:
        yield from presence.offers(character)
        return
    asked = dict.fromkeys(("ability", "vs", "mod", "advantage", "disadvantage"), ...)
    yield offer("Roll", "Roll the d20", commands.Roll, **asked)
    yield offer("Damage", "Take Damage", commands.Damage, amount=...)
    yield offer("Damage", "Heal Damage", commands.Heal, amount=...)
    for name in filter(character.limit, (*RESOURCES, "momentum")):
        yield offer("Tracks", f"Spend {name.title()}", commands.Spend, resource=name)
        yield offer("Tracks", f"Gain {name.title()}", commands.Gain, resource=name)
    yield offer("Tracks", "Gain Stress", commands.Mark, track="stress")
    yield offer("Tracks", "Lose Stress", commands.Clear, track="stress")
