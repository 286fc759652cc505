"""Adds reminders to the answer to a Fallen Empire command."""

from collections.abc import Iterator

from ledger.games.fallen_empire import commands
from ledger.games.fallen_empire.events.downtime import WorkUnpaid
from ledger.games.fallen_empire.state import Table
from ledger.kit import Outcome, Owed, Suggest, reminds


@reminds
def say_how_to_pay_for_work(outcome: Outcome[Table]) -> Iterator[Owed]:
    """Give a terminal the command. On a page it is the GM's button, and not the worker's."""
    for event in outcome.step.full_events:
        if isinstance(event, WorkUnpaid):
            pay = Suggest(commands.Gain, who=event.who, resource="coins", amount=...)
            yield Owed("To pay", (pay,), holder="the GM")
