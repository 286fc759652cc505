"""An audit's verdict and its proof, in words that a player could read aloud."""

from collections.abc import Iterable

from ledger.campaign import GM
from ledger.core.text import numbered
from ledger.dice.sources import CARD
from projections.audit import Altered, Audit
from projections.proof import Claim

DRAWN = (
    "faces are roll {number} of a run that was locked in at {entries}, and it was the next one due."
)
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
    "salt": "Only the roller's own device can confirm that it chose that word.",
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


class DeviceCheck(str):
    """A sentence that the web page replaces with its own check, on the device that rolled."""

    rolls: str  # space-separated hashes of the entries whose salts that device may remember


def verdict_sentence(audit: Audit | Altered) -> str:
    """Return the one sentence that explains an audit's verdict."""
    if isinstance(audit, Audit):
        return f"{_reason(audit)}{_rerolled(audit)}{_later_fate(audit)}."
    if audit.at == audit.entry:
        return f"Entry #{audit.at} is not as the ledger wrote it, so do not rely on it."
    return f"The record was changed at #{audit.at}, so #{audit.entry} cannot be checked."


def reason_for_trust(audit: Audit) -> Claim | None:
    """Return the claim that explains a verdict of "taken on trust"."""
    if audit.verdict != "taken on trust":
        return None
    return next((claim for claim in audit.claims if claim.trusted), None)


def claims_in_words(claims: Iterable[Claim]) -> tuple[str, ...]:
    claims = list(claims)
    sentences = {}
    for claim in claims:
        sentence = _claim(claim)
        if claim.kind == "salt":
            sentence = DeviceCheck(sentence)
            sentence.rolls = " ".join(other.text for other in claims if other.kind == "salt")
        sentences[str(sentence)] = sentence
    return tuple(sentences.values())


def _claim(claim: Claim) -> str:
    return CLAIMS[claim.kind].format(
        entries=numbered(claim.entries),
        number=claim.number,
        text=claim.text,
        whose="the GM's" if claim.text == GM else f"{claim.text}'s",
    )


def _reason(audit: Audit) -> str:
    if claim := reason_for_trust(audit):
        return _claim(claim).removesuffix(".")
    if audit.verdict == "secret":
        return "The GM has not revealed this, but cannot change it now without that showing"
    if audit.verdict == "no dice":
        if audit.made:
            return f"This brought no new dice, so the luck to check is that of #{audit.made.entry}"
        if audit.dice:
            return "Dice were rolled here, but it no longer uses any"
        return "Nothing was rolled here, so there is no luck to check"
    dice = audit.dice if audit.dice_now is None else audit.dice_now
    did = "dealt these cards" if dice[0].role == CARD else "rolled these dice"
    proved = f"The ledger {did} itself, and they were fixed before anyone asked for them"
    if any(claim.kind == "withheld" for claim in audit.claims):
        return f"{proved}, though what came of them rests on a secret of the GM's"
    return proved


def _rerolled(audit: Audit) -> str:
    if not audit.rerolls:
        return ""
    count = len(audit.rerolls)
    times = {1: "once", 2: "twice"}.get(count, f"{count:,} times")
    roll = f"#{audit.made.entry}" if audit.made else "it"
    return f"; {roll} was rerolled {times}"


def _later_fate(audit: Audit) -> str:
    if audit.fate is None or audit.fate.how not in FATES:
        return ""
    return f"; {FATES[audit.fate.how].format(audit.fate.by)}"
