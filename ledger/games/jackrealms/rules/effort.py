"""Rules for effort, which is the chips that a character bets with.

Everyone starts each session with 6. A character who runs out can buy in again, by taking three
injuries for 6 more chips.
"""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.effort import BoughtIn, EffortGained, EffortRenewed, EffortSpent
from ledger.games.jackrealms.rules.guards import require_living, require_no_hand, require_present
from ledger.games.jackrealms.rules.injuries import injure_limb
from ledger.games.jackrealms.state import STARTING_EFFORT, Table
from ledger.kit import Events, Refusal, Suggest, Turn, after, decides, sessions

BUY_IN_INJURIES = 3


@after(sessions.SessionStarted)
def renew_effort(turn: Turn[Table], event: sessions.SessionStarted) -> Events:
    names = tuple(turn.table.living)
    for who in names:
        # Renewing effort in the middle of a hand would give the player their bet back.
        require_no_hand(turn.table.characters[who])
    if names:
        yield EffortRenewed(names)


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    character = require_living(turn.table, command.holder())
    yield EffortGained(character.name, "effort", command.amount)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spend_effort(turn, command.holder(), command.amount)


def spend_effort(turn: Turn[Table], who: str, amount: int) -> EffortSpent:
    effort = require_present(turn.table, who).effort
    cause = f"{who} has {effort} effort, and this takes {amount}."
    hint = f"Use at most {effort}." if effort else Suggest(commands.BuyIn, who=who)
    return EffortSpent(who, "effort", turn.afford(amount, effort, cause, hint))


@decides(commands.BuyIn)
def buy_in(turn: Turn[Table], command: commands.BuyIn) -> Events:
    who = command.who
    character = require_present(turn.table, who)
    require_no_hand(character)
    if character.effort:
        raise Refusal(
            f"{who} still has chips, and can buy in only at 0 effort.", "Play those chips first."
        )
    if len(command.limbs) != BUY_IN_INJURIES:
        raise Refusal(
            f"buying in takes three injuries, not {len(command.limbs)}.",
            Suggest(commands.BuyIn, who=who),
        )
    yield BoughtIn(who)
    yield EffortGained(who, "effort", STARTING_EFFORT)
    for limb in command.limbs:
        yield from injure_limb(turn.table, who, limb, steps=1)
