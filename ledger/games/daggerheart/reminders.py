"""What an answer adds that the ledger leaves to the table. None of it is stored."""

from collections.abc import Iterator
from typing import Any

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import TIERS, Character, Sheet, has
from ledger.games.daggerheart.events import (
    adversaries,
    attacks,
    death,
    features,
    gear,
    rests,
    rolls,
)
from ledger.games.daggerheart.rules.advantage import EDGE_OF_CONDITION, target_conditions
from ledger.games.daggerheart.stat_blocks import Bonuses
from ledger.games.daggerheart.state import Table
from ledger.kit import Event, Outcome, Owed, Suggest, countdowns, listed, reminds, targets_of, whose

Reminders = Iterator[Owed]


@reminds
def after_each_event(outcome: Outcome[Table]) -> Reminders:
    for event in outcome.step.full_events:
        yield from _after(outcome, event)


def _say(text: str, *options: Suggest) -> Owed:
    return Owed(text, options)


def _after(outcome: Outcome[Table], event: Event) -> Reminders:
    before, after, command = outcome.before, outcome.after, outcome.step.full_command
    match event:
        case rolls.Rolled():
            yield from _rolled(outcome, event)
        case attacks.GMAttacked(who=who) if event.from_block:
            if (known := before.foes[who].numbers) and not (known.tactics.attack or event.mod):
                yield _say(f"{who} has no attack modifier on record, so that was at +0.")
        case attacks.GMAttacked() if isinstance(command, commands.Attack):
            if because := target_conditions(before, command, targets_of(command)):
                yield _say(f"{rolls.describe_conditions(because)}.")
        case gear.WeaponEquipped(who, name, weapon):
            yield from _equipped(outcome, after.characters[who], "weapon", name, weapon.tier)
            if sum(each.hands for each in after.characters[who].weapons.values()) > 2:
                yield _say(f"{listed(after.characters[who].weapons)} take more than two hands.")
        case gear.ArmorChanged(who, name, armor) if armor:
            yield from _equipped(outcome, after.characters[who], "armor", name, armor.tier)
            yield from _lost_by_hand(before.characters[who])
        case gear.ArmorChanged(who):
            yield from _lost_by_hand(before.characters[who])
        case features.CardAdded(who, name) if card := outcome.library.get("card", name):
            if card.numbers.level > after.characters[who].sheet.level:
                yield _say(f"{name} is a level {card.numbers.level} card, above {who}'s level.")
        case features.FeatureUsed(who, name):
            character = after.characters[who]
            yield from _text(outcome, "class", character.sheet.calling, name)
            yield from _text(outcome, "card", name) if name in character.cards else ()
        case adversaries.FoeFeatureUsed(who, name) if name != adversaries.MOMENTUM and (
            known := after.foes[who].numbers
        ):
            yield from _text(outcome, "adversary", known.tactics.name, name)
        case adversaries.FoeNumbersSet(_, known) if listing := outcome.library.get(
            "adversary", known.tactics.name
        ):
            if listing.texts:
                yield _say(f"The status of {listing.name} explains {listed(listing.texts)}.")
        case rests.MoveMade(who, move) if move.kind == "prepare" and move.amount == 1:
            for host in after.rest.inviting(who) if after.rest else ():
                join = Suggest(commands.Move, who=who, move="prepare", together=(host,))
                yield _say(f"{host} asked to prepare with {who}. For 2 Hope each, undo, and", join)
        case rests.RestFinished(length) if isinstance(command, commands.FinishRest):
            yield from _left_undone(before, after, length == "long" and not command.tick)
        case death.BeganDying(who) | adversaries.FoeDefeated(who):
            yield from _still_waiting(after, who)
        case rests.RestBegun(salvaged=True):
            yield _say("The party can take that short rest now, before the fight.")
        case death.ScarGained(who, ""):
            yield _say("To say what the scar is", Suggest(commands.DescribeScar, who=who))


def _still_waiting(table: Table, fallen: str) -> Reminders:
    for by, hits in table.owed.items():
        if any(fallen in hit.owing.targets for hit in hits):
            yield _say(f"{whose(by)} other hit on {fallen} lapses, unless armor keeps them up.")
    for hit in table.pending:
        if hit.by == fallen:
            drop = Suggest(commands.DropHit, **commands.choosing(table, hit))
            targets = listed(hit.owing.targets)
            yield _say(f"{whose(fallen)} hit on {targets} still waits. To drop it", drop)


def _text(outcome: Outcome[Table], kind: str, name: str, feature: str = "") -> Reminders:
    listing = outcome.library.get(kind, name)
    for title, text in listing.texts.items() if listing else ():
        if feature in ("", title):
            yield _say(f"{title}: {text}")


def _rolled(outcome: Outcome[Table], roll: rolls.Rolled) -> Reminders:
    before, command = outcome.before, outcome.step.full_command
    character = before.characters[roll.who]
    used = getattr(command, "experiences", ())
    if used and character.hope - len(used) < outcome.after.characters[roll.who].hope:
        yield _say(
            f"{roll.who} spent {len(used)} Hope on {listed(used)}, and the roll gave 1 back."
        )
    for name in roll.targets:
        known = before.foes[name].numbers if name in before.foes else None
        for condition in (each for each in EDGE_OF_CONDITION if known and has(known.effects, each)):
            yield _say(f"{name} is {condition} in secret, which changed no dice.")
    weapon = character.weapons.get(roll.weapon)
    if roll.hit and weapon and weapon.bonuses == Bonuses() and not weapon.powerful:
        yield from _text(outcome, "weapon", roll.weapon)
    if roll.weapon in character.cards:
        yield from _text(outcome, "card", roll.weapon)
    is_owed = any(isinstance(event, attacks.HitLanded) for event in outcome.step.events)
    if roll.hit and roll.weapon and not (before.tag_team or is_owed):
        deal = Suggest(
            commands.Damage, who=",".join(roll.hit), amount=..., critical=roll.outcome == "critical"
        )
        yield _say("Its damage is not known", deal)


def _equipped(
    outcome: Outcome[Table], who: Character, kind: str, name: str, tier: int
) -> Reminders:
    yield from _text(outcome, kind, name)
    if tier > who.tier:
        yield _say(f"{name} is of tier {tier}, above {who.name}'s {who.tier}.")


def _lost_by_hand(old: Character) -> Reminders:
    """Armor sets the thresholds, so what was added to them by hand goes with it."""
    for worn in old.worn.values():
        if limits := old.sheet.thresholds:
            base, level = worn.thresholds, old.sheet.level
            rise = (
                limits.major - base.major - level,
                (limits.severe or 0) - (base.severe or 0) - level,
            )
            if any(rise):
                keep = Suggest(commands.AddEffect, who=old.name, thresholds=rise)
                yield _say("To keep what was added to the thresholds by hand", keep)


@reminds
def choices_after_a_level(outcome: Outcome[Table]) -> Reminders:
    command, left = outcome.step.full_command, dict[str, list[str]]()
    for who in targets_of(command) if isinstance(command, commands.LevelUp) else ():
        if who in outcome.after.characters:
            old, new = outcome.before.characters[who].sheet, outcome.after.characters[who].sheet
            left.setdefault(listed(_choices(old, new)), []).append(who)
    for choices, names in left.items():
        whose: Any = ... if names[1:] else names[0]
        yield _say(
            f"{listed(names)} still {'choose' if names[1:] else 'chooses'} {choices}",
            Suggest(commands.Set, who=whose),
            Suggest(commands.AddCard, who=whose),
        )


def _choices(old: Sheet, new: Sheet) -> Iterator[str]:
    """What a level brings that the sheet does not show yet. Proficiency takes both advancements."""
    if new.level in TIERS and len(new.experiences) == len(old.experiences):
        yield "a new Experience at +2"
    raised = [new.experiences.get(name) != bonus for name, bonus in old.experiences.items()]
    taken = 2 * (new.advanced > old.advanced) + any(raised) + (new.traits != old.traits)
    taken += sum(
        (getattr(new, f) or 0) - (getattr(old, f) or 0) for f in ("hp", "stress", "evasion")
    )
    if taken < 2:
        yield "one more advancement" if taken else "two advancements"
    yield "a domain card"


def _left_undone(before: Table, after: Table, could_tick: bool) -> Reminders:
    rest = before.rest
    left = {
        each.name: rest.moves_left(each) for each in before.party if rest and rest.can_move(each)
    }
    if unused := listed(f"{n} of {who}'s" for who, n in left.items() if n):
        yield _say(f"Moves went unused: {unused}. An undo opens the rest again.")
    waiting = [
        name for name in countdowns.running(after) if after.countdowns[name].kind == "long-term"
    ]
    if could_tick and waiting:
        yield _say(
            "A long-term countdown could tick", Suggest(countdowns.TickCountdown, countdown=waiting)
        )


@reminds
def thinned_hordes(outcome: Outcome[Table]) -> Reminders:
    for name, foe in outcome.after.foes.items():
        old = outcome.before.foes.get(name, foe).numbers
        if old and foe.numbers and foe.numbers.thinned and not (old.thinned or foe.defeated):
            yield _say(f"{name} is at half HP, and now deals {foe.numbers.damage}.")
