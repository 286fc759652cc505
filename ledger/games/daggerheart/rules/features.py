"""Features, with their costs and limited uses, and counts of things such as tokens and potions.

This is also where a session's start refreshes features, and its end expires effects.
"""

from collections.abc import Collection

from ledger.games.daggerheart import commands, holdings
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.adversaries import FoeFeatureSet
from ledger.games.daggerheart.events.rolls import TagTeamsRefreshed
from ledger.games.daggerheart.events.uses import FeatureFired, LimitsRefreshed, spent_by
from ledger.games.daggerheart.rules import effects
from ledger.games.daggerheart.rules.guards import (
    require_living,
    require_numbers,
)
from ledger.games.daggerheart.stat_blocks import Cost, Loot
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    after,
    decides,
    limits,
    match,
    names,
    require_new,
    same_as,
    sessions,
)


@decides(commands.AddFeature)
def add_feature(turn: Turn[Table], command: commands.AddFeature) -> Events:
    table = turn.table
    who = command.who
    cost = Cost(command.hope, command.stress, command.fear)
    if who in table.foes:
        if command.per or command.hope:
            raise Refusal(
                "an adversary's feature costs Fear or its own Stress.", Omit(command, "per", "hope")
            )
        require_new(command.name, require_numbers(table, who).tactics.features, "feature")
        yield FoeFeatureSet(who, command.name, cost)
        return

    features = require_living(table, who).features
    name = same_as(command.name, features) or command.name
    # A feature from the library can be given another cost or limit than its text was read to have.
    if name not in features or not features[name].origin:
        require_new(command.name, features, "feature")
    if command.fear:
        raise Refusal("only an adversary's feature costs Fear.", Omit(command, "fear"))
    if not command.per and command.uses > 1:
        raise Refusal("its uses need a period after which they come back.", Give(command, "per"))
    if not command.per and cost == Cost():
        raise Refusal("a feature needs a period or a cost.", Give(command, "per", "hope", "stress"))
    yield events.FeatureAdded(who, name, command.uses, command.per or "", cost)


@decides(commands.RemoveFeature)
def remove_feature(turn: Turn[Table], command: commands.RemoveFeature) -> Events:
    if command.who in turn.table.foes:
        yield FoeFeatureSet(command.who, command.feature, cost=None)
    else:
        yield events.FeatureRemoved(command.who, command.feature)


def refresh(table: Table, characters: Collection[str], periods: Collection[str]) -> Events:
    """Give back all uses of the characters' features that refresh after these periods."""
    for who in characters:
        used_features = tuple(
            name
            for name, feature in table.characters[who].features.items()
            if feature.per in periods and feature.left < feature.uses
        )
        if used_features:
            yield events.FeaturesRefreshed(who, used_features)
    for who in (*characters, *table.gm_side):
        if limits_spent := [
            name for name, spent in spent_by(table, who).items() if spent.per in periods
        ]:
            yield LimitsRefreshed(who, tuple(limits_spent))


def fire_at_a_refresh(turn: Turn[Table], periods: Collection[str]) -> Events:
    """Do what the party's features do when a session starts or a rest finishes."""
    for character in turn.table.party:
        for held in holdings.held_by(turn.table, character.name):
            for way in held.mechanics.ways:
                if way.when == "refresh" and way.needs.period in periods:
                    from ledger.games.daggerheart.rules.feature_use import FeatureUse

                    yield FeatureFired(character.name, held.name)
                    yield from FeatureUse(turn, character.name, held, way).run()


@after(sessions.SessionStarted)
def refresh_at_session_start(turn: Turn[Table], event: sessions.SessionStarted) -> Events:
    yield from _refresh_once_per_session(turn.table)
    yield from fire_at_a_refresh(turn, ("session",))


@decides(commands.RefreshSession)
def refresh_in_a_break(turn: Turn[Table], command: commands.RefreshSession) -> Events:
    yield events.SessionRefreshed()
    yield from _refresh_once_per_session(turn.table)


def _refresh_once_per_session(table: Table) -> Events:
    """Refresh every once-per-session feature, and everyone's Tag Team roll."""
    yield from refresh(table, table.characters, ("session",))
    starters = tuple(name for name, character in table.characters.items() if character.tag_teamed)
    if starters:
        yield TagTeamsRefreshed(starters)


@after(sessions.SessionEnded)
def expire_at_session_end(turn: Turn[Table], event: sessions.SessionEnded) -> Events:
    from ledger.games.daggerheart.rules import teamwork

    yield from effects.expire(turn.table, turn.table.characters, ("session",))
    yield from teamwork.end_unfinished_rolls(turn.table)


@decides(commands.KeepCount)
def keep_count(turn: Turn[Table], command: commands.KeepCount) -> Events:
    """Set a count, or change it if the amount has a sign."""
    who = command.who
    counts = turn.table.characters[who].counts
    name = same_as(command.thing, counts) or command.thing
    # A relative change accepts an abbreviated name. Setting a count needs the whole name.
    if command.relative and names.prefix_matches(name, counts):
        name = match(name, counts, "thing")
    names.require_room(len({*counts, name}), "thing")

    count = counts.get(name, 0) if command.relative else 0
    if command.amount < 0:
        cost = -command.amount
        cause = f"{who} has {count} of {name}, and this takes {cost}."
        set_it = Suggest(commands.KeepCount, "To set it", who=who, thing=name)
        count -= turn.afford(cost, count, cause, set_it)
    else:
        count += command.amount
    if count > limits.NUMBER:
        raise Refusal(f"a count is at most {limits.NUMBER:,}.", "Count in larger units.")
    # A thing that is carried already may have its bonus typed in, which `feature update` sorts out.
    is_new_loot = not counts.get(name) and command.printed != Loot()
    yield events.CountSet(who, name, count, command.printed if is_new_loot else None)
