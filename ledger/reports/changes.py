"""The table and its changes, in words."""

from collections.abc import Iterable
from itertools import groupby

from ledger.core.text import whose
from ledger.mechanics.panel import Reading
from projections.changes import PRESENT, Change
from projections.countdowns import Clock
from projections.narration import Told


def flagged(told: Told) -> str:
    return "".join(f" [{flag}]" for flag in told.flags)


def amount(reading: Reading, of: str = "/") -> str:
    """As in "3/6 marked"."""
    limit = "" if reading.limit is None else f"{of}{reading.limit}"
    return f"{said(reading.value)}{limit}{' marked' * reading.marked}{' to go' * reading.fills}"


def caption(clock: Clock) -> str:
    done = "complete" if clock.fills else "fired"
    fired = {0: "", 1: done}.get(clock.fired, f"{done} {clock.fired} times")
    ways = ("loops" * clock.loop, "paused" * clock.paused, clock.needs and f"needs {clock.needs}")
    return ", ".join(filter(None, (clock.kind, *ways, fired, "secret" * clock.secret)))


def said(value: int | str | None) -> str:
    return "none" if value in (None, "") else str(value)


def in_words(found: Iterable[Change]) -> list[str]:
    """A line for each owner, such as "Bram's HP 5 → 7 of 7 marked, Armor 1 → 2 of 4 marked"."""
    lines = []
    for owner, group in groupby(found, key=lambda change: change.owner):
        own = list(group)
        text = (", " if all(change.is_count for change in own) else "; ").join(map(_change, own))
        lines.append(f"{whose(owner)} {text}" if owner and own[0].label else text)
    return lines


def _change(change: Change) -> str:
    if not change.label:
        return f"{change.owner} is {'no longer ' if change.after is None else ''}{PRESENT}"
    before, after = said(change.before), said(change.after)
    resized = change.is_count and change.limit != change.limit_before
    if change.fills and change.is_count and change.limit and not resized:
        was, now = (max(0, change.limit - int(left)) for left in (before, after))
        return f"{change.label} {was} → {now} of {change.limit} filled"
    if resized:
        before += f" of {change.limit_before}"
    if resized or change.marked:
        after += f" of {change.limit}{' marked' if change.marked else ''}"
    return f"{change.label} {before} → {after}"
