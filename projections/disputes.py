"""Objections on the record, and what became of them."""

from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.commands import Dispute, Ruling, Uphold
from ledger.core.entry import Entry
from ledger.core.vocabulary import Value
from ledger.engine import index
from ledger.engine.play_path import on_path
from ledger.engine.record import record
from projections.telling import tell


class Objection(Value, omit_defaults=False):
    """`settled` is "" while it is open."""

    entry: int
    raised: int
    by: str
    reason: str
    about: str
    open: bool = True
    settled: str = ""


def disputes(campaign: Campaign, about: int | None = None) -> list[Objection]:
    """All disputes, or those about one entry. Open ones come first."""
    reader, newest = campaign.reader, campaign.entry()
    entries = (
        record(reader, newest) if about is None else reader.listed(index.about(about), newest.n)
    )
    found: list[Objection] = []
    withdrawn = campaign.withdrawn(newest)

    def settle(numbers: tuple[int, ...], how: str, by: Entry) -> None:
        for at, each in enumerate(found):
            if each.open and each.entry in numbers:
                found[at] = replace(each, open=False, settled=f"{how} by #{by.n}")

    for entry in entries:
        match entry.command:
            case Dispute(number, reason, who):
                subject = tell(reader, withdrawn.step(reader.journal.entry(number))).headline
                found.append(Objection(number, entry.n, who, reason, subject))
            case Uphold(number):
                settle((number,), "upheld", entry)
            case Ruling(number) if on_path(reader.journal, newest, entry.n):
                settle(entry.struck, "struck", entry)
                settle((number,), "corrected", entry)
    return sorted(found, key=lambda each: not each.open)
