"""Rules for starting and ending a downtime. What characters do in it is in `activities.py`.

When a downtime starts, the previous one's assets and enchantments expire. The GM says whether the
place has a market, which activities it does not allow, and whether living there costs anything.
"""

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.downtime import ActivitiesRuledOut, NoMarket, PlaceReached
from ledger.games.fallen_empire.events.items import EnchantmentEnded
from ledger.games.fallen_empire.events.tracks import Spent
from ledger.games.fallen_empire.rules.rolls import end_scene
from ledger.games.fallen_empire.state import Table
from ledger.kit import Events, Turn, decides, downtime

FREE_ACTIVITIES = 2  # for each character


@decides(commands.StartDowntime)
def start_downtime(turn: Turn[Table], command: commands.StartDowntime) -> Events:
    yield downtime.begin(turn.table, FREE_ACTIVITIES)
    yield PlaceReached(command.no_market)
    if command.no_market:
        yield NoMarket()
    if command.rule_out:
        without_repeats = tuple(dict.fromkeys(command.rule_out))
        yield ActivitiesRuledOut(without_repeats)
    yield from end_scene(turn.table)
    for who, character in turn.table.characters.items():
        for item in character.enchanted:
            yield EnchantmentEnded(who, item, faded=True)
        upkeep = min(command.upkeep, character.coins)
        if character.present and upkeep:
            yield Spent(who, "coins", upkeep)


@decides(commands.EndDowntime)
def end_downtime(turn: Turn[Table], command: commands.EndDowntime) -> Events:
    downtime.require_open(turn.table)
    yield downtime.DowntimeEnded()
    yield from end_scene(turn.table)
