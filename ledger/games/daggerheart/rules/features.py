"""Features that refresh, effects that expire, and things that are counted."""

from collections.abc import Collection

from ledger.core import limits
from ledger.games.daggerheart import commands
from ledger.games.daggerheart.events import features as events
from ledger.games.daggerheart.events.rolls import TagTeamsRefreshed
from ledger.games.daggerheart.rules import teamwork
from ledger.games.daggerheart.rules.standing import active, by_paper, living, numbers
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Refusal, Suggest, Turn, after, decides, require_new
from ledger.mechanics.names import candidates, match, require_room, same_as
from ledger.mechanics.sessions import SessionEnded, SessionStarted

PERIODS = ("rest", "long-rest", "session")


def refresh(table: Table, names: Collection[str], periods: Collection[str]) -> Events:
    for who in names:
        features = table.characters[who].features.items()
        if used := tuple(name for name, f in features if f.per in periods and f.left < f.uses):
            yield events.FeaturesRefreshed(who, used)


def expire(table: Table, names: Collection[str], periods: Collection[str]) -> Events:
    for who in (*names, *table.foes):
        for name, until in effects_on(table, who).items():
            if until in periods:
                yield events.EffectEnded(who, name)


def effects_on(table: Table, who: str) -> dict[str, str]:
    if who in table.characters:
        return table.characters[who].effects
    found = table.foes[who].numbers
    return found.effects if found else {}


@after(SessionStarted)
def refresh_for_the_session(turn: Turn[Table]) -> Events:
    yield from refresh(turn.table, turn.table.characters, ("session",))
    if used := tuple(name for name, each in turn.table.characters.items() if each.tag_teamed):
        yield TagTeamsRefreshed(used)


@after(SessionEnded)
def end_with_the_session(turn: Turn[Table]) -> Events:
    yield from expire(turn.table, turn.table.characters, ("session",))
    yield from teamwork.lapse(turn.table)


@decides(commands.RefreshSession)
def refresh_in_a_break(turn: Turn[Table], command: commands.RefreshSession) -> Events:
    yield events.SessionRefreshed()
    yield from refresh_for_the_session(turn)


@decides(commands.AddFeature)
def add_feature(turn: Turn[Table], command: commands.AddFeature) -> Events:
    require_new(command.name, living(turn.table, command.who).features, "feature")
    yield events.FeatureAdded(command.who, command.name, command.uses, command.per)


@decides(commands.RemoveFeature)
def remove_feature(turn: Turn[Table], command: commands.RemoveFeature) -> Events:
    yield events.FeatureRemoved(command.who, command.feature)


@decides(commands.Use)
def use(turn: Turn[Table], command: commands.Use) -> Events:
    who, name = command.who, command.feature
    feature = active(turn.table, who).features[name]
    cause = f"{who} has no use of {name} left until the next {feature.per.replace('-', ' ')}."
    paid = turn.afford(1, feature.left, cause, by_paper(who, name))
    yield events.FeatureUsed(who, name, feature.left - paid)


@decides(commands.AddEffect)
def add_effect(turn: Turn[Table], command: commands.AddEffect) -> Events:
    table, who = turn.table, command.who
    effects = numbers(table, who).effects if who in table.foes else living(table, who).effects
    require_room(len(effects) + 1, "effect")
    # The same effect again is not a second one: it takes the new duration.
    yield events.EffectAdded(
        who, same_as(command.name, effects) or command.name, command.until or ""
    )


@decides(commands.EndEffect)
def end_effect(turn: Turn[Table], command: commands.EndEffect) -> Events:
    yield events.EffectEnded(command.who, command.effect)


@decides(commands.KeepCount)
def keep_count(turn: Turn[Table], command: commands.KeepCount) -> Events:
    who, amount = command.who, command.amount
    counts = turn.table.characters[who].counts
    name = same_as(command.thing, counts) or command.thing
    if command.relative and candidates(name, counts):
        name = match(name, counts, "thing")
    require_room(len({*counts, name}), "thing")
    have = counts.get(name, 0) if command.relative else 0
    if amount < 0:
        cause = f"{who} has {have} of {name}, and this takes {-amount}."
        amount = -turn.afford(
            -amount, have, cause, Suggest(commands.KeepCount, "To set it", who=who, thing=name)
        )
    if have + amount > limits.NUMBER:
        raise Refusal(f"a count is at most {limits.NUMBER:,}.", "Count in larger units.")
    yield events.Counted(who, name, have + amount)
