"""Builds the Jackrealms panel, and the buttons on the GM's page."""

from collections.abc import Iterator

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.hands import in_play
from ledger.games.jackrealms.offers import _for_gm
from ledger.games.jackrealms.party import CharacterFacts, Party
from ledger.games.jackrealms.rules.guards import playing
from ledger.games.jackrealms.rules.payouts import applying
from ledger.games.jackrealms.state import EFFORT, Character, Table
from ledger.kit import (
    Card,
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
    for who, character in table.characters.items():
        if character.hand:
            underway.append(
                Underway(
                    f"{who}'s hand, for a bet of {character.hand.bet}", (in_play(character.hand),)
                )
            )
            owed.append(Owed(f"{who} must hit or stand", playing(who)))
        owed += _winnings(character) if character.present else ()
    if not owed:
        owed += _activities(table)
    party = Party.of(table)
    return Panel(
        party=tuple(map(_card, party.characters.values())),
        underway=tuple(underway),
        owed=tuple(owed),
        rests=party.rests,
        for_gm=_for_gm,
    )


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


def _card(character: CharacterFacts) -> Card:
    points = 0 if character.has_plan else character.payout
    injuries = [f"{limb} {condition}" for limb, condition in character.injuries.items()]
    limbs = [
        Reading(limb, condition, group="Limbs", glance=False)
        for limb, condition in character.limbs.items()
    ]
    readings = (
        Reading("Effort", character.effort, EFFORT, chart=True),
        Reading("Payout", points, glance=points > 0),
        Reading("Questions", character.questions, glance=character.questions > 0),
        panels.words("Injuries", injuries),
        equipment.reading(character.equipment),
        *limbs,
        panels.words("Scrounged", character.scrounged, glance=False),
        presence.reading(character),
        Reading("Player", character.player, glance=False),
    )
    gone = not character.present
    return Card(str(character.joined), character.name, "", character.alerts, readings, gone)
