"""Reminders that follow a command's answer, about things that the ledger leaves to the table.

They are worked out afresh from each step, and are never stored.
"""

from collections.abc import Iterator

from ledger.games.daggerheart import commands, standing
from ledger.games.daggerheart.character import Character, has_condition
from ledger.games.daggerheart.events import (
    adversaries,
    attacks,
    death,
    gear,
    rests,
    rolls,
)
from ledger.games.daggerheart.events.tracks import HopeSpent
from ledger.games.daggerheart.rules.advantage import EDGE_OF_CONDITION, target_conditions
from ledger.games.daggerheart.stat_blocks import Bonuses
from ledger.games.daggerheart.state import Table
from ledger.kit import Event, Outcome, Owed, Suggest, countdowns, listed, reminds, targets_of, whose

Reminders = Iterator[Owed]


def _reminder(text: str, *options: Suggest) -> Owed:
    return Owed(text, options)


@reminds
def after_each_event(outcome: Outcome[Table]) -> Reminders:
    for event in outcome.step.full_events:
        yield from _after_event(outcome, event)


def _after_event(outcome: Outcome[Table], event: Event) -> Reminders:
    match event:
        case rolls.Rolled():
            yield from _after_roll(outcome, event)
        case attacks.GMAttacked():
            yield from _after_gm_attack(outcome, event)
        case gear.WeaponEquipped():
            yield from _after_weapon_equipped(outcome, event)
        case gear.ArmorChanged():
            yield from _after_armor_changed(outcome, event)
        case adversaries.FoeNumbersSet():
            yield from _after_foes_added(outcome, event)
        case death.BeganDying() | adversaries.FoeDefeated():
            yield from _hits_still_waiting(outcome.after, event.who)
        case rests.MoveMade():
            yield from _invitations_missed(outcome.after, event)
        case rests.RestFinished():
            yield from _after_rest(outcome, event)
        case rests.RestBegun(salvaged=True):
            yield _reminder("The party can take that short rest now, before the fight.")
        case death.ScarGained(text=""):
            describe = Suggest(commands.DescribeScar, who=event.who)
            yield _reminder("To say what the scar is", describe)


def _library_texts(outcome: Outcome[Table], kind: str, name: str) -> Reminders:
    """Quote the text of each feature of something in the library."""
    listing = outcome.library.get(kind, name)
    for feature, text in listing.texts.items() if listing else ():
        yield _reminder(f"{feature}: {text}")


# Rolls and fights


def _after_roll(outcome: Outcome[Table], roll: rolls.Rolled) -> Reminders:
    before = outcome.before
    # The answer shows only the net change in Hope, which can hide both the cost and the gain.
    events = outcome.step.full_events
    paid = sum(e.amount for e in events if isinstance(e, HopeSpent) and e.who == roll.who)
    paid_for = [roll.feature] * bool(roll.feature)
    paid_for += getattr(outcome.step.full_command, "experiences", ())
    gained = outcome.after.characters[roll.who].hope - before.characters[roll.who].hope + paid
    if paid and paid_for and gained > 0:
        spent = f"{roll.who} spent {paid} Hope on {listed(paid_for)}"
        yield Owed(f"{spent}, and the roll gave {gained} back.", (), folded=True)

    for name in roll.targets:
        numbers = before.foes[name].numbers if name in before.foes else None
        for condition in EDGE_OF_CONDITION:
            if numbers and has_condition(numbers.effects, condition):
                yield _reminder(f"{name} is {condition} in secret, which changed no dice.")
    if roll.weapon:
        yield from _after_character_attack(outcome, roll)


def _after_character_attack(outcome: Outcome[Table], roll: rolls.Rolled) -> Reminders:
    character = outcome.before.characters[roll.who]
    weapon = character.weapons.get(roll.weapon)
    # A weapon's feature needs no reminder if it is one that the ledger has applied.
    is_applied = weapon and (
        weapon.bonuses != Bonuses()
        or weapon.powerful
        or any(known.ways for known in weapon.mechanics.values())
    )
    if roll.hit and weapon and not is_applied:
        yield from _library_texts(outcome, "weapon", roll.weapon)
    if roll.weapon in character.cards and not roll.feature:
        yield from _library_texts(outcome, "card", roll.weapon)

    waits_for_damage = any(isinstance(event, attacks.HitLanded) for event in outcome.step.events)
    if roll.hit and not waits_for_damage and not (outcome.before.tag_team or roll.feature):
        is_critical = roll.outcome == "critical"
        deal = Suggest(commands.Damage, who=",".join(roll.hit), amount=..., critical=is_critical)
        yield _reminder("Its damage is not known", deal)


def _after_gm_attack(outcome: Outcome[Table], attack: attacks.GMAttacked) -> Reminders:
    command = outcome.step.full_command
    if attack.from_block:
        numbers = outcome.before.gm_side[attack.who].numbers
        if numbers and not numbers.tactics.attack and not attack.mod:
            yield _reminder(f"{attack.who} has no attack modifier on record, so that was at +0.")
    elif isinstance(command, commands.Attack):
        # An attack without a stat block does not store the conditions that counted for it.
        conditions = target_conditions(outcome.before, command, targets_of(command))
        if conditions:
            yield _reminder(f"{rolls.describe_conditions(conditions)}.")


def _hits_still_waiting(table: Table, fallen: str) -> Reminders:
    """Point out the hits on, and the hits by, someone who has just fallen."""
    for attacker, hits in table.owed.items():
        if any(fallen in hit.owing.targets for hit in hits):
            other_hit = f"{whose(attacker)} other hit on {fallen}"
            yield _reminder(f"{other_hit} lapses, unless armor keeps them up.")
    for hit in table.waiting_hits:
        if hit.by == fallen:
            drop = Suggest(commands.DropHit, **commands.fields_for_hit(table, hit))
            targets = listed(hit.owing.targets)
            yield _reminder(f"{whose(fallen)} hit on {targets} still waits. To drop it", drop)


def _after_foes_added(outcome: Outcome[Table], event: adversaries.FoeNumbersSet) -> Reminders:
    listing = outcome.library.get("adversary", event.numbers.tactics.name)
    if listing and listing.texts:
        text = f"See {whose(event.names[0])} status for the text of {listed(listing.texts)}."
        yield Owed(text, (), folded=True)


# Gear


def _after_weapon_equipped(outcome: Outcome[Table], event: gear.WeaponEquipped) -> Reminders:
    character = outcome.after.characters[event.who]
    yield from _library_texts(outcome, "weapon", event.name)
    yield from _tier_too_high(character, event.name, event.weapon.tier)
    hands = sum(weapon.hands for weapon in character.weapons.values())
    if hands > 2 + standing.total(character, "hands"):
        yield _reminder(f"{listed(character.weapons)} take more than two hands.")


def _after_armor_changed(outcome: Outcome[Table], event: gear.ArmorChanged) -> Reminders:
    if event.armor:
        yield from _library_texts(outcome, "armor", event.name)
        yield from _tier_too_high(outcome.after.characters[event.who], event.name, event.armor.tier)
    yield from _threshold_changes_lost(outcome.before.characters[event.who])


def _tier_too_high(character: Character, item: str, tier: int) -> Reminders:
    if tier > character.tier:
        yield _reminder(f"{item} is of tier {tier}, above {character.name}'s {character.tier}.")


def _threshold_changes_lost(before: Character) -> Reminders:
    """Offer to keep anything that was added to the thresholds by hand, since armor resets them."""
    thresholds = before.sheet.thresholds
    if thresholds is None:
        return
    level = before.sheet.level
    for armor in before.worn.values():
        major = thresholds.major - armor.thresholds.major - level
        severe = (thresholds.severe or 0) - (armor.thresholds.severe or 0) - level
        if major or severe:
            keep = Suggest(commands.AddEffect, who=before.name, thresholds=(major, severe))
            yield _reminder("To keep what was added to the thresholds by hand", keep)


# Rests


def _invitations_missed(table: Table, event: rests.MoveMade) -> Reminders:
    """Tell a character who has prepared alone that an ally had asked to prepare with them."""
    prepared_alone = event.move.kind == "prepare" and event.move.amount == 1
    if not prepared_alone or table.rest is None:
        return
    who = event.who
    for host in table.rest.inviters_of(who):
        join = Suggest(commands.Move, who=who, move="prepare", together=(host,))
        yield _reminder(f"{host} asked to prepare with {who}. For 2 Hope each, undo, and", join)


def _after_rest(outcome: Outcome[Table], event: rests.RestFinished) -> Reminders:
    command = outcome.step.full_command
    rest = outcome.before.rest
    if not isinstance(command, commands.FinishRest) or rest is None:
        return
    unused_moves = [
        f"{rest.moves_left(character)} of {character.name}'s"
        for character in outcome.before.party
        if rest.can_move(character) and rest.moves_left(character)
    ]
    if unused_moves:
        yield _reminder(f"Moves went unused: {listed(unused_moves)}. An undo opens the rest again.")

    after = outcome.after
    long_term = [
        name for name in countdowns.running(after) if after.countdowns[name].kind == "long-term"
    ]
    if long_term and event.length == "long" and not command.tick:
        tick = Suggest(countdowns.TickCountdown, countdown=long_term)
        yield _reminder("A long-term countdown could tick", tick)


# Reminders about a whole step


@reminds
def hordes_at_half_hp(outcome: Outcome[Table]) -> Reminders:
    """Point out each Horde whose damage has just dropped, because half of its HP are marked."""
    for name, foe in outcome.after.foes.items():
        if foe.defeated or foe.numbers is None or not foe.numbers.is_weakened_horde:
            continue
        numbers_before = outcome.before.foes.get(name, foe).numbers
        if numbers_before and not numbers_before.is_weakened_horde:
            yield _reminder(f"{name} is at half HP, and now deals {foe.numbers.damage}.")
