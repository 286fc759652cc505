"""Scenes, the environment in play, and the spotlight.

A GM turn runs from one action roll to the next. `table.spotlit` has who has acted in this one.
"""

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import AddFoe, ClearFoes, EndScene, Spotlight, StartScene
from ledger.games.daggerheart.events import scene as events
from ledger.games.daggerheart.events.adversaries import FoesLeft
from ledger.games.daggerheart.rules import effects, features
from ledger.games.daggerheart.rules.guards import (
    USE_THE_GMS_COPY,
    require_numbers,
    require_undefeated,
)
from ledger.games.daggerheart.rules.pending_hits import lapse_hits_involving
from ledger.games.daggerheart.rules.resources import spend_fear
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.stat_blocks import Environment, Tactics
from ledger.games.daggerheart.state import SCENE, FoeStats, Table
from ledger.kit import Events, Refusal, Slots, Suggest, Turn, Withheld, decides, names

DIFFICULTY_BY_TIER = {1: 11, 2: 14, 3: 17, 4: 20}


@decides(StartScene)
def start(turn: Turn[Table], command: StartScene) -> Events:
    if not command.name:
        raise Withheld("that environment is the GM's secret.", USE_THE_GMS_COPY)
    names.require_unused(SCENE, turn.table.everyone, "scene")
    place = command.printed or Environment()
    tier = command.tier or place.tier
    is_rescaled = command.tier not in (None, place.tier) and (
        place.difficulty or not command.printed
    )
    difficulty = command.difficulty or (
        DIFFICULTY_BY_TIER[tier] if is_rescaled else place.difficulty
    )
    if turn.table.scene:
        yield from end(turn, EndScene())
    yield events.SceneStarted()
    tactics = Tactics(command.name, tier, features=place.features, mechanics=place.mechanics)
    yield events.EnvironmentSet(
        FoeStats(Slots(0, 0), Slots(0, 0), difficulty=difficulty, tactics=tactics)
    )


@decides(EndScene)
def end(turn: Turn[Table], command: EndScene) -> Events:
    yield from lapse_hits_involving(turn.table, (SCENE,))
    yield events.SceneEnded()
    yield from _end_what_lasts_for_a_scene(turn)


@decides(ClearFoes)
def clear_scene(turn: Turn[Table], command: ClearFoes) -> Events:
    if not turn.table.foes:
        raise Refusal("there are no adversaries in the scene.", Suggest(AddFoe, hp=...))
    yield from lapse_hits_involving(turn.table, turn.table.foes)
    yield FoesLeft(tuple(turn.table.foes))
    yield from _end_what_lasts_for_a_scene(turn)


def _end_what_lasts_for_a_scene(turn: Turn[Table]) -> Events:
    yield from effects.expire(turn.table, turn.table.characters, ("scene",))
    yield from features.refresh(turn.table, turn.table.characters, ("scene",))


@decides(Spotlight)
def spotlight(turn: Turn[Table], command: Spotlight) -> Events:
    """Spotlight an adversary. It never costs more than 1 Fear, whatever the reasons."""
    table = turn.table
    who = command.who
    require_undefeated(table, who)
    require_numbers(table, who)
    steps = holdings.steps_that_count(
        table, who, Situation(who, ()), ("spotlights", "spotlight-cost")
    )
    allowances = (int(str(held.step.amount)) for held in steps if held.step.bonus == "spotlights")
    always_costs = any(held.step.bonus == "spotlight-cost" for held in steps)
    yield events.Spotlit(who)
    yield events.SpotlightCounted(who, table.spotlit.count(who) + 1, max(allowances, default=1))
    if table.spotlit or command.interrupt or always_costs:
        yield spend_fear(turn, 1)
