"""The table at a glance, and as JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events import in_play
from ledger.games.jackrealms.rules.guards import playing
from ledger.games.jackrealms.rules.payouts import applying
from ledger.games.jackrealms.state import CONDITIONS, EFFORT, Character, Table
from ledger.kit import (
    Card,
    Offer,
    Owed,
    Panel,
    Reading,
    Suggest,
    Underway,
    counted,
    downtime,
    equipment,
    panels,
    presence,
)

SAFETY = "The dealer judges whether the team has left the dungeon, or made a place in it safe."


def panel(table: Table) -> Panel:
    underway: list[Underway] = []
    owed: list[Owed] = []
    for who, each in table.characters.items():
        if each.hand:
            underway.append(
                Underway(f"{who}'s hand, for a bet of {each.hand.bet}", (in_play(each.hand),))
            )
            owed.append(Owed(f"{who} must hit or stand", playing(who)))
        owed += _winnings(each) if each.present else ()
    if not owed:
        owed += _activities(table)
    party = tuple(_card(table, each) for each in table.characters.values())
    rests = downtime.rests(table, table.team)
    return Panel((), party, (), tuple(underway), tuple(owed), rests, _for_gm)


def _for_gm(table: Table) -> Iterator[Offer]:
    yield Offer("The team", "Add a character", Suggest(commands.Add, name=..., items=...), "roll")
    yield Offer("The scene", "Start downtime", Suggest(downtime.StartDowntime), "roll")
    if table.downtime:
        yield Offer("Downtime", "End downtime", Suggest(commands.EndDowntime), "due")
    for who in table.team:
        yield Offer("Harm", "Injure", Suggest(commands.Injure, who=who, limb=...), "card", who)


def _winnings(character: Character) -> Iterator[Owed]:
    who, payout = character.name, character.payout
    if character.questions:
        yield Owed(
            f"{who} has {counted(character.questions, 'question')} to ask or pass on",
            (Suggest(commands.AskQuestion, who=who), Suggest(commands.Apply, who=who, give=...)),
        )
    if payout:
        won = "a chip off a stack" if character.has_plan else counted(payout.points, "point")
        yield Owed(f"{who} has won {won}", (applying(who, payout),))


def _activities(table: Table) -> Iterator[Owed]:
    for owed in downtime.owed(table, table.team, commands.Activity):
        is_new = table.downtime and not table.downtime.taken
        if is_new and table.settings["realm"] == "dungeon":
            yield Owed(f"{SAFETY} If so, there are activities to take", owed.options)
        else:
            yield owed


def limbs(table: Table, character: Character) -> dict[str, str]:
    return {
        limb: CONDITIONS[injury]
        for limb, injury in zip(table.limbs, character.injuries, strict=True)
    }


def hurt(table: Table, character: Character) -> dict[str, str]:
    return {limb: each for limb, each in limbs(table, character).items() if each != "fresh"}


def _card(table: Table, each: Character) -> Card:
    points = each.payout.points if each.payout and not each.has_plan else 0
    readings = (
        Reading("Effort", each.effort, EFFORT, chart=True),
        Reading("Payout", points, glance=points > 0),
        Reading("Questions", each.questions, glance=each.questions > 0),
        panels.words(
            "Injuries", [f"{limb} {condition}" for limb, condition in hurt(table, each).items()]
        ),
        equipment.reading(each),
        *(
            Reading(limb, condition, group="Limbs", glance=False)
            for limb, condition in limbs(table, each).items()
        ),
        panels.words("Scrounged", each.scrounged, glance=False),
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
            "questions": each.questions,
            "limbs": limbs(table, each),
            "equipment": each.equipment,
            "scrounged": sorted(each.scrounged),
            "hand": to_builtins(each.hand),
        }
        for name, each in table.characters.items()
    }
    return {"downtime": downtime.facts(table, table.team), "characters": characters}
