"""Entries, the table and refusals, as lines of a message."""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby

from ledger.bot.binding import Binding
from ledger.bot.markup import said
from ledger.campaign import Campaign, History, Session
from ledger.core.hints import Suggest, for_a_page
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import numbered, visible
from ledger.mechanics.panel import Card, Owed, Reading
from ledger.mechanics.sessions import EndSession
from ledger.reports import recap as wording
from ledger.reports.changes import amount, caption, flagged, in_words
from projections.answer import Answer, answer
from projections.narration import Told
from projections.party import Status
from projections.recap import recaps
from projections.replay import stretch_of

MOST_REVISED = 10


def told(each: Told, lead: str = "") -> Iterator[str]:
    yield said(each.text + flagged(each), lead or f"#{each.entry}")
    if each.note:
        yield said(f"Note: {each.note}", small=True)


def result(found: Answer) -> Iterator[str]:
    yield from told(found.told)
    for each in found.revised[:MOST_REVISED]:
        yield from told(each, f"#{each.entry} now:")
    if others := (*(each.entry for each in found.revised[MOST_REVISED:]), *found.same_words):
        yield said(f"Decided again: {numbered(others)}.", small=True)
    for shown in found.published:
        parts = (shown.command, ", ".join(shown.dice), " ".join(shown.events), shown.note)
        yield said(" · ".join(filter(None, parts)), "Now public:")
    yield from (said(line, small=True) for line in in_words(found.changes))


def entry(players: Campaign, number: int) -> Iterator[str]:
    """What the channel is told of one entry."""
    done, history = players.recall(number), players.history()
    yield from result(answer(players, done))
    if isinstance(done.entry.command, EndSession):
        if history.in_force(done.entry) and done.before.session in history.sessions():
            yield from recap(history, history.session(done.before.session))
        yield receipt(done.entry.receipt)


def receipt(text: str) -> str:
    return f"Receipt: `{text}`"


def recap(history: History, session: Session | None) -> Iterator[str]:
    for each in recaps(history, stretch_of(history, session)):
        story, rolls, ending, _ = wording.told(each)
        yield said("", each.title)
        yield from map(_item, (*story, *rolls))
        if ending:
            yield said("", wording.ENDING)
            yield from map(_item, ending)


def _item(line: wording.Line) -> str:
    parts = (line.text, line.quote and f'"{line.quote}"', "[secret]" * line.secret)
    return f"{'  ' * line.nested}- {said(' '.join(filter(None, parts)), line.lead)}"


def table(now: Status, binding: Binding, *, whole: bool = False) -> Iterator[str]:
    session = "between sessions" if now.session is None else f"session {now.session}"
    yield said(f"· {now.game} · {session}", now.campaign)
    if shared := _readings(now.panel.readings, whole):
        yield said(shared)
    players = {str(seat): f" <@{member}>" for member, seat in binding.seats.items()}
    for card in now.panel.party:
        yield _card(card, whole) + players.get(card.key, "")
    yield from (_card(card, whole) for card in now.panel.foes)
    for clock in () if whole else now.clocks:
        yield said(f"{clock.shown}/{clock.start} ({caption(clock)})", clock.name)
    for each in now.panel.in_progress:
        yield said(" · ".join(each.lines), f"{each.title}:")
    yield from (said(owed.text, "Waiting:") for owed in now.panel.owed)
    yield from (said(text, f"{name}:") for name, text in now.texts)
    if now.open_disputes:
        yield said(f"Open disputes on {numbered(now.open_disputes)}: /disputes")


def _card(card: Card, whole: bool) -> str:
    readings = _readings(card.readings, whole) if whole or not card.gone else ""
    parts = (*(alert.upper() for alert in card.alerts), card.caption * whole, readings)
    return said(" · ".join(filter(None, parts)), card.name)


def _readings(readings: Iterable[Reading], whole: bool) -> str:
    shown = (each for each in readings if (each.glance or whole) and each.value != "")
    return " · ".join(
        f"{group}: " * bool(group)
        + (", " if group else " · ").join(f"{each.label} {amount(each)}" for each in members)
        for group, members in groupby(shown, key=lambda each: each.group)
    )


def hint(owed: Owed) -> str:
    return said(f"{owed.text} {_commands(owed.options)}")


def _commands(suggests: Iterable[Suggest]) -> str:
    return " ".join(f"({each.why or 'Try'}: /do {' '.join(each.words())})" for each in suggests)


def refused(refusal: Refusal) -> str:
    if isinstance(refusal, Fault):
        # Its cause may name a path, or have been found in a secret.
        logging.getLogger("ledger").warning("%s", visible(f"{refusal.cause} {refusal.hint}"))
        return said("The campaign cannot be used just now. The bot's owner has been told why.")
    cause = refusal.cause[:1].upper() + refusal.cause[1:]
    return said(f"{cause} {for_a_page(refusal.advice)} {_commands(refusal.next)}")
