"""The commands that only read. Each is given the view that its readers may have."""

from collections.abc import Callable, Iterator
from typing import Any

from ledger.bot import messages
from ledger.bot.binding import Binding, seat_of
from ledger.bot.markup import said
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import counted
from ledger.dice.notation import is_roll
from ledger.kit.split import split
from ledger.reports.audit import objection, sections
from ledger.reports.chances import plainly
from ledger.reports.changes import in_words
from ledger.reports.luck import LUCK, evenness, luck_answer, luck_notes
from ledger.reports.verdict import opening
from projections.audit import Altered, judge
from projections.disputes import disputes
from projections.odds import odds
from projections.party import status
from projections.stats import stats

MOST_ROWS = 12


def _status(view: Campaign, name: str | None = None) -> Iterator[str]:
    return messages.table(status(view, who=name), Binding(), whole=name is not None)


def _audit(view: Campaign, entry: int) -> Iterator[str]:
    found = judge(view, entry)
    verdict, sentence = opening(found)
    yield said(sentence, verdict)
    if not isinstance(found, Altered):
        yield from messages.told(found.told)
        for title, lines in sections(found).items():
            if lines:
                yield said(" · ".join(lines), f"{title}:")


def _disputes(view: Campaign) -> Iterator[str]:
    for each in (found := disputes(view)):
        yield said(each.about, f"#{each.entry}")
        yield said(objection(each), small=True)
    if not found:
        yield said("Nothing has been disputed.")


def _odds(view: Campaign, line: str) -> Iterator[str]:
    words = split(line)
    asked = view.parse(["dice", *words] if is_roll(line) else words)
    if asked.dice is not None:
        raise Refusal("the faces are given, so nothing is left to chance.", "Leave out the faces.")
    found = odds(view, asked.command)
    yield said(found.line, "Odds of")
    yield from (said(plainly(p), f"{found.names[key]}:") for key, p in found.outcomes.items())
    if found.mean is not None:
        low, high, mean = min(found.totals), max(found.totals), round(float(found.mean), 2)
        what = "The dice" if found.bare else "Totals"
        yield said(f"{what} run from {low} to {high}, and average {mean:.10g}.")
    for change, chance in list(found.changes.items())[:MOST_ROWS]:
        yield said(f"{in_words([change])[0]}: {plainly(chance)}", small=True)


def _luck(view: Campaign, name: str | None = None, session: int | None = None) -> Iterator[str]:
    found = stats(view, name, session)
    yield said(" ".join(luck_answer(found)))
    for each in [each for each in found.luck if each.rank][:MOST_ROWS]:
        dice = f"{counted(each.dice, 'die', 'dice')} averaging {each.mean:.2f}"
        yield said(f"{dice}, against {each.expected}: {LUCK[each.verdict]}", each.who)
    for die, seen in list(found.dice.items())[:MOST_ROWS]:
        yield said(f"{counted(seen.count, 'face')}, {evenness(seen)}", f"{die}:")
    if notes := " ".join(luck_notes(found)):
        yield said(notes, small=True)


def _recap(view: Campaign, session: int | None = None) -> Iterator[str]:
    history = view.history()
    chosen = history.latest_played() if session is None else history.session(session)
    yield from list(messages.recap(history, chosen)) or [said("Nothing has happened yet.")]


def _receipt(view: Campaign) -> Iterator[str]:
    yield messages.receipt(view.receipt())


LOOKS: dict[str, Callable[..., Iterator[str]]] = {
    "status": _status,
    "audit": _audit,
    "disputes": _disputes,
    "odds": _odds,
    "luck": _luck,
    "recap": _recap,
    "receipt": _receipt,
}
# These can keep a processor busy for a second or more, so each gets a process of its own.
HEAVY = ("odds",)


def look(
    name: str, filled: dict[str, Any], channel: int, member: int, shared: bool, campaign: Campaign
) -> list[str]:
    """A member's answer to one of the `LOOKS`. One that is `shared` holds no secret."""
    seat = seat_of(campaign, channel, member)
    view = campaign.for_players() if shared or seat.who else campaign
    return list(LOOKS[name](view, **filled))
