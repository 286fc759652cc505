"""Adding and ending effects, of which Vulnerable, Hidden and Restrained are the conditions.

An adversary's conditions are public unless the GM makes one secret. Its other effects are always
secret. What a condition does to a roll is in advantage.py.
"""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ledger.games.daggerheart import commands, holdings
from ledger.games.daggerheart.character import CONDITIONS, HIDDEN, EffectBonuses, has_condition
from ledger.games.daggerheart.commands import AddEffect, EndEffect
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events.attacks import HitLanded
from ledger.games.daggerheart.events.death import BeganDying
from ledger.games.daggerheart.events.effects import EffectAdded, EffectEnded
from ledger.games.daggerheart.events.tracks import HitPointsCleared
from ledger.games.daggerheart.rules import held_dice
from ledger.games.daggerheart.rules.guards import require_living, require_numbers
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Bonuses
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import (
    DAMAGE_BONUSES,
    DAMAGE_CHANGES,
    FOR_ONE_ROLL,
    NOW,
    FeatureStep,
    ends_with,
)
from ledger.kit import (
    Events,
    Fix,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    admits,
    after,
    closes,
    decides,
    names,
    notation,
    same_as,
)

# The bonuses that only an attack spends.
FOR_ATTACKS = ("attack", *DAMAGE_BONUSES)


def effects_on(table: Table, who: str) -> dict[str, str]:
    """Return effect -> the period after which it ends, for anyone in the scene."""
    if who not in table.gm_side:
        return (table.characters.get(who) or table.companions[who]).effects
    foe = table.gm_side[who]
    return foe.conditions | (foe.numbers.effects if foe.numbers else {})


@admits(AddEffect)
def check_effect(table: Table, command: AddEffect, typed: bool) -> None:
    """Refuse an option that makes no sense for this target."""
    who = command.who
    for dice in (command.bonus, command.damage):
        if dice and isinstance(dice, str):
            notation.parse(dice)  # This refuses dice that are badly written.
    if who in table.characters:
        if command.secret:
            raise Refusal("nothing on a character's sheet is secret.", Omit(command, "secret"))
        for field in ("evasion", "thresholds"):
            if getattr(command, field) and getattr(table.characters[who], field) is None:
                cause = f"{who} has no {field} on the sheet to add to."
                raise Refusal(cause, Suggest(commands.Set, who=who, **{field: ...}))
    elif who in table.companions:
        unused = (
            "secret",
            "thresholds",
            "armor",
            "traits",
            "proficiency",
            "resists",
            "immune",
            "less",
        )
        if given := [field for field in unused if getattr(command, field)]:
            cause = "a companion's effect can add only to its Evasion, attacks and damage."
            raise Refusal(cause, Omit(command, *given))
    elif command.armor or command.traits or command.proficiency:
        cause = "an adversary has no Armor Score, traits or Proficiency."
        raise Refusal(cause, Omit(command, "armor", "traits", "proficiency"))
    elif command.public and _boon_of(command):
        cause = f"{command.name} is public, and an adversary's numbers are secret."
        raise Refusal(cause, "Put the numbers in a separate effect.")


@decides(AddEffect)
def add_effect(turn: Turn[Table], command: AddEffect) -> Events:
    """Add an effect. If the target has it already, it takes the new duration and numbers."""
    table = turn.table
    who = command.who
    is_public = command.public and who in table.foes
    if who in table.characters:
        require_living(table, who)
    elif who in table.foes and not is_public:
        require_numbers(table, who)
    effects = table.foes[who].conditions if is_public else effects_on(table, who)
    names.require_room(len(effects) + 1, "effect")

    existing_name = same_as(command.name, effects)
    if is_public and command.unveils:
        # The GM's public condition replaces a secret one of the same name. A player's does not.
        for ending, _ in _endings(table, who):
            if not ending.public and same_as(command.name, [ending.name]):
                yield ending
    elif existing_name and _is_public(table, who, existing_name) != is_public:
        # The GM is making a public condition secret.
        yield EffectEnded(who, existing_name, public=not is_public)
        existing_name = None
    name = existing_name or command.name
    yield EffectAdded(who, name, command.until or "", _boon_of(command), public=is_public)


def _boon_of(command: AddEffect) -> EffectBonuses | None:
    """Return an effect's bonuses and resistances, or None if the effect is only a name."""
    major, severe = command.thresholds or (0, 0)
    bonuses = Bonuses(
        evasion=command.evasion,
        armor=command.armor,
        major=major,
        severe=severe,
        attack=command.attack,
        damage=command.damage if isinstance(command.damage, int) else 0,
        proficiency=command.proficiency,
        traits=command.traits,
    )
    steps = {
        FeatureStep(bonus="advantage"): command.advantage,
        FeatureStep(bonus="disadvantage"): command.disadvantage,
        FeatureStep(bonus="rolls", amount=command.bonus): command.bonus,
        FeatureStep(bonus="damage", amount=command.damage): isinstance(command.damage, str),
        FeatureStep(lessen="severity", amount=command.less): command.less,
    }
    boon = EffectBonuses(
        bonuses,
        damage_types(*command.resists),
        damage_types(*command.immune),
        tuple(step for step, is_given in steps.items() if is_given),
    )
    return None if boon == EffectBonuses() else boon


@decides(EndEffect)
def end_effect(turn: Turn[Table], command: EndEffect) -> Events:
    is_public = _is_public(turn.table, command.who, command.effect)
    yield EffectEnded(command.who, command.effect, public=is_public)


def end_hidden(table: Table, attacker: str) -> Events:
    """End Hidden, and all that counts as it, on someone who has attacked."""
    if attacker not in table.everyone or _has_just_hidden(table, attacker):
        return
    for ending, _ in _endings(table, attacker):
        if has_condition([ending.name, _counted_as(table, attacker, ending.name)], HIDDEN):
            yield ending


def _has_just_hidden(table: Table, who: str) -> bool:
    """Return whether an offer that was taken on this very attack has hidden the attacker."""
    taken = (holdings.held_named(table, who, name) for by, name in table.answering if by == who)
    steps = (step for held in taken if held for step in held.mechanics.steps)
    return any(HIDDEN in (step.condition, step.counts_as) for step in steps)


def _counted_as(table: Table, who: str, effect: str) -> str:
    if who in table.characters:
        return table.characters[who].counted_as(effect)
    boon = holdings.boons_on(table, who).get(effect)
    return boon.counts_as if boon else ""


def end_named(table: Table, who: str, name: str) -> Events:
    """End someone's effects that have this name, or start with it as a word."""
    for ending, _ in _endings(table, who):
        if f"{ending.name} ".lower().startswith(f"{name} ".lower()):
            yield ending


@closes
def end_what_a_roll_has_spent(turn: Turn[Table], before: Table) -> Events:
    """End the effects that lasted until this step's roll, attack or damage.

    One that the step has only just added stays, unless it was for that very roll.
    """
    for situation in turn.table.situations:
        if situation.entry:
            continue
        for who in dict.fromkeys((situation.who, *situation.targets)):
            if who not in turn.table.characters and who not in turn.table.everyone:
                continue
            earlier = (
                effects_on(before, who)
                if who in before.characters or who in before.everyone
                else {}
            )
            for ending, until in _endings(turn.table, who):
                boon = holdings.boons_on(turn.table, who).get(ending.name)
                is_renewed = boon is not holdings.boons_on(before, who).get(ending.name)
                is_old = until == NOW or (ending.name in earlier and not is_renewed)
                if until and is_old and _is_spent(turn.table, ending, until, situation):
                    yield replace(ending, spent=ends_with(until, *FOR_ONE_ROLL))


def _is_spent(table: Table, effect: EffectEnded, until: str, situation: Situation) -> bool:
    who = effect.who
    if situation.is_damage:
        return who in situation.targets and ends_with(until, "hurt")
    if who != situation.who:
        endings = ("attacked", "hit") if who in situation.hit else ("attacked",)
        return situation.is_attack and ends_with(until, *endings)
    if ends_with(until, "acts"):
        return "reaction" not in situation.kinds
    if not ends_with(until, "next-roll"):
        return until == NOW
    boon = holdings.boons_on(table, who).get(effect.name)
    steps = boon.steps if boon else ()
    return not steps or any(
        (situation.is_attack or step.bonus not in FOR_ATTACKS)
        and holdings.needs_hold(
            table, who, replace(step.needs, outcome=()), situation, if_unknown=True
        )
        for step in steps
    )


@closes
def end_what_went_with_a_form(turn: Turn[Table], before: Table) -> Events:
    """End the effects that a Beastform's own features put on someone who has now left it."""
    for who, earlier in before.characters.items():
        character = turn.table.characters.get(who)
        if not (earlier.boons and character and (form := earlier.form)) or character.form == form:
            continue
        for name, mechanics in form[1].mechanics.items():
            for step in mechanics.steps:
                is_its_own = step.condition not in CONDITIONS and step.recipients == "self"
                if is_its_own and (step.condition or step.until):
                    yield from end_named(turn.table, who, step.condition or name)


@after(HitPointsCleared)
def end_what_healing_ends(turn: Turn[Table], event: HitPointsCleared) -> Events:
    for ending, until in _endings(turn.table, event.who) if event.amount else ():
        if ends_with(until, "healed"):
            yield ending


@after(BeganDying)
def leave_a_beastform(turn: Turn[Table], event: BeganDying) -> Events:
    if form := turn.table.characters[event.who].form:
        yield EffectEnded(event.who, form[0])


@after(HitLanded)
def end_bonuses_for_one_damage_roll(turn: Turn[Table], event: HitLanded) -> Events:
    """End each effect whose one bonus has gone into this hit's damage."""
    effects = turn.table.characters[event.by].effects if event.by in turn.table.characters else {}
    sources = [source for source, _ in event.owing.terms]
    hits = turn.table.owed.get(event.by)
    if "next-damage" in effects.values() and hits and (attack := hits[-1].attack):
        sources += (
            held.source
            for held in holdings.steps_that_count(turn.table, event.by, attack, DAMAGE_CHANGES)
        )
    for source in dict.fromkeys(sources):
        if effects.get(source) == "next-damage":
            yield EffectEnded(event.by, source)


def expire(table: Table, characters: Collection[str], periods: Collection[str]) -> Events:
    """End the effects and held dice that last for these periods, on characters and adversaries."""
    for who in (*table.with_their_companions(characters), *table.foes):
        for ending, until in _endings(table, who):
            if ends_with(until, *periods):
                yield ending
    for who in characters:
        yield from held_dice.expire(table, who, periods)


def _is_public(table: Table, who: str, effect: str) -> bool:
    """Return whether this effect is one of an adversary's public conditions."""
    return who in table.foes and effect in table.foes[who].conditions


def _endings(table: Table, who: str) -> Iterator[tuple[EffectEnded, str]]:
    """For each effect on `who`, yield the event that would end it, and its duration.

    An adversary can have the same condition both in the open and in secret. Those end separately.
    """
    if who not in table.foes:
        for name, until in effects_on(table, who).items():
            yield EffectEnded(who, name), until
        return
    foe = table.foes[who]
    for name, until in foe.conditions.items():
        yield EffectEnded(who, name, public=True), until
    if foe.numbers:
        for name, until in foe.numbers.effects.items():
            yield EffectEnded(who, name), until


def _public_condition_ended_a_secret_one(table: Table, step: Step) -> bool:
    command = step.full_command
    ended_an_effect = any(isinstance(event, EffectEnded) for event in step.full_events)
    return isinstance(command, AddEffect) and command.public and ended_an_effect


SECRET_CONDITIONS_STAY = Fix(
    3,
    "a player's condition no longer ends the GM's secret one",
    _public_condition_ended_a_secret_one,
)
