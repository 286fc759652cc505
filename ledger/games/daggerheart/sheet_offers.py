"""Lists the buttons that change a sheet: its tracks, conditions, gear, things and numbers."""

from collections.abc import Collection, Iterator
from functools import partial

from msgspec.structs import replace

from ledger.games.daggerheart import commands, descriptions, feature_offers
from ledger.games.daggerheart.character import CONDITIONS, Character
from ledger.games.daggerheart.commands.loot import STASH
from ledger.games.daggerheart.events.tracks import describe_gold
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.games.daggerheart.state import (
    TRACK_LABELS,
    Stash,
    Table,
)
from ledger.kit import (
    Offer,
    Suggest,
    listed,
    panels,
    same_as,
    tables,
    whose,
)

# A typed number is the one that gear and features add to.
BASE_LABELS = {
    "evasion": "Evasion, before bonuses",
    "armor": "Armor Score, before bonuses",
    "thresholds": "Thresholds, before bonuses",
}
EFFECT_FIELDS = (
    "evasion",
    "thresholds",
    "armor",
    "traits",
    "attack",
    "damage",
    "proficiency",
    "advantage",
    "disadvantage",
    "bonus",
    "less",
    "secret",
)


def tracks_and_hope(character: Character) -> Iterator[Offer]:
    for track in TRACK_LABELS:
        if character.slots(track).max:
            yield from mark_and_clear(character.name, track)
    offer = partial(panels.offering(character.name), "Tracks", resource="hope")
    gain = offer("Gain Hope", commands.Gain)
    spend = offer("Spend Hope", commands.Spend)
    yield from panels.stepping("Hope", gain, spend)


def mark_and_clear(who: str, track: str) -> Iterator[Offer]:
    """Return the two offers that mark and clear a slot when a track's boxes are tapped."""
    label = TRACK_LABELS[track]
    offer = partial(panels.offering(who), "Tracks", track=track)
    mark = offer(f"Mark {label}", commands.Mark)
    clear = offer(f"Clear {label}", commands.Clear)
    return panels.stepping(label, mark, clear, card=who)


def belongings(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the buttons for held dice, the vault, a Beastform and counted things."""
    offer = panels.offering(character.name)
    for name in character.dice:
        boost = offer("Features", f"Spend a {name} die on the last roll", commands.Boost, pool=name)
        has_rolled = any(situation.who == character.name for situation in table.situations)
        lacking = "" if has_rolled else "after a roll or damage"
        yield replace(boost, tab=feature_offers.CARDS_TAB, more=("face",), lacking=lacking)
    if character.vault:
        cards = {"incoming": character.vault, "outgoing": character.loadout}
        recall = offer("Cards", "Recall a card from the vault", commands.SwapCard, **cards)
        yield replace(recall, tab=feature_offers.CARDS_TAB, shown={"": "None"})
    if form := character.form:
        drop_out = offer("Beastform", "Drop out of Beastform", commands.EndEffect, effect=form[0])
        yield drop_out.at("roll", detail=form[0])
    for name, count in tables.without(character.counts, *character.loot).items():
        label = f"Use one: {name}"
        use_one = offer("Things", label, commands.KeepCount, thing=name, amount=-1, relative=True)
        yield replace(use_one, tab=feature_offers.THINGS_TAB, detail=f"{count} left")


def gear(character: Character) -> Iterator[Offer]:
    offer = partial(panels.offering(character.name), "Gear")
    equip = offer("Equip a weapon or armor", commands.Equip, name=...)
    yield replace(equip, more=("trait", "damage", "type", "secondary", "thresholds", "score"))
    if equipped := [*character.weapons, *character.worn]:
        yield replace(
            offer("Put one away", commands.Unequip, thing=equipped), detail=listed(equipped)
        )


def companions(table: Table, who: str) -> Iterator[Offer]:
    for name, companion in table.companions_of(who).items():
        heading = f"{name}: {descriptions.companion(companion)}"
        offer = partial(panels.offering(name), heading, track="stress")
        marked = f"{companion.stress.marked} of {companion.stress.max} marked"
        for verb, command in (("Mark", commands.Mark), ("Clear", commands.Clear)):
            stress = offer(f"{verb} {whose(name)} Stress", command)
            yield replace(stress, tab=feature_offers.CARDS_TAB, detail=marked)


def edits(character: Character) -> Iterator[Offer]:
    """Yield the buttons that change the sheet itself. Each form opens with the present values."""
    offer = partial(panels.offering(character.name), "The sheet")
    sheet = character.sheet
    numbers = {name: getattr(sheet, name) for name in ("hp", "stress", "evasion", "armor")}
    numbers["traits"] = dict.fromkeys(TRAITS, 0) | sheet.traits
    edit = offer("Edit the numbers", commands.Set, **dict.fromkeys(numbers, ...), experiences=...)
    yield replace(
        edit,
        current=numbers | {"experiences": sheet.experiences},
        labels=BASE_LABELS | {"hp": "HP slots", "stress": "Stress slots"},
        more=("thresholds", "level", "proficiency", "spellcast", "moves", "player"),
    )
    yield offer("Rename", commands.Set, name=...)
    yield replace(offer("Add a card", commands.AddCard, name=...), more=("recall", "outgoing"))


def conditions(who: str, effects: Collection[str]) -> Iterator[Offer]:
    """Yield a switch for each of the three conditions, and a button to end any other effect."""
    offer = partial(panels.offering(who), "Conditions")
    for condition in CONDITIONS:
        if held := same_as(condition, effects):
            switch = offer(condition, commands.EndEffect, effect=held)
        else:
            switch = offer(condition, commands.AddEffect, name=condition)
        yield replace(switch, card=who, chosen=bool(held))
    for name in effects:
        if not same_as(name, CONDITIONS):
            yield replace(offer(f"End {name}", commands.EndEffect, effect=name), card=who)
    add = offer("Another effect", commands.AddEffect, name=..., until=...)
    yield replace(add, card=who, more=EFFECT_FIELDS)


def gold(character: Character) -> Iterator[Offer]:
    held = describe_gold(character.gold) if character.gold else "none"
    offer = partial(panels.offering(character.name), f"Gold: {held}")
    units = ["handfuls", "bags", "chests"]
    labels = {"resource": "In what"}
    yield replace(offer("Spend gold", commands.Spend, resource=units, amount=...), labels=labels)
    yield replace(offer("Gain gold", commands.Gain, resource=units, amount=...), labels=labels)


def loot(table: Table, character: Character) -> Iterator[Offer]:
    """Yield the buttons that hand something over, or take it from the stash."""
    who = character.name
    offer = partial(panels.offering(who), "Things")
    if things := _things_of(character):
        others = [*(ally.name for ally in table.party if ally.name != who), STASH]
        yield offer("Hand over", commands.GiveLoot, who=others, thing=things, amount=..., giver=who)
    if things := _things_of(table.stash):
        yield offer("Take from the stash", commands.GiveLoot, thing=things, amount=..., giver=STASH)


def _things_of(holder: Character | Stash) -> list[str]:
    gold = ["handfuls"] if holder.gold else []
    return [*(name for name, count in holder.counts.items() if count), *gold]


def loot_for_gm(table: Table) -> Iterator[Offer]:
    if table.party:
        holders = [*(member.name for member in table.party), STASH]
        give = Suggest(commands.GiveLoot, who=holders, thing=..., amount=...)
        yield Offer("Loot", "Give loot", give, "roll")
        roll = Suggest(commands.RollLoot, rarity=..., consumable=..., more=...)
        yield Offer("Loot", "Roll for loot", roll)
