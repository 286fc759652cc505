"""Shows one entry: on a single line, as the log does, or with its note and flags beneath it."""

from collections.abc import Iterator

from ledger.kit.report import Line
from projections.narration import Told


def entry_line(told: Told, lead: str = "", indent: int = 0) -> Line:
    return Line(
        told.text, entry=told.entry, lead=lead, note=told.note, flags=told.flags, indent=indent
    )


def entry_paragraph(told: Told) -> Iterator[Line]:
    yield Line(told.text, "strong" if told.milestone else "plain", entry=told.entry)
    if told.note:
        yield Line(note=told.note, indent=2)
    if told.flags:
        yield Line(tone="notable", flags=told.flags, indent=2)


def bracketed(flags: tuple[str, ...]) -> str:
    """Return flags as plain text to put after a sentence: " [secret] [disputed]"."""
    return "".join(f" [{flag}]" for flag in flags)
