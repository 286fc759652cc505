"""Applies the offers that are taken on a roll of the Duality Dice, once its dice have fallen."""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from ledger.games.daggerheart.commands.fields import Taken
from ledger.games.daggerheart.events.rolls import DiceRerolled, Rolled
from ledger.games.daggerheart.rules import answers
from ledger.games.daggerheart.rules.duality import (
    Attempt,
    difficulties_of,
    judged,
    side_of,
    term_for,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import Event, Turn

DICE_OF_REROLL = {"hope": ("Hope",), "fear": ("Fear",), "both": ("Hope", "Fear")}


def with_offers(
    turn: Turn[Table],
    rolled: Rolled,
    side: str,
    difficulties: dict[str, int | None],
    chosen: Sequence[Taken],
    attempt: Attempt,
) -> Generator[Event, None, Rolled]:
    """Take each offer in turn, on the roll as the ones before it have left it."""
    for taken in chosen:
        situation = rolled.situation(turn.table)
        for use in (yield from answers.take(turn, [taken], "after-roll", [situation])):
            for held in use.for_now:
                step = held.step
                if step.bonus:
                    source, amount = term_for(turn, held, attempt.role_prefix)
                    rolled = replace(_plus(rolled, amount), terms=(*rolled.terms, (source, amount)))
                elif step.retarget:
                    added = [name for name in use.targets if name not in difficulties]
                    added = [name for name in added if name in turn.table.undefeated_foes]
                    difficulties = difficulties | (yield from difficulties_of(turn.table, added))
                    halved = (*rolled.halved, *added) if step.half else rolled.halved
                    rolled = replace(rolled, also=(*rolled.also, *added), halved=halved)
                elif step.reroll == "as-hope":
                    rolled = replace(rolled, turned="hope")
                elif rolled.faces:
                    rolled = yield from _with_other_faces(turn, rolled, step.reroll, attempt)
                    side = side_of(*rolled.faces) if rolled.faces else side
            rolled = judged(rolled, side, difficulties)
    return rolled


def _plus(rolled: Rolled, amount: int) -> Rolled:
    return replace(
        rolled,
        total=None if rolled.total is None else rolled.total + amount,
        totals=tuple((name, total + amount) for name, total in rolled.totals),
    )


def _with_other_faces(
    turn: Turn[Table], rolled: Rolled, which: str, attempt: Attempt
) -> Generator[Event, None, Rolled]:
    old = dict(zip(("Hope", "Fear"), rolled.faces or (), strict=True))
    if which == "swap":
        return replace(rolled, faces=(old["Fear"], old["Hope"]))
    sides = {"Hope": rolled.hope_die, "Fear": 12}
    new = {
        die: turn.dice.roll(f"{attempt.role_prefix}new {die}", sides[die])
        for die in DICE_OF_REROLL[which]
    }
    yield DiceRerolled(tuple((die, old[die], face) for die, face in new.items()))
    hope, fear = (old | new).values()
    return replace(_plus(rolled, hope + fear - sum(old.values())), faces=(hope, fear), turned="")
