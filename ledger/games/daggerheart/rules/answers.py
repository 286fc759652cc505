"""Answering a moment inside a rule: firing compulsory features, and taking a command's offers.

Each function returns the uses that it carried out. Their `for_now` steps, such as a bonus or a
reroll, are then for the calling rule to apply to its roll or its damage.
"""

from collections.abc import Generator, Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from ledger.games.daggerheart import holdings, moments
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.fields import Taken
from ledger.games.daggerheart.events.adversaries import FoeFeatureUsed
from ledger.games.daggerheart.events.loot import Consumed
from ledger.games.daggerheart.events.uses import FeatureApplied, FeatureFired
from ledger.games.daggerheart.moments import Answer
from ledger.games.daggerheart.rules import effects
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import Table, WaitingHit
from ledger.games.daggerheart.steps import FeatureStep, HeldStep, Way
from ledger.kit import Event, Omit, Refusal, Turn

if TYPE_CHECKING:
    from ledger.games.daggerheart.rules.feature_use import FeatureUse

Uses = Generator[Event, None, list["FeatureUse"]]


def steps_for_now(uses: Iterable["FeatureUse"]) -> list[HeldStep]:
    return [held for use in uses for held in use.for_now]


def fire(turn: Turn[Table], moment: str, situation: Situation) -> Uses:
    """Carry out the compulsory ways of a moment. None of them sets off another."""
    uses = []
    for answer in moments.compulsory(turn.table, moment, situation):
        if _has_nothing_to_end(turn.table, answer):
            continue
        if answer.who in turn.table.gm_side:
            wounded = situation.targets[0] if moment == "dealt" else ""
            yield FoeFeatureUsed(answer.who, answer.name, wounded)
        else:
            needs = answer.way.needs
            is_about_a_wound = bool(needs.severity or needs.marked or needs.marked_at_most)
            is_secret = is_about_a_wound and situation.targets[0] in turn.table.foes
            yield FeatureFired(answer.who, answer.name, is_secret)
        uses.append((yield from _carry_out(turn, answer, Taken(""))))
    return uses


def _has_nothing_to_end(table: Table, answer: Answer) -> bool:
    """Return whether a way only ends effects of its holder's, of which they have none."""
    steps = answer.way.steps
    if not all(step.end and not step.to for step in steps):
        return False
    return not any(any(effects.end_named(table, answer.who, step.end)) for step in steps)


def require_payable(turn: Turn[Table], chosen: Sequence[Taken]) -> None:
    """Refuse, before any die is rolled, an offer that its holder lacks or could not pay for."""
    from ledger.games.daggerheart.rules import costs

    for taken in chosen:
        if not taken.feature:
            continue
        if taken.who in turn.table.gm_side:
            require_numbers(turn.table, taken.who)
        found = _ways_of(turn.table, taken)
        if not (found or taken.late):
            raise Refusal(f"{taken.who} has no offer called {taken.feature!r}.", "Check the names.")
        for held, way in found[:1]:
            costs.require_affordable(turn, taken.who, held, way, taken.pay)


def steps_of(table: Table, taken: Taken) -> list[FeatureStep]:
    return [step for _, way in _ways_of(table, taken) for step in way.steps]


def _ways_of(table: Table, taken: Taken) -> list[tuple[holdings.Held, Way]]:
    held = holdings.held_named(table, taken.who, taken.feature)
    ways = held.mechanics.chosen_ways if held else []
    return [
        (held, way) for way in ways if held and (way.name, way.when) == (taken.way, taken.moment)
    ]


def take(
    turn: Turn[Table],
    chosen: Iterable[Taken],
    moment: str,
    situations: Sequence[Situation],
    *,
    hit: WaitingHit | None = None,
    strict: bool = False,
) -> Uses:
    """Take those of a command's offers that answer this moment.

    With `strict`, which is safe only before any die is rolled, one that does not fit is refused.
    """
    uses = []
    for taken in chosen:
        if taken.moment != moment or not taken.feature:
            continue
        answer = _answer_for(turn, taken, situations, hit)
        if answer is None:
            if strict and not taken.late:
                _forgive_or_refuse(turn, taken)
            continue
        yield from announce(turn.table, answer, inside=True)
        uses.append((yield from _carry_out(turn, answer, taken)))
    return uses


def _answer_for(
    turn: Turn[Table], taken: Taken, situations: Sequence[Situation], hit: WaitingHit | None
) -> Answer | None:
    table = turn.table
    if (taken.who, taken.feature) in table.answering:
        return None
    for held, way in _ways_of(table, taken):
        fitting = [
            answer
            for answer in (Answer(taken.who, held, way, each, hit) for each in situations)
            if taken.subject in ("", answer.subject) and not answer.is_taken
            if turn.forgiving or moments.is_affordable(table, answer, taken.pay)
            if moments.answers(table, answer, if_unknown=True)
        ]
        if fitting:
            return reduce(moments.joined, fitting)
    return None


def announce(
    table: Table, answer: Answer, *, inside: bool, untold: bool = False
) -> Generator[Event, None, None]:
    """Yield the events that name an offer as it is taken."""
    who, name = answer.who, answer.held.name
    yield FeatureApplied(
        who,
        name,
        spell=answer.name if answer.name != name else "",
        moment=answer.way.when,
        subject=answer.subject,
        hit=answer.hit.order if answer.hit else 0,
        inside=inside,
        untold=untold,
    )
    loot = table.characters[who].carried.get(name) if who in table.characters else None
    if loot and loot.consumable:
        yield Consumed(who, name, quiet=True)


def _carry_out(
    turn: Turn[Table], answer: Answer, taken: Taken
) -> Generator[Event, None, "FeatureUse"]:
    # That module calls the rules that call this one, and most commands can start without it.
    from ledger.games.daggerheart.rules.feature_use import FeatureUse

    use = FeatureUse(turn, answer.who, answer.held, answer.way, paid=taken.pay)
    use.answer(answer, taken.targets)
    yield from use.run()
    return use


def require_all_taken(turn: Turn[Table], chosen: Sequence[Taken]) -> None:
    """Refuse an offer whose moment never came, unless that would give away a die of the ledger's.

    An offer on a hit is simply not needed if the attack misses.
    """
    if turn.dice.any_sealed:
        return
    for taken in chosen:
        is_taken = (taken.who, taken.feature) in turn.table.answering
        if not (is_taken or taken.late or taken.moment == "hit"):
            _forgive_or_refuse(turn, taken)


def _forgive_or_refuse(turn: Turn[Table], taken: Taken) -> None:
    if not turn.forgiving:
        cause = f"{taken.feature} is not on offer to {taken.who} here, or has been taken already."
        raise Refusal(cause, Omit(Damage, "use"))
    turn.forgiven = True
