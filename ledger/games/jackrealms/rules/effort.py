"""Rules for effort."""

from ledger.games.jackrealms import commands
from ledger.games.jackrealms.events.effort import BoughtIn, EffortGained, EffortRenewed, EffortSpent
from ledger.games.jackrealms.rules.guards import alive, present, require_no_hand
from ledger.games.jackrealms.rules.injuries import _injure
from ledger.games.jackrealms.state import EFFORT, Table
from ledger.kit import Events, Refusal, Suggest, Turn, after, decides, sessions

BUY_IN_INJURIES = 3


@after(sessions.SessionStarted)
def renew_effort(turn: Turn[Table], event: sessions.SessionStarted) -> Events:
    for who in turn.table.living:
        # Or the new session's effort would hand the bet back.
        require_no_hand(turn.table.characters[who])
    if turn.table.living:
        yield EffortRenewed(tuple(turn.table.living))


@decides(commands.Gain)
def gain(turn: Turn[Table], command: commands.Gain) -> Events:
    yield EffortGained(alive(turn.table, command.holder()).name, "effort", command.amount)


@decides(commands.Spend)
def spend(turn: Turn[Table], command: commands.Spend) -> Events:
    yield spent(turn, command.holder(), command.amount)


def spent(turn: Turn[Table], who: str, amount: int) -> EffortSpent:
    effort = present(turn.table, who).effort
    hint = f"Use at most {effort}." if effort else Suggest(commands.BuyIn, who=who)
    return EffortSpent(
        who,
        "effort",
        turn.afford(amount, effort, f"{who} has {effort} effort, and this takes {amount}.", hint),
    )


@decides(commands.BuyIn)
def buy_in(turn: Turn[Table], command: commands.BuyIn) -> Events:
    who, character = command.who, present(turn.table, command.who)
    require_no_hand(character)
    if character.effort:
        raise Refusal(f"{who} still has chips, and buys in only at 0 effort.", "Play those first.")
    if len(command.limbs) != BUY_IN_INJURIES:
        raise Refusal(
            f"buying in takes three injuries, not {len(command.limbs)}.",
            Suggest(commands.BuyIn, who=who),
        )
    yield BoughtIn(who)
    yield EffortGained(who, "effort", EFFORT)
    for limb in command.limbs:
        yield from _injure(turn, who, limb, 1)
