"""Effort, limbs and items."""

from msgspec.structs import asdict

from ledger.games.jackrealms import commands, events
from ledger.games.jackrealms.rules.guards import alive, present, require_no_hand
from ledger.games.jackrealms.state import EFFORT, LOST, VITALS, Table
from ledger.kit import (
    Events,
    Refusal,
    Suggest,
    Turn,
    after,
    characters,
    countdown_events,
    countdowns,
    decides,
    equipment,
    require_new,
    sessions,
)

BUY_IN_INJURIES = 3


@decides(commands.Add)
def add(turn: Turn[Table], command: commands.Add) -> Events:
    require_new(command.name, turn.table.characters, "character")
    items: list[str] = []
    for item in command.items:
        items.append(equipment.another(item, items))
    yield events.CharacterAdded(command.name, turn.number, tuple(items), command.player or "")


@decides(commands.Set)
def set_names(turn: Turn[Table], command: commands.Set) -> Events:
    if characters.given(command):
        yield events.PlayerNamed(command.who, command.player or "")
    yield from characters.rename(turn.table, command.who, command.name)


@decides(commands.AddStack)
def add_stack(turn: Turn[Table], command: commands.AddStack) -> Events:
    for added in countdowns.begin(turn, command, "stack"):
        yield events.StackSetOut(**asdict(added))


@after(sessions.SessionStarted)
def renew_effort(turn: Turn[Table], event: sessions.SessionStarted) -> Events:
    for who in turn.table.living:
        # Or the new session's effort would hand the bet back.
        require_no_hand(turn.table.characters[who])
    if turn.table.living:
        yield events.EffortRenewed(tuple(turn.table.living))


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield events.EffortGained(alive(turn.table, command.holder()).name, "effort", command.amount)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spent(turn, command.holder(), command.amount)


def spent(turn: Turn[Table], who: str, amount: int) -> events.EffortSpent:
    effort = present(turn.table, who).effort
    hint = f"Use at most {effort}." if effort else Suggest(commands.BuyIn, who=who)
    return events.EffortSpent(
        who,
        "effort",
        turn.afford(amount, effort, f"{who} has {effort} effort, and this takes {amount}.", hint),
    )


@decides(commands.BuyIn)
def buy_in(turn: Turn[Table], command: commands.BuyIn) -> Events:
    who, character = command.who, present(turn.table, command.who)
    require_no_hand(character)
    if character.effort:
        raise Refusal(f"{who} still has chips, and buys in only at 0 effort.", "Play those first.")
    if len(command.limbs) != BUY_IN_INJURIES:
        raise Refusal(
            f"buying in takes three injuries, not {len(command.limbs)}.",
            Suggest(commands.BuyIn, who=who),
        )
    yield events.BoughtIn(who)
    yield events.EffortGained(who, "effort", EFFORT)
    for limb in command.limbs:
        yield from _injure(turn, who, limb, 1)


@decides(commands.Injure)
def injure(turn: Turn[Table], command: commands.Injure) -> Events:
    yield from _injure(turn, alive(turn.table, command.who).name, command.limb, command.steps)


def _injure(turn: Turn[Table], who: str, limb: str, steps: int) -> Events:
    character, place = turn.table.characters[who], turn.table.limbs.index(limb)
    if character.injuries[place] == LOST:
        raise Refusal(f"{who}'s {limb} is lost already.", "Choose another limb.")
    condition = min(LOST, character.injuries[place] + steps)
    yield events.Injured(who, limb, place, condition)
    if condition == LOST and limb in VITALS and not character.dead:
        yield events.Died(who)
        yield from (
            countdown_events.WorkEnded(name, who)
            for name, _, _ in countdowns.pending_work(turn.table, who)
        )


@decides(commands.AddItem)
def add_item(turn: Turn[Table], command: commands.AddItem) -> Events:
    held = alive(turn.table, command.who).equipment
    yield equipment.ItemAdded(command.who, equipment.another(command.item, held))


@decides(commands.SpendItem)
def spend_item(turn: Turn[Table], command: commands.SpendItem) -> Events:
    who, character = command.who, present(turn.table, command.who)
    item = equipment.one_like(character, command.item, ready=True)
    if character.equipment[item] != equipment.READY:
        raise Refusal(
            f"{who}'s {item} is spent already.",
            "Rest or scrounge in downtime readies it.",
            Suggest(commands.Sync, "On the dealer's word", who=who, values={item: equipment.READY}),
        )
    yield (
        events.ScroungedItemSpent(who, item)
        if item in character.scrounged
        else equipment.ItemWorn(who, item, "spent")
    )
