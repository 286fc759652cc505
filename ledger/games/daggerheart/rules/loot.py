"""Giving out loot and gold, handing them over, and rolling for random loot."""

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.loot import DICE_BY_RARITY, STASH, holder_of
from ledger.games.daggerheart.events import loot as events
from ledger.games.daggerheart.rules.guards import require_living
from ledger.games.daggerheart.stat_blocks import Loot
from ledger.games.daggerheart.state import HANDFULS, MOST_GOLD, Table
from ledger.kit import (
    Events,
    Omit,
    Refusal,
    Suggest,
    Turn,
    counted,
    decides,
    limits,
    names,
    same_as,
)

MOST_OF_ONE_CONSUMABLE = 5


@decides(commands.GiveLoot)
def give(turn: Turn[Table], command: commands.GiveLoot) -> Events:
    table = turn.table
    if command.giver == command.who:
        raise Refusal(f"{command.who} would be both giving and getting.", "Name someone else.")
    if command.who in table.characters:
        require_living(table, command.who)
    # The dead and the retired can still hand things over: the party takes them.
    who = command.who if command.who in table.characters else ""
    giver = command.giver if command.giver is None or command.giver in table.characters else ""
    is_counted = command.giver and command.thing in holder_of(table, command.giver).counts
    if command.thing in HANDFULS and not is_counted:
        yield events.GoldGiven(who, _handfuls_to_give(turn, command), giver)
    else:
        amount, name, loot = _things_to_give(turn, command)
        yield events.LootGiven(who, amount, giver, name, loot)


def _handfuls_to_give(turn: Turn[Table], command: commands.GiveLoot) -> int:
    handfuls = command.amount * HANDFULS[command.thing]
    if command.giver:
        held = holder_of(turn.table, command.giver).gold
        cause = (
            f"{command.giver} has {counted(held, 'handful')} of gold, and this takes {handfuls:,}."
        )
        handfuls = turn.afford(handfuls, held, cause, "Give less.")
    most = MOST_GOLD if command.who in turn.table.characters else limits.NUMBER
    room = most - holder_of(turn.table, command.who).gold
    if handfuls > room:
        cause = f"{command.who} has room for only {counted(room, 'more handful')} of gold."
        raise Refusal(cause, "Give the rest to the stash, or to someone else.")
    return handfuls


def _things_to_give(turn: Turn[Table], command: commands.GiveLoot) -> tuple[int, str, Loot | None]:
    """Return how many are given, under which name, and what is known of them."""
    name = command.thing
    amount = command.amount
    loot = command.printed
    recipient = holder_of(turn.table, command.who)
    if command.giver:
        giver = holder_of(turn.table, command.giver)
        held = giver.counts.get(name, 0)
        cause = f"{command.giver} has {held} of {name}, and this takes {amount}."
        if not held:
            raise Refusal(cause, Omit(command, "giver"))
        amount = turn.afford(amount, held, cause, "Give fewer.")
        loot = giver.loot.get(name)
    own_name = same_as(name, recipient.counts) or name
    names.require_room(len({*recipient.counts, own_name}), "thing")
    count = recipient.counts.get(own_name, 0) + amount
    if count > limits.NUMBER:
        raise Refusal(f"a count is at most {limits.NUMBER:,}.", "Give fewer.")
    if loot and isinstance(recipient, Character):
        _require_room_for(recipient, own_name, loot, count)
    return amount, name, loot


def _require_room_for(character: Character, name: str, loot: Loot, count: int) -> None:
    who = character.name
    to_stash = Suggest(commands.GiveLoot, "The stash has no limit", who=STASH, thing=name)
    if loot.consumable and count > MOST_OF_ONE_CONSUMABLE:
        cause = f"{who} would have {count} of {name}, and holds at most {MOST_OF_ONE_CONSUMABLE}."
        raise Refusal(cause, to_stash)
    relics = [other for other, thing in character.carried.items() if thing.relic]
    if loot.relic and (relics or count > 1):
        has_one = f", and has {relics[0]}" if relics else ""
        raise Refusal(f"{who} can carry only one relic{has_one}.", to_stash)


@decides(commands.RollLoot)
def roll_loot(turn: Turn[Table], command: commands.RollLoot) -> Events:
    if not command.found_by:
        raise Refusal(
            f"the library has no {command.kind} with a number to roll.",
            "Add the SRD's lists to it, or give homebrew a roll.",
        )
    count = DICE_BY_RARITY[command.rarity] + command.more
    faces = tuple(turn.dice.roll("loot", 12) for _ in range(count))
    found = command.found_by.get(sum(faces), ())
    yield events.LootRolled(command.rarity, command.kind, faces, found)
