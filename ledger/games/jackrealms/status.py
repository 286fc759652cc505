"""Builds the Jackrealms status display, which `status` and the web page both show."""

from collections.abc import Iterator

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.downtime_offers import payout_offers
from ledger.games.jackrealms.events.hands import card_rows, describe_open_hand
from ledger.games.jackrealms.offers import gm_offers
from ledger.games.jackrealms.party import CharacterFacts, Party
from ledger.games.jackrealms.rules.guards import suggest_hit_or_stand
from ledger.games.jackrealms.rules.payouts import suggest_applying
from ledger.games.jackrealms.state import STARTING_EFFORT, Character, Table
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

DUNGEON_REMINDER = (
    "The dealer judges whether the team has left the dungeon, or made a place in it safe."
)


def panel(table: Table) -> Panel:
    party = Party.of(table)
    # Downtime activities are mentioned only when no hand or payout needs attention first.
    waiting_for = tuple(_unfinished_hands(table)) or tuple(_remaining_activities(table))
    return Panel(
        party=tuple(map(_card, party.characters.values())),
        underway=tuple(_hands_in_play(table)),
        owed=waiting_for,
        rests=party.rests,
        for_gm=gm_offers,
    )


def _hands_in_play(table: Table) -> Iterator[Underway]:
    for who, character in table.characters.items():
        if character.hand:
            title = f"{who}'s hand, for a bet of {character.hand.bet}"
            lines = (describe_open_hand(character.hand),)
            yield Underway(title, lines, card_rows(who, character.hand))


def _unfinished_hands(table: Table) -> Iterator[Owed]:
    """Yield a prompt for each hand that is in play, and for winnings that have not been used."""
    for who, character in table.characters.items():
        if character.hand:
            yield Owed(f"{who} must hit or stand", suggest_hit_or_stand(who))
        if character.present:
            yield from _unused_winnings(table, character)


def _unused_winnings(table: Table, character: Character) -> Iterator[Owed]:
    who = character.name
    if character.questions:
        yield Owed(
            f"{who} has {counted(character.questions, 'question')} to ask or pass on",
            (Suggest(commands.AskQuestion, who=who), Suggest(commands.Apply, who=who, give=...)),
        )
    if payout := character.payout:
        prize = "a chip off a stack" if character.has_plan else counted(payout.points, "point")
        # A page would turn the command into a form with nothing to choose.
        if any(payout_offers(table, character, payout)):
            yield Owed(f"{who} has won {prize}", (suggest_applying(who, payout),))


def _remaining_activities(table: Table) -> Iterator[Owed]:
    """Yield the prompt to take activities. In a dungeon, it first asks if the team is safe."""
    has_just_begun = table.downtime is not None and not table.downtime.taken
    for prompt in downtime.owed(table, table.team, commands.Activity):
        if has_just_begun and table.settings["realm"] == "dungeon":
            yield Owed(f"{DUNGEON_REMINDER} If so, there are activities to take", prompt.options)
        else:
            yield prompt


def _card(character: CharacterFacts) -> Card:
    # A plan's points are shown as questions instead.
    points = 0 if character.has_plan else character.payout
    injuries = [f"{limb} {condition}" for limb, condition in character.injuries.items()]
    limbs = [
        Reading(limb, condition, group="Limbs", glance=False)
        for limb, condition in character.limbs.items()
    ]
    readings = (
        Reading("Effort", character.effort, STARTING_EFFORT, chart=True),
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
