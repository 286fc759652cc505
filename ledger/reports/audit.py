"""An audit and its disputes, in words."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from ledger.core.entry import Die
from ledger.dice.sources import CARD
from ledger.reports.chances import chance_as_json, had
from ledger.reports.changes import flagged, in_words
from ledger.reports.verdict import claimed, grounds, opening
from projections.audit import Altered, Audit
from projections.disputes import Objection

SETTLED = {
    "upheld": "the GM was right: #{number} lets the entry stand",
    "struck": "{who} was right: the entry was struck by #{number}",
    "corrected": "{who} was right: the entry was corrected by #{number}",
    "undone": "{who} was right: the entry was undone by #{number}",
}


def sections(found: Audit) -> dict[str, list[str]]:
    """Each heading that follows an audit's verdict, with its lines."""
    nothing, revised = ["Nothing on the table."], found.changes_now is not None
    unknown = found.verdict == "secret" and not found.changes
    said = grounds(found)
    return {
        "Now": [found.now.text + flagged(found.now)] if found.now else [],
        "Made it": [f"#{found.made.entry} {found.made.text}"] if found.made else [],
        "Note now": [found.now.note]
        if found.now and found.now.note not in ("", found.told.note)
        else [],
        "Dice": _dice(found.dice),
        "Dice now": _dice(found.dice_now or ()),
        "Chance": _chance(found),
        "Rule": list(found.rules),
        "At first" if revised else "Changed": in_words(found.changes)
        or (["Nothing that the players can see."] if unknown else nothing),
        "Changes now": (in_words(found.changes_now or ()) or nothing) if revised else [],
        "Command": [found.line] if found.line else [],
        "Command now": [found.line_now] if found.line_now else [],
        "Entered": [f"by {found.by}, {found.time.replace('T', ' at ').replace('Z', ' UTC')}"],
        "Standing": [_standing(found)],
        "Other tries": [
            f"#{told.entry} was "
            f"{'taken back before this' if told.entry < found.entry else 'rolled in its place'}: "
            f"{told.headline}"
            for told in found.other_tries
        ],
        "Rerolls": [f"#{told.entry} {told.headline}{flagged(told)}" for told in found.rerolls],
        "Disputes": list(map(objection, found.disputes)),
        "Checked": claimed(each for each in found.claims if each.proved),
        "Limits": claimed(each for each in found.claims if not each.proved and each != said),
    }


def _chance(found: Audit) -> list[str]:
    if found.chance is None:
        return []
    if not found.rerolls:
        return [had(found.chance)]
    return [f"{had(found.chance)} That is for one try, and this had {len(found.rerolls) + 1}."]


def as_json(found: Audit | Altered) -> dict[str, Any]:
    head = {"entry": found.entry, "verdict": found.verdict, "sentence": opening(found).sentence}
    if isinstance(found, Altered):
        return head | asdict(found)
    facts: dict[str, Any] = head | to_builtins(replace(found, chance=None))
    worded = {
        "standing": _standing(found),
        "dice_now": found.dice_now and _dice(found.dice_now),
        "proved": claimed(each for each in found.claims if each.proved),
        "unproved": claimed(each for each in found.claims if not each.proved),
        "disputes": list(map(objection_as_json, found.disputes)),
    }
    details: dict[str, Any] = facts.pop("details")
    return facts | worded | chance_as_json(found.chance) | details | head


def objection(each: Objection) -> str:
    return f'#{each.raised}, {each.by or "someone"}: "{each.reason}" ({_ruling(each) or "open"})'


def objection_as_json(each: Objection) -> dict[str, Any]:
    settled = "" if each.open else f"{each.how} by #{each.settled_by}"
    return {**to_builtins(each), "settled": settled, "ruling": _ruling(each)}


def _ruling(each: Objection) -> str:
    who = each.by or "the objector"
    return SETTLED[each.how].format(who=who, number=each.settled_by) if each.how else ""


def _standing(found: Audit) -> str:
    if found.fate is None:
        return "In force."
    how = f"{found.fate.how} by".replace("rewound past by", "undone by the rewind")
    return f"{'In force, as' if found.in_force else 'Not in force:'} {how} #{found.fate.by}."


def _dice(dice: Iterable[Die]) -> list[str]:
    return [
        f"card {die.face} of the {die.sides} left in the deck, {die.origin}"
        if die.role == CARD
        else f"{die.role} d{die.sides}: {die.face}, {die.origin}".lstrip()
        for die in dice
    ]
