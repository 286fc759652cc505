"""Formats what is shown after a command: its entry, what it changed, and what to do next.

`projections.answer` works out the `Answer`, and this module turns it into blocks to draw. In an
`Answer`, `told` is the new entry in words, and `owed` is what play now waits for, such as a death
move. After a correction, `revised` has the steps (entries of play) that now read differently. After
a reveal, `published` has the secrets that became public.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, Done
from ledger.core.commands import Reveal
from ledger.core.hints import Suggest
from ledger.core.text import numbered
from ledger.kit.report import Advice, Block, Gap, Line
from ledger.mechanics.panel import Owed
from ledger.mechanics.sessions import EndSession, StartSession
from ledger.reports.changes import change_lines
from ledger.reports.entries import entry_line, entry_paragraph
from projections.answer import Answer, answer

if TYPE_CHECKING:
    from projections.revealed import PublishedStep

MOST_REVISED = 30
DRY_RUN = Line("Dry run: nothing was written.", "warning")


def whole_answer(campaign: Campaign, done: Done) -> Iterator[Block]:
    """Yield the answer. `session start` adds the status display, and `session end` a summary."""
    yield from report(answer(campaign, done))
    if _just_recorded(done, EndSession):
        from ledger.reports import session_summary
        from projections.session_summary import summary

        yield from session_summary.report(summary(campaign, done.before.session))
    elif _just_recorded(done, StartSession) and done.after.characters:
        from ledger.reports.table import TableView
        from projections.party import status

        now = status(campaign, done.entry.n)
        yield Gap()
        yield TableView(now.panel, now.clocks)


def as_json(campaign: Campaign, done: Done) -> dict[str, Any]:
    facts = answer(campaign, done).facts
    if _just_recorded(done, EndSession):
        from projections.session_summary import summary

        facts["summary"] = to_builtins(summary(campaign, done.before.session))
    return facts


def _just_recorded(done: Done, command: type) -> bool:
    return isinstance(done.entry.command, command) and not (done.dry_run or done.repeated)


def report(answer: Answer) -> Iterator[Block]:
    if answer.dry_run:
        yield DRY_RUN
    if answer.repeated:
        yield Line("That id was used before, so nothing new was written.", "warning")
    yield from result(answer)
    if answer.preview:
        return
    if answer.withdrawn:
        yield Line(
            f"The players' screens no longer show the words of {numbered(answer.withdrawn, 3)}, "
            "but a .jsonl export still holds them.",
            "quiet",
            indent=2,
        )
    for shown in answer.published:
        if shown.note_stays_secret and shown.current:
            with_note = Suggest(Reveal, entry=shown.entry, with_note=True)
            yield Advice("Its note stays secret. To publish that too", (with_note,), indent=2)
    for reminder in answer.reminders:
        yield Advice(reminder.text, reminder.options, indent=2)
    yield from waiting_for(answer.owed)


def result(answer: Answer, most_revised: int = MOST_REVISED) -> Iterator[Block]:
    """Yield what happened, without any advice on what to do next."""
    yield from entry_paragraph(answer.told)
    if answer.preview:
        from ledger.reports import correction_preview

        yield from correction_preview.report(answer.preview, answer.changes)
        return
    for told in answer.revised[:most_revised]:
        yield replace(entry_line(told, "now:", indent=2), note="")
        if told.note:
            yield Line(note=told.note, indent=4)
    if more := answer.revised[most_revised:]:
        yield Line(f"And {len(more):,} more now read differently. --json lists all.", indent=2)
    if answer.same_words:
        numbers = numbered(answer.same_words, 100)
        yield Line(f"Decided again, with other effects: {numbers}.", indent=2)
    for shown in answer.published:
        yield from _published_lines(shown)
    yield from change_lines(answer.changes)


def waiting_for(owed: Iterable[Owed], indent: int = 2) -> Iterator[Advice]:
    return (Advice(item.text, item.options, "warning", indent) for item in owed)


def _published_lines(shown: "PublishedStep") -> Iterator[Line]:
    if shown.current:
        yield Line("The players can read:", "strong", indent=2)
    else:
        yield Line("And, to prove its dice, its first version:", "strong", indent=2)
    parts = {
        "Command:": shown.command,
        "Dice:": ", ".join(shown.dice),
        "Result:": " ".join(shown.events),
        "Note:": shown.note,
    }
    for label, text in parts.items():
        if text:
            yield Line(text, lead=label, indent=3)
