"""Features that refresh, effects that expire, and things that are counted."""

from collections.abc import Collection

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Boon
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.adversaries import FoeActed, FoeFeatureSet, FoeFeatureUsed
from ledger.games.daggerheart.events.effects import EffectAdded, EffectEnded
from ledger.games.daggerheart.events.rolls import TagTeamsRefreshed
from ledger.games.daggerheart.rules import held_dice, teamwork
from ledger.games.daggerheart.rules.conditions import effects_on, ended, endings
from ledger.games.daggerheart.rules.guards import (
    active,
    by_paper,
    living,
    numbers,
    require_standing,
)
from ledger.games.daggerheart.rules.resources import pay
from ledger.games.daggerheart.stat_blocks import Bonuses, Cost
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Suggest,
    Turn,
    Withheld,
    admits,
    after,
    counted,
    decides,
    limits,
    match,
    names,
    require_new,
    same_as,
    sessions,
)

PERIODS = ("rest", "long-rest", "session")


def refresh(table: Table, names: Collection[str], periods: Collection[str]) -> Events:
    for who in names:
        features = table.characters[who].features.items()
        if used := tuple(name for name, f in features if f.per in periods and f.left < f.uses):
            yield events.FeaturesRefreshed(who, used)


def expire(table: Table, names: Collection[str], periods: Collection[str]) -> Events:
    for who in (*names, *table.foes):
        yield from (event for event, until in endings(table, who) if until in periods)
    for who in names:
        yield from held_dice.expire(table, who, periods)


@after(sessions.SessionStarted)
def start_with_the_session(turn: Turn[Table], event: sessions.SessionStarted) -> Events:
    return refresh_for_the_session(turn)


def refresh_for_the_session(turn: Turn[Table]) -> Events:
    yield from refresh(turn.table, turn.table.characters, ("session",))
    if used := tuple(name for name, each in turn.table.characters.items() if each.tag_teamed):
        yield TagTeamsRefreshed(used)


@after(sessions.SessionEnded)
def end_with_the_session(turn: Turn[Table], event: sessions.SessionEnded) -> Events:
    yield from expire(turn.table, turn.table.characters, ("session",))
    yield from teamwork.lapse(turn.table)


@decides(commands.RefreshSession)
def refresh_in_a_break(turn: Turn[Table], command: commands.RefreshSession) -> Events:
    yield events.SessionRefreshed()
    yield from refresh_for_the_session(turn)


def features_of(table: Table, who: str) -> Collection[str]:
    if who in table.characters:
        return table.characters[who].features
    known = table.foes[who].numbers
    return known.tactics.features if known else ()


@decides(commands.AddFeature)
def add_feature(turn: Turn[Table], command: commands.AddFeature) -> Events:
    table, who, cost = turn.table, command.who, Cost(command.hope, command.stress, command.fear)
    if who in table.foes:
        if command.per or command.hope:
            raise Refusal(
                "an adversary's feature costs Fear or its own Stress.", Omit(command, "per", "hope")
            )
        require_new(command.name, numbers(table, who).tactics.features, "feature")
        yield FoeFeatureSet(who, command.name, cost)
        return
    require_new(command.name, living(table, who).features, "feature")
    if command.fear:
        raise Refusal("only an adversary's feature costs Fear.", Omit(command, "fear"))
    if not command.per and (cost == Cost() or command.uses > 1):
        cause = (
            "its uses need a period." if command.uses > 1 else "a feature needs a period or a cost."
        )
        raise Refusal(cause, Give(command, "per", *(("hope", "stress") * (command.uses == 1))))
    yield events.FeatureAdded(who, command.name, command.uses, command.per or "", cost)


@decides(commands.RemoveFeature)
def remove_feature(turn: Turn[Table], command: commands.RemoveFeature) -> Events:
    if command.who in turn.table.foes:
        yield FoeFeatureSet(command.who, command.feature, None)
    else:
        yield events.FeatureRemoved(command.who, command.feature)


@decides(commands.Use)
def use(turn: Turn[Table], command: commands.Use) -> Events:
    who, name = command.who, command.feature
    if not name:
        raise Withheld("that feature is the GM's secret.", "Leave this to the GM's own copy.")
    if who in turn.table.foes:
        require_standing(turn.table, who)
        cost = numbers(turn.table, who).tactics.features[name]
        yield from (FoeActed(who), FoeFeatureUsed(who, name))
    else:
        feature = active(turn.table, who).features[name]
        cost, left = feature.cost, feature.left
        if feature.per:
            uses = "no use" if not left else f"only {counted(left, 'use')}"
            cause = f"{who} has {uses} of {name} left until the next {events.PER[feature.per]}."
            left -= turn.afford(command.times, left, cause, by_paper(who, name))
        yield events.FeatureUsed(who, name, left)
    yield from pay(turn, who, cost, command.times)


def _boon(command: commands.AddEffect) -> Boon | None:
    major, severe = command.thresholds or (0, 0)
    bonuses = Bonuses(
        evasion=command.evasion,
        armor=command.armor,
        major=major,
        severe=severe,
        attack=command.attack,
        damage=command.damage,
        proficiency=command.proficiency,
        traits=command.traits,
    )
    boon = Boon(bonuses, types_of(*command.resists), types_of(*command.immune))
    return None if boon == Boon() else boon


@admits(commands.AddEffect)
def all_counts(table: Table, command: commands.AddEffect, typed: bool) -> None:
    if command.who in table.characters:
        if command.secret:
            raise Refusal("nothing on a character's sheet is secret.", Omit(command, "secret"))
        for field in ("evasion", "thresholds"):
            if getattr(command, field) and getattr(table.characters[command.who], field) is None:
                cause = f"{command.who} has no {field} on the sheet to add to."
                raise Refusal(cause, Suggest(commands.Set, who=command.who, **{field: ...}))
    elif command.armor or command.traits or command.proficiency:
        cause = "an adversary has no Armor Score, traits or Proficiency."
        raise Refusal(cause, Omit(command, "armor", "traits", "proficiency"))
    elif command.public and _boon(command):
        cause = f"{command.name} is public, and an adversary's numbers are secret."
        raise Refusal(cause, "Give the numbers an effect of their own.")


@decides(commands.AddEffect)
def add_effect(turn: Turn[Table], command: commands.AddEffect) -> Events:
    table, who = turn.table, command.who
    public = command.public and who in table.foes
    if who in table.characters:
        living(table, who)
    elif not public:
        numbers(table, who)
    effects = table.foes[who].conditions if public else effects_on(table, who)
    names.require_room(len(effects) + 1, "effect")
    # The same effect again is not a second one: it takes the new duration and numbers.
    old = same_as(command.name, effects)
    if public and command.unveils:
        secrets = (event for event, _ in endings(table, who) if not event.public)
        yield from (event for event in secrets if same_as(command.name, [event.name]))
    elif old and ended(table, who, old).public != public:
        yield ended(table, who, old)
        old = None
    yield EffectAdded(who, old or command.name, command.until or "", _boon(command), public=public)


def _ended_a_secret(table: Table, step: Step) -> bool:
    command = step.full_command
    ends = any(isinstance(event, EffectEnded) for event in step.full_events)
    return isinstance(command, commands.AddEffect) and command.public and ends


SECRETS_STAY = Fix(3, "a player's condition no longer ends the GM's secret one", _ended_a_secret)


@decides(commands.EndEffect)
def end_effect(turn: Turn[Table], command: commands.EndEffect) -> Events:
    yield ended(turn.table, command.who, command.effect)


@decides(commands.KeepCount)
def keep_count(turn: Turn[Table], command: commands.KeepCount) -> Events:
    who, amount = command.who, command.amount
    counts = turn.table.characters[who].counts
    name = same_as(command.thing, counts) or command.thing
    if command.relative and names.candidates(name, counts):
        name = match(name, counts, "thing")
    names.require_room(len({*counts, name}), "thing")
    have = counts.get(name, 0) if command.relative else 0
    if amount < 0:
        cause = f"{who} has {have} of {name}, and this takes {-amount}."
        amount = -turn.afford(
            -amount, have, cause, Suggest(commands.KeepCount, "To set it", who=who, thing=name)
        )
    if have + amount > limits.NUMBER:
        raise Refusal(f"a count is at most {limits.NUMBER:,}.", "Count in larger units.")
    yield events.CountSet(who, name, have + amount)
