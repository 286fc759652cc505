"""An audit and its disputes, in words."""

from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins

from ledger.campaign import GM
from ledger.core.entry import Die
from ledger.core.text import numbered
from ledger.dice.sources import CARD
from ledger.wording.table import flagged, in_words
from projections.audit import Audit
from projections.disputes import Objection

DRAWN = (
    "faces come from draw {number} of the seal published in {entries}. "
    "They were fixed before this roll, and no draw was skipped."
)
CLAIMS = {
    "drawn": f"The sealed {DRAWN}",
    "drawn in secret": f"Its hidden {DRAWN}",
    "cut": "A player cut the dice after that seal, so whoever made it could not have picked a "
    "lucky run.",
    "salted": "A salt went into the faces: {text}.",
    "redrawn": "New faces were drawn at {entries}, whose own audit proves them.",
    "chained": "The entry matches its hash ({text}) and its neighbours. Rewriting it would show "
    "against any receipt taken since.",
    "decided": "Worked out again just now, the result follows from the command and its dice.",
    "imported": "It was imported from {text}, so it is that file's word.",
    "typed": "The faces were typed in from real dice, so they are {whose} word.",
    "called": "The ledger did not roll this. The result was typed in, so it is {whose} word.",
    "retyped": "New faces were typed in at {entries}, so they are {whose} word.",
    "self-sealed": "The dice were sealed afresh in this very entry, so nothing shows that they "
    "were fixed beforehand.",
    "salt": "Only the roller's own device can say that this salt is the one it chose.",
    "foreseeable": "Whoever holds the campaign's file could have looked at this draw beforehand.",
    "resealed": "An earlier seal was abandoned at {entries}, and its other draws were never shown.",
    "untraced": "It was rolled in secret and then corrected. Its draw has not been revealed, so "
    "nothing shows that these faces are the ones that were rolled.",
    "withheld": "Part of it is the GM's secret, so its result cannot be worked out again here.",
    "other rules": "It was decided by another revision of the rules, and would come out "
    "differently today: {text}.",
    "forgiven": "After {entries} its cost could not be paid in full. It was forgiven, and took "
    "what was there.",
}


def sections(found: Audit) -> dict[str, list[str]]:
    """Each heading of an audit, with its lines."""
    nothing, revised = ["Nothing on the table."], found.changes_now is not None
    return {
        "Entered": [f"by {found.by}, {found.time.replace('T', ' at ').replace('Z', ' UTC')}"],
        "Standing": [_standing(found)],
        "Now": [found.now.text + flagged(found.now)] if found.now else [],
        "Note now": [found.now.note]
        if found.now and found.now.note not in ("", found.told.note)
        else [],
        "Dice": _dice(found.dice),
        "Dice now": _dice(found.dice_now or ()),
        "Rule": list(found.rules),
        "At first" if revised else "Changed": in_words(found.changes) or nothing,
        "Changes now": (in_words(found.changes_now or ()) or nothing) if revised else [],
        "Other tries": [
            f"#{told.entry} was "
            f"{'taken back before this' if told.entry < found.entry else 'rolled in its place'}: "
            f"{told.headline}"
            for told in found.other_tries
        ],
        "Disputes": list(map(objection, found.disputes)),
        "Proved": _claims(found, proved=True),
        "Not proved": _claims(found, proved=False),
    }


def as_json(found: Audit) -> dict[str, Any]:
    facts: dict[str, Any] = to_builtins(found)
    worded = {
        "standing": _standing(found),
        "dice_now": found.dice_now and _dice(found.dice_now),
        "proved": _claims(found, proved=True),
        "unproved": _claims(found, proved=False),
        "disputes": list(map(objection_as_json, found.disputes)),
    }
    details: dict[str, Any] = facts.pop("details")
    return facts | worded | details


def objection(each: Objection) -> str:
    return f'#{each.raised}, {each.by or "someone"}: "{each.reason}" ({_settled(each) or "open"})'


def objection_as_json(each: Objection) -> dict[str, Any]:
    return {**to_builtins(each), "settled": _settled(each)}


def _settled(each: Objection) -> str:
    return "" if each.open else f"{each.how} by #{each.settled_by}"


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


def _claims(found: Audit, *, proved: bool) -> list[str]:
    return [
        CLAIMS[claim.kind].format(
            entries=numbered(claim.entries),
            number=claim.number,
            text=claim.text,
            whose="the GM's" if claim.text == GM else f"{claim.text}'s",
        )
        for claim in found.claims
        if claim.proved == proved
    ]
