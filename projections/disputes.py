"""Objections on the record, and what became of them."""

from typing import Literal

from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.commands import Dispute, Ruling, Uphold
from ledger.core.vocabulary import Value
from projections.telling import tell

How = Literal["upheld", "struck", "corrected"]


class Objection(Value, omit_defaults=False):
    entry: int
    raised: int
    by: str
    reason: str
    about: str
    open: bool = True
    how: How | None = None
    settled_by: int | None = None


def disputes(campaign: Campaign, about: int | None = None) -> list[Objection]:
    """All disputes, or those about one entry. Open ones come first."""
    history = campaign.history()
    found: list[Objection] = []

    def settle(numbers: tuple[int, ...], how: How, by: int) -> None:
        for at, each in enumerate(found):
            if each.open and each.entry in numbers:
                found[at] = replace(each, open=False, how=how, settled_by=by)

    for entry in history.record() if about is None else history.later(about):
        match entry.command:
            case Dispute(number, reason, who):
                subject = tell(history, history.withdrawn.step(history.entry(number))).headline
                found.append(Objection(number, entry.n, who, reason, subject))
            case Uphold(number):
                settle((number,), "upheld", entry.n)
            case Ruling(number) if history.in_force(entry):
                settle(entry.struck, "struck", entry.n)
                settle((number,), "corrected", entry.n)
    return sorted(found, key=lambda each: not each.open)
