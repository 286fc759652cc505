"""Puts a dispute, and how it was settled, into words."""

from typing import Any

from msgspec import to_builtins

from projections.disputes import DisputeRecord

RULINGS = {
    "upheld": "the GM was right: #{number} lets the entry stand",
    "struck": "{who} was right: the entry was struck by #{number}",
    "corrected": "{who} was right: the entry was corrected by #{number}",
    "undone": "{who} was right: the entry was undone by #{number}",
}


def in_words(dispute: DisputeRecord) -> str:
    who = dispute.by or "someone"
    text = f'#{dispute.raised}, {who}: "{dispute.reason}" ({ruling(dispute) or "open"})'
    return f'{text} The GM: "{dispute.answer}"' if dispute.answer else text


def as_json(dispute: DisputeRecord) -> dict[str, Any]:
    settled = "" if dispute.open else f"{dispute.how} by #{dispute.settled_by}"
    return {**to_builtins(dispute), "settled": settled, "ruling": ruling(dispute)}


def ruling(dispute: DisputeRecord) -> str:
    """Say who was right, or return "" while the dispute is open."""
    if dispute.how is None:
        return ""
    return RULINGS[dispute.how].format(who=dispute.by or "the objector", number=dispute.settled_by)
