"""An entry as it is told: in an answer, in the log and in a replay."""

from collections.abc import Iterable

from msgspec import to_builtins

from ledger.campaign import Campaign, Done
from ledger.cli.screen import Screen
from ledger.core.text import numbered
from ledger.mechanics.panel import Owed
from ledger.mechanics.sessions import EndSession, StartSession
from ledger.reports.changes import flagged, in_words
from projections.answer import Answer, answer
from projections.changes import Change
from projections.narration import Told
from projections.revealed import Published

INDENT = 4
MOST_REVISED = 30


def show_done(screen: Screen, campaign: Campaign, done: Done, *, as_json: bool) -> None:
    said = answer(campaign, done)
    command = None if done.dry_run or done.repeated else done.entry.command
    if isinstance(command, EndSession):
        from ledger.cli.render.summary import show_summary
        from projections.summary import summary

        night = summary(campaign, done.before.session)
        if as_json:
            return screen.json(said.facts | {"summary": to_builtins(night)})
        show_answer(screen, said)
        return show_summary(screen, night)
    if as_json:
        return screen.json(said.facts)
    show_answer(screen, said)
    if isinstance(command, StartSession) and done.after.characters:
        from ledger.cli.draw_table import show_table
        from projections.party import status

        now = status(campaign, done.entry.n)
        screen.say()
        show_table(screen, now.panel, now.clocks)
    return None


def show_answer(screen: Screen, said: Answer) -> None:
    if said.dry_run:
        screen.say("Dry run: nothing was written.", "yellow")
    if said.repeated:
        screen.say("That id was used before, so nothing new was written.", "yellow")
    show_told(screen, said.told)
    if said.tables:
        from ledger.cli.render.preview import show_redecided, show_tables

        show_redecided(screen, said.redecided, said.same_words)
        show_tables(screen, *said.tables)
        if said.changes:
            screen.say()
            screen.say("What differs:", "bold")
        show_changes(screen, said.changes)
        return
    for told in said.revised[:MOST_REVISED]:
        screen.say(told.text + flagged(told), lead=(f"#{told.entry} now: ", "cyan"), indent=INDENT)
        if told.note:
            screen.say(told.note, lead=("Note: ", "dim"), indent=2 * INDENT)
    if more := said.revised[MOST_REVISED:]:
        screen.say(f"And {len(more):,} more now read differently. --json lists all.", indent=INDENT)
    if said.same_words:
        screen.say(
            f"Decided again, with other effects: {numbered(said.same_words, 100)}.", indent=INDENT
        )
    for shown in said.published:
        _show_published(screen, shown)
    show_changes(screen, said.changes)
    if said.withdrawn:
        screen.say(
            f"The players' screens no longer show the words of {numbered(said.withdrawn, 3)}, "
            "but a .jsonl export still holds them.",
            "dim",
            indent=INDENT,
        )
    for each in said.reminders:
        screen.say(
            f"{each.text}: {each.command}" if each.options else each.text, "dim", indent=INDENT
        )
    for owed in said.owed:
        show_owed(screen, owed)


def show_owed(screen: Screen, owed: Owed) -> None:
    if len(owed.text) > screen.width - INDENT:
        screen.say(f"{owed.text}: {owed.command}", "yellow", indent=INDENT)
    else:
        cells = [(f"{owed.text}:", "bold yellow"), (owed.command, "yellow")]
        screen.flow(cells, indent=INDENT, hang=INDENT + 2, gap=1)


def _show_published(screen: Screen, shown: Published) -> None:
    title = "The players can read" if shown.current else "And, to prove its dice, its first version"
    screen.say(f"{title}:", "bold", indent=INDENT)
    for label, text in (
        ("Command: ", shown.command),
        ("Dice: ", ", ".join(shown.dice)),
        ("Result: ", " ".join(shown.events)),
        ("Note: ", shown.note),
    ):
        if text:
            screen.say(text, lead=(label, "dim"), indent=INDENT + 2)
    if shown.note_stays_secret and shown.current:
        screen.say(
            f"Its note stays secret. To publish that too: ledger reveal {shown.entry} --with-note",
            indent=INDENT,
        )


def show_told(screen: Screen, told: Told) -> None:
    screen.say(
        told.text, "bold" if told.milestone else "", lead=(f"#{told.entry} ", "cyan"), hang=INDENT
    )
    if told.note:
        screen.say(told.note, lead=("Note: ", "dim"), indent=INDENT)
    if told.flags:
        screen.say(flagged(told).strip(), "magenta", indent=INDENT)


def show_changes(screen: Screen, changes: Iterable[Change], indent: int = INDENT) -> None:
    for line in in_words(changes):
        screen.say(line, "green", indent=indent, hang=indent + 2)


def show_line(screen: Screen, told: Told, indent: int = 0) -> None:
    """One line for one entry. In a pipe it is never wrapped, so that grep finds it whole."""
    text = told.text + (f" Note: {told.note}" if told.note else "") + flagged(told)
    screen.say(
        text, lead=(f"#{told.entry} ", "cyan"), indent=indent, wrap=screen.is_terminal or indent > 0
    )
