"""Lists the buttons for levelling, for a feature's choice and for loot."""

from collections.abc import Iterator
from functools import partial

from ledger.games.daggerheart import advancement, commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands.loot import STASH
from ledger.games.daggerheart.descriptions import ADVANCEMENT_NAMES
from ledger.games.daggerheart.queries.advance import choices_of
from ledger.games.daggerheart.state import Stash, Table
from ledger.games.daggerheart.unchosen import choices_for, features_to_choose_for
from ledger.kit import Offer, Suggest, panels


def for_character(table: Table, character: Character) -> Iterator[Offer]:
    """Yield a button for each choice that the character has open."""
    left = sum(advancement.left_by_level(character).values())
    offer = partial(panels.offering(character.name), f"Advancements, {left} left")
    for kind in advancement.open_kinds(character):
        label = ADVANCEMENT_NAMES[kind][:1].upper() + ADVANCEMENT_NAMES[kind][1:]
        choices = list(choices_of(character, kind))
        match kind:
            case "traits":
                yield offer(label, commands.AdvanceTraits, traits=choices)
            case "experiences":
                yield offer(label, commands.AdvanceExperiences, experiences=choices)
            case "card":
                yield offer(label, commands.AdvanceCard, name=...)
            case "subclass":
                yield offer(label, commands.AdvanceSubclass, subclass=choices)
            case "multiclass":
                yield offer(label, commands.Multiclass, calling=..., subclass=..., domain=...)
            case _:
                yield offer(label, commands.AdvanceNumber, number=kind)

    offer = partial(panels.offering(character.name), "To choose")
    for name, companion in table.companions_of(character.name).items():
        if advancement.companion_options_left(character, companion):
            options = advancement.open_companion_options(companion)
            yield offer(
                f"An option for {name}", commands.TrainCompanion, option=options, choice=...
            )
    for name, mechanics in features_to_choose_for(character).items():
        if choices := choices_for(character, mechanics):
            yield offer(
                f"The bonus of {name}", commands.ChooseForFeature, feature=name, choices=choices
            )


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


def for_gm(table: Table) -> Iterator[Offer]:
    if table.party:
        yield Offer("Loot", "Give loot", Suggest(commands.GiveLoot, who=..., thing=..., amount=...))
        yield Offer("Loot", "Roll for loot", Suggest(commands.RollLoot, rarity=..., consumable=...))
