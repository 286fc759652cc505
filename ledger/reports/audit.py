"""An entry's audit: the verdict, and then its dice, its rule and its proof."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from ledger.core.entry import Die
from ledger.core.text import counted, listed
from ledger.dice.sources import CARD
from ledger.kit.report import Block, Gap, Line, Row, Rows, Tone
from ledger.reports import disputes
from ledger.reports.chances import chance_as_json, chance_it_had
from ledger.reports.changes import in_words
from ledger.reports.entries import bracketed, entry_paragraph
from ledger.reports.verdict import claims_in_words, reason_for_trust, verdict_sentence
from projections.audit import Altered, Audit

TONES: dict[str, Tone] = {"proved": "good", "taken on trust": "warning", "altered": "bad"}
# With more dice than this, all of them go on one line.
MOST_DICE_LINES = 8
NOTHING = "Nothing on the table."


def report(audit: Audit | Altered) -> Iterator[Block]:
    verdict = f"{audit.verdict.capitalize()}."
    yield Line(verdict_sentence(audit), TONES.get(audit.verdict, "plain"), lead=verdict)
    if isinstance(audit, Audit):
        yield Gap()
        yield from entry_paragraph(audit.told)
        yield Gap()
        disputed = Row("Disputes", tuple(map(disputes.in_words, audit.disputes)), "warning")
        yield Rows((disputed, *details(audit).rows))


def details(audit: Audit) -> Rows:
    return Rows(
        (*_what_happened(audit), *_what_changed(audit), *_provenance_rows(audit), *_proof(audit))
    )


def _what_happened(audit: Audit) -> Iterator[Row]:
    if audit.now:
        yield Row("Now", (audit.now.text + bracketed(audit.now.flags),))
    if audit.made:
        yield Row("Made it", (f"#{audit.made.entry} {audit.made.text}",))
    if audit.now and audit.now.note not in ("", audit.told.note):
        yield Row("Note now", (audit.now.note,))
    yield _dice_row(audit.dice, audit.cards_drawn)
    yield _dice_row(audit.dice_now or (), suffix=" now")
    if audit.chance:
        chance = chance_it_had(audit.chance)
        if audit.rerolls:
            chance += f" That is for one try, and this had {len(audit.rerolls) + 1}."
        yield Row("Chance", (chance,))
    yield Row("Rule", audit.rules)


def _dice_row(dice: Sequence[Die], cards: Sequence[str] = (), suffix: str = "") -> Row:
    if dice and all(die.role == CARD for die in dice):
        drawn = listed(cards) or counted(len(dice), "card")
        return Row(f"Cards{suffix}", (f"{drawn}, drawn from a deck of {dice[0].sides}",))
    lines = _dice(dice)
    return Row(f"Dice{suffix}", ("; ".join(lines),) if len(lines) > MOST_DICE_LINES else lines)


def _what_changed(audit: Audit) -> Iterator[Row]:
    nothing = "Nothing that the players can see." if audit.verdict == "secret" else NOTHING
    at_first = tuple(in_words(audit.changes)) or (nothing,)
    if audit.changes_now is None:
        yield Row("Changed", at_first)
    else:
        yield Row("At first", at_first)
        yield Row("Changes now", tuple(in_words(audit.changes_now)) or (NOTHING,))


def _provenance_rows(audit: Audit) -> Iterator[Row]:
    for label, line in (("Command", audit.line), ("Command now", audit.line_now)):
        if line:
            yield Row(label, (line,), code=True)
    when = audit.time.replace("T", " at ").replace("Z", " UTC")
    yield Row("Entered", (f"by {audit.by}, {when}",))
    yield Row("Standing", (_standing(audit),), "plain" if audit.in_force else "warning")
    yield Row("Other tries", tuple(_other_tries(audit)), "notable")
    rerolls = (f"#{told.entry} {told.headline}{bracketed(told.flags)}" for told in audit.rerolls)
    yield Row("Rerolls", tuple(rerolls))


def _other_tries(audit: Audit) -> Iterator[str]:
    for told in audit.other_tries:
        what = "taken back before this" if told.entry < audit.entry else "rolled in its place"
        yield f"#{told.entry} was {what}: {told.headline}"


def _proof(audit: Audit) -> Iterator[Row]:
    in_the_verdict = reason_for_trust(audit)
    yield Row("Checked", claims_in_words(claim for claim in audit.claims if claim.proved))
    limits = (claim for claim in audit.claims if not claim.proved and claim != in_the_verdict)
    yield Row("Limits", claims_in_words(limits))


def as_json(audit: Audit | Altered) -> dict[str, Any]:
    verdict = {"entry": audit.entry, "verdict": audit.verdict, "sentence": verdict_sentence(audit)}
    if isinstance(audit, Altered):
        return verdict | asdict(audit)
    facts: dict[str, Any] = verdict | to_builtins(replace(audit, chance=None))
    worded = {
        "standing": _standing(audit),
        "dice_now": audit.dice_now and _dice(audit.dice_now),
        "proved": _as_plain_strings(
            claims_in_words(claim for claim in audit.claims if claim.proved)
        ),
        "unproved": _as_plain_strings(
            claims_in_words(claim for claim in audit.claims if not claim.proved)
        ),
        "disputes": list(map(disputes.as_json, audit.disputes)),
    }
    stored: dict[str, Any] = facts.pop("details")
    return facts | worded | chance_as_json(audit.chance) | stored | verdict


def _as_plain_strings(sentences: Iterable[str]) -> list[str]:
    """Convert to plain `str`, since the JSON encoder rejects a subclass such as `DeviceCheck`."""
    return list(map(str, sentences))


def _standing(audit: Audit) -> str:
    if audit.fate is None:
        return "In force."
    how = "undone by the rewind" if audit.fate.how == "rewound past" else f"{audit.fate.how} by"
    return f"{'In force, as' if audit.in_force else 'Not in force:'} {how} #{audit.fate.by}."


def _dice(dice: Iterable[Die]) -> tuple[str, ...]:
    return tuple(map(_die, dice))


def _die(die: Die) -> str:
    if die.role == CARD:
        return f"card {die.face} of the {die.sides} left in the deck, {die.origin}"
    return f"{die.role} d{die.sides}: {die.face}, {die.origin}".lstrip()
