"""Reaction rolls that an adversary's feature has left to the players.

Nothing happens to anyone until all have rolled, so that the damage is one roll for all of them.
"""

from msgspec.structs import replace

from ledger.games.daggerheart.commands import Roll
from ledger.games.daggerheart.events.adversaries import DifficultyUsed
from ledger.games.daggerheart.events.uses import CallEnded, ReactionAnswered
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.rules import feature_rolls
from ledger.games.daggerheart.rules.duality import make_roll
from ledger.games.daggerheart.rules.feature_use import FeatureUse
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.stat_blocks import Mechanics
from ledger.games.daggerheart.state import CalledReaction, Table
from ledger.games.daggerheart.steps import Way
from ledger.kit import Events, Turn


def answer_call(turn: Turn[Table], command: Roll, call: CalledReaction, *, several: bool) -> Events:
    """Make a character's reaction roll and, if it is the last, do the feature's other steps."""
    who = command.who
    place = turn.table.called.index(call)
    require_numbers(turn.table, call.by)
    yield DifficultyUsed(call.by, call.difficulty)
    attempt = feature_rolls.reaction_to(
        turn.table, call.by, who, command.trait or call.trait, call.difficulty, several=several
    )
    rolled = yield from make_roll(turn, replace(command, plain=True), attempt)
    yield ReactionAnswered(place, who, rolled.outcome or "failure")
    call = turn.table.called[place]
    awaited = [
        name for name in call.targets if name not in call.outcomes and _can_roll(turn.table, name)
    ]
    if awaited:
        return
    yield CallEnded(place)
    if not call.steps:
        return  # This is the players' view, which does not know them.
    first, *later = call.steps
    use = FeatureUse(turn, call.by, Held(first.source, Mechanics()), Way(()))
    use.aim(call.targets)
    feature_rolls.settle_reactions(use, first.step, call.outcomes)
    yield from use.do([held.step for held in later])


def _can_roll(table: Table, who: str) -> bool:
    return table.characters[who].state == "active" and not table.characters[who].away
