"""Downtime: two activities each, more for a coin, and each resolves at once."""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.downtime import NoMarket, RuledOut, TownReached
from ledger.games.fallen_empire.events.items import EnchantmentEnded
from ledger.games.fallen_empire.events.tracks import Spent
from ledger.games.fallen_empire.rules import rolls
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Turn, decides, downtime

ACTIVITIES_EACH = 2


@decides(commands.StartDowntime)
def start(turn: Turn[Table], command: commands.StartDowntime) -> Events:
    yield downtime.begin(turn.table, ACTIVITIES_EACH)
    yield TownReached(command.no_market)
    if command.no_market:
        yield NoMarket()
    if command.rule_out:
        yield RuledOut(tuple(dict.fromkeys(command.rule_out)))
    yield from rolls.end_the_scene(turn)
    for who, character in turn.table.characters.items():
        yield from (EnchantmentEnded(who, item, faded=True) for item in character.enchanted)
        if character.present and (upkeep := min(command.upkeep, character.coins)):
            yield Spent(who, "coins", upkeep)


@decides(commands.EndDowntime)
def end(turn: Turn[Table], command: commands.EndDowntime) -> Events:
    downtime.require_open(turn.table)
    yield downtime.DowntimeEnded()
    yield from rolls.end_the_scene(turn)
