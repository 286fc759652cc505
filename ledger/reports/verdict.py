"""An audit's verdict and its proof, in words that a player could read aloud."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.campaign import GM
from ledger.core.text import numbered
from ledger.dice.sources import CARD
from projections.audit import Altered, Audit
from projections.proof import Claim

DRAWN = (
    "faces are roll {number} of a run that was locked in at {entries}, and it was the next one due."
)
DEVICE = "Only the roller's own device can confirm that it chose that word."
CLAIMS = {
    "drawn": f"The {DRAWN}",
    "drawn in secret": f"Its hidden {DRAWN}",
    "redrawn": "New faces were drawn at {entries}, and were locked in before that too.",
    "cut": "A player cut the dice after they were locked in, so nobody picked a lucky run.",
    "salted": "The roll was mixed with a word sent from the roller's device: {text}.",
    "revealed": "What was revealed at {entries} is exactly what was recorded at the time.",
    "chained": "The entry matches its fingerprint ({text}) and the entries beside it.",
    "decided": "Worked out again just now, the result follows from the command and its dice.",
    "repeated": "Worked out again just now, the command gives the same result.",
    "imported": "This roll was imported from {text}, so it is that file's word.",
    "typed": "The faces were typed in from real dice, so they are {whose} word.",
    "called": "The ledger did not roll or deal this: the result was typed in, so it is {whose} "
    "word.",
    "retyped": "New faces were typed in at {entries}, so they are {whose} word.",
    "self-sealed": "The ledger rolled this, but it started a fresh run of dice at {entries} to do "
    "so, and nothing shows that they were fixed beforehand.",
    "untraced": "It was rolled in secret and then corrected, and nothing shows that these faces "
    "are the ones that were rolled.",
    "carried": "These faces came from #{number} of {text} in the merge at {entries}, so they are "
    "that copy's word.",
    "merged": "It came from #{number} of {text} in the merge at {entries}.",
    "salt": DEVICE,
    "foreseeable": "Whoever holds the campaign's file could have looked ahead at this roll.",
    "resealed": "An earlier run of dice was abandoned at {entries}, and its rest was never shown.",
    "withheld": "Its result rests on a secret of the GM's, so it was not worked out again here.",
    "other rules": "It was decided by another revision of the rules, and would come out "
    "differently today: {text}.",
    "forgiven": "At {entries} it was short of a cost or a die. That was forgiven, and it took "
    "what was there.",
}
FATES = {
    "undone": "it no longer counts, since #{} undid it",
    "rewound past": "it no longer counts, since #{} rewound past it",
    "struck": "it no longer counts, since #{} struck it",
    "corrected": "the entry was corrected at #{}",
}


class Opening(NamedTuple):
    verdict: str
    sentence: str


def opening(found: Audit | Altered) -> Opening:
    """The verdict as a heading, and one sentence that says why."""
    return Opening(
        f"{found.verdict.capitalize()}.", f"{_why(found)}{_rerolled(found)}{_since(found)}."
    )


def grounds(found: Audit) -> Claim | None:
    """The claim that a roll's verdict of trust gives as its reason."""
    trusted = (each for each in found.claims if each.trusted)
    return next(trusted, None) if found.verdict == "taken on trust" else None


def claimed(claims: Iterable[Claim]) -> list[str]:
    lines = (
        CLAIMS[claim.kind].format(
            entries=numbered(claim.entries),
            number=claim.number,
            text=claim.text,
            whose="the GM's" if claim.text == GM else f"{claim.text}'s",
        )
        for claim in claims
    )
    return list(dict.fromkeys(lines))


def _why(found: Audit | Altered) -> str:
    if isinstance(found, Altered):
        if found.at == found.entry:
            return f"Entry #{found.at} is not as the ledger wrote it, so do not rely on it"
        return f"The record was changed at #{found.at}, so #{found.entry} cannot be checked"
    if claim := grounds(found):
        return claimed([claim])[0].removesuffix(".")
    if found.verdict == "secret":
        return "The GM has not revealed this, but cannot change it now without that showing"
    if found.verdict == "no dice":
        if found.made:
            return f"This brought no new dice, so the luck to check is that of #{found.made.entry}"
        if found.dice:
            return "Dice were rolled here, but it no longer uses any"
        return "Nothing was rolled here, so there is no luck to check"
    dice = found.dice if found.dice_now is None else found.dice_now
    did = "dealt these cards" if dice[0].role == CARD else "rolled these dice"
    proved = f"The ledger {did} itself, and they were fixed before anyone asked for them"
    if any(each.kind == "withheld" for each in found.claims):
        return f"{proved}, though what came of them rests on a secret of the GM's"
    return proved


def _rerolled(found: Audit | Altered) -> str:
    if isinstance(found, Altered) or not found.rerolls:
        return ""
    times = {1: "once", 2: "twice"}.get(len(found.rerolls), f"{len(found.rerolls):,} times")
    return f"; {f'#{found.made.entry}' if found.made else 'it'} was rerolled {times}"


def _since(found: Audit | Altered) -> str:
    if isinstance(found, Altered) or found.fate is None or found.fate.how not in FATES:
        return ""
    return f"; {FATES[found.fate.how].format(found.fate.by)}"
