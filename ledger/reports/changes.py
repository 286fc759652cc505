"""Puts the values in the game's state, and changes to them, into words."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ledger.core.text import whose
from ledger.kit.report import Line
from ledger.mechanics.panel import Reading
from projections.changes import PRESENT, Change
from projections.countdowns import Clock


def amount(reading: Reading, of: str = "/") -> str:
    """Return a value with its limit, as in "3/6 marked"."""
    text = or_none(reading.value)
    if reading.limit is not None:
        text += f"{of}{reading.limit}"
    if reading.marked:
        text += " marked"
    if reading.fills:
        text += " to go"
    return text


def caption(clock: Clock) -> str:
    """Describe a countdown, as in "manual, loops, fired 2 times"."""
    parts = [clock.kind]
    if clock.loop:
        parts.append("loops")
    if clock.paused:
        parts.append("paused")
    if clock.needs:
        parts.append(f"needs {clock.needs}")
    if clock.fired:
        ended = "complete" if clock.fills else "fired"
        parts.append(ended if clock.fired == 1 else f"{ended} {clock.fired} times")
    if clock.secret:
        parts.append("secret")
    return ", ".join(filter(None, parts))


def or_none(value: int | str | None) -> str:
    return "none" if value in (None, "") else str(value)


def change_lines(changes: Iterable[Change], indent: int = 2) -> Iterator[Line]:
    return (Line(text, "good", indent=indent) for text in in_words(changes))


def in_words(changes: Iterable[Change]) -> list[str]:
    """Return a line for each owner: "Bram's HP 5 → 7 of 7 marked, Armor 1 → 2 of 4 marked"."""
    lines = []
    for owner, group in groupby(changes, key=lambda change: change.owner):
        own = list(group)
        # A value that is not a number may have commas in it.
        separator = ", " if all(change.is_count for change in own) else "; "
        text = separator.join(map(_one_change, own))
        lines.append(f"{whose(owner)} {text}" if owner and own[0].label else text)
    return lines


def _one_change(change: Change) -> str:
    if not change.label:
        return f"{change.owner} is {'no longer ' if change.after is None else ''}{PRESENT}"
    before, after = or_none(change.before), or_none(change.after)
    resized = change.is_count and change.limit != change.limit_before
    if change.fills and change.is_count and change.limit and not resized:
        was, now = (max(0, change.limit - int(left)) for left in (before, after))
        return f"{change.label} {was} → {now} of {change.limit} filled"
    if resized:
        before += f" of {change.limit_before}"
    if resized or change.marked:
        after += f" of {change.limit}{' marked' if change.marked else ''}"
    return f"{change.label} {before} → {after}"
