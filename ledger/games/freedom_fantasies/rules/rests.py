"""Rules for beginning, finishing and interrupting a rest of either length.

A rest gives its benefits only when it finishes, and an interrupted rest costs nothing. The benefits
themselves are in `short_rest.py` and `long_rest.py`.
"""

from ledger.games.freedom_fantasies.commands import (
    BeginRest,
    Camp,
    FinishRest,
    GoWithout,
    InterruptRest,
    Lodge,
    PassRest,
    TakeBenefit,
)
from ledger.games.freedom_fantasies.events.rests import RestBegun, RestChoiceMade, RestInterrupted
from ledger.games.freedom_fantasies.rules.guards import require_present, require_rest
from ledger.games.freedom_fantasies.rules.long_rest import finish_long_rest
from ledger.games.freedom_fantasies.rules.short_rest import (
    finish_short_rest,
    give_benefit,
    undecided_characters,
)
from ledger.games.freedom_fantasies.state import RestChoice, Table
from ledger.kit import Command, Events, Omit, Refusal, Suggest, Turn, confirms, decides

LONG_REST_OPTIONS = ("inn", "camp", "lodge", "without", "momentum", "momentum_for")
# a choice -> the command that makes it
CHOOSING: dict[RestChoice | None, type[Command]] = {
    "camp": Camp,
    "lodge": Lodge,
    "without": GoWithout,
    "take": TakeBenefit,
    "pass": PassRest,
}


@decides(BeginRest)
def begin_rest(turn: Turn[Table], command: BeginRest) -> Events:
    if turn.table.rest:
        raise Refusal(f"a {turn.table.rest} rest is under way already.", Suggest(FinishRest))
    yield RestBegun(command.length)


@decides(PassRest)
def pass_rest(turn: Turn[Table], command: PassRest) -> Events:
    require_present(turn.table, command.who)
    length = require_rest(turn.table)
    yield RestChoiceMade(command.who, "pass", length)


@confirms(Camp)
@confirms(Lodge)
@confirms(GoWithout)
@confirms(TakeBenefit)
@confirms(PassRest)
def refuse_the_same_choice_again(
    table: Table, command: Camp | Lodge | GoWithout | TakeBenefit | PassRest
) -> None:
    character = table.characters.get(command.who)
    if character and CHOOSING.get(character.choice) is type(command):
        raise Refusal(f"{command.who} has chosen that already.", "The GM finishes the rest.")


@decides(FinishRest)
def finish_rest(turn: Turn[Table], command: FinishRest) -> Events:
    if require_rest(turn.table) == "long":
        yield from finish_long_rest(turn, command)
        return
    misplaced = [option for option in LONG_REST_OPTIONS if getattr(command, option)]
    if misplaced:
        raise Refusal(
            "an inn, a camp, going without and Momentum are for a long rest.",
            Omit(command, *misplaced),
        )
    yield from finish_short_rest(turn.table, command)


@decides(InterruptRest)
def interrupt_rest(turn: Turn[Table], command: InterruptRest) -> Events:
    """End the rest early. A broken long rest still leaves time for a short rest's benefit."""
    length = require_rest(turn.table)
    for_everyone = command.among == "all"
    if length == "short" and (command.resting or for_everyone):
        raise Refusal("an interrupted short rest gives nothing.", Omit(command, "resting"))
    yield RestInterrupted(length, command.reason)
    takers = undecided_characters(turn.table) if for_everyone else command.resting
    yield from give_benefit(turn.table, takers)
