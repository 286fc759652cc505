"""The table at a glance, and as JSON."""

from typing import Any

from msgspec import to_builtins

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events import in_play
from ledger.games.jackrealms.rules.payouts import applying
from ledger.games.jackrealms.rules.standing import playing
from ledger.games.jackrealms.state import CONDITIONS, EFFORT, Character, Table
from ledger.kit import Card, Owed, Panel, Reading, Underway, counted
from ledger.mechanics import downtime, equipment, presence
from ledger.mechanics.panel import words


def panel(table: Table) -> Panel:
    underway, owed = [], []
    for who, each in table.characters.items():
        if each.hand:
            underway.append(
                Underway(f"{who}'s hand, for a bet of {each.hand.bet}", (in_play(each.hand),))
            )
            owed.append(Owed(f"{who} must hit or stand", playing(who)))
        if each.payout and each.present:
            what = "question" if each.payout.purpose == "plan" else "point"
            owed.append(
                Owed(
                    f"{who} has won {counted(each.payout.points, what)}",
                    (applying(who, each.payout),),
                )
            )
    if not owed:
        owed += downtime.owed(table, table.team, commands.Activity)
    party = tuple(_card(table, each) for each in table.characters.values())
    return Panel((), party, (), tuple(underway), tuple(owed), downtime.rests(table, table.team))


def limbs(table: Table, character: Character) -> dict[str, str]:
    return {
        limb: CONDITIONS[injury]
        for limb, injury in zip(table.limbs, character.injuries, strict=True)
    }


def hurt(table: Table, character: Character) -> dict[str, str]:
    return {limb: each for limb, each in limbs(table, character).items() if each != "fresh"}


def _card(table: Table, each: Character) -> Card:
    readings = (
        Reading("Effort", each.effort, EFFORT, chart=True),
        Reading("Payout", each.payout.points if each.payout else 0, glance=each.payout is not None),
        words("Injuries", [f"{limb} {condition}" for limb, condition in hurt(table, each).items()]),
        equipment.reading(each),
        *(
            Reading(limb, condition, group="Limbs", glance=False)
            for limb, condition in limbs(table, each).items()
        ),
        words("Scrounged", each.scrounged, glance=False),
        presence.reading(each),
        Reading("Player", each.player, glance=False),
    )
    return Card(str(each.joined), each.name, "", each.alerts, readings, not each.present)


def facts(table: Table) -> dict[str, Any]:
    characters = {
        name: {
            "state": each.state,
            "away": each.away,
            "effort": each.effort,
            "payout": each.payout.points if each.payout else 0,
            "limbs": limbs(table, each),
            "equipment": each.equipment,
            "scrounged": sorted(each.scrounged),
            "hand": to_builtins(each.hand),
        }
        for name, each in table.characters.items()
    }
    return {"downtime": downtime.facts(table, table.team), "characters": characters}
