"""What a reveal makes public, and how anyone checks it."""

from typing import Any

from ledger.core.commands import Reveal, Secret
from ledger.core.entry import Entry, Step
from ledger.core.envelope import digest
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Damaged, Refusal, Withheld
from ledger.core.text import shortened
from ledger.engine.log import index
from ledger.engine.log.reader import LogReader, published
from ledger.mechanics.countdown_events import CountdownAdded


def disclose(reader: LogReader, previous: Entry, command: Reveal) -> tuple[Reveal, tuple[str, ...]]:
    """The command as it is stored, and the exact text of each hidden part that it publishes."""
    number, first = command.entry, reader.journal.entry(command.entry)
    step, by = reader.standing(number, previous)
    step, holder = (step, by) if step and by else (first, first)
    hidden, already = step.hidden, published(reader.reveals(number, previous.n))
    if step.withheld:
        raise Withheld(
            f"the secret of #{number} is not in this copy.", "Reveal it in the GM's own."
        )
    if hidden is None or not (hidden.command or hidden.events or hidden.note):
        raise Refusal(
            f"#{number} holds no secret.", "Only an entry with a hidden part can be revealed."
        )
    if command.with_note and not hidden.note:
        raise Refusal(f"#{number} has no secret note.", Suggest(Reveal, entry=number))
    if not (command.with_note or hidden.command or hidden.events):
        raise _only_with_note(f"all that #{number} hides is its note", number, hidden.note)
    texts = _parts(reader, holder, step, command.with_note)
    if step is not first and needs_first(first, step):
        texts |= _parts(reader, first, first, with_note=False)
    for hashed, text in texts.items():
        part = reader.game.codec.part(number, text.encode())
        if part.note and not command.with_note and hashed not in already:
            raise _only_with_note(
                f"#{number} is from an older release, so it cannot be proved without its note",
                number,
                part.note,
            )
    if texts.keys() <= already.keys() and (reveal := reader.reveal_of(step)):
        raise Refusal(f"#{number} was revealed by #{reveal.n}.", Terminal(f"ledger audit {number}"))
    added = (event.countdown for event in hidden.events if isinstance(event, CountdownAdded))
    return Reveal(number, next(added, ""), command.with_note), tuple(texts.values())


def needs_first(first: Entry, step: Step) -> bool:
    """The draw behind a corrected secret roll is in the version that was first entered."""
    sealed = any(die.origin == "sealed" for die in step.full_dice)
    return sealed and isinstance(first.command, Secret)


def versions(reader: LogReader, number: int, upto: int) -> list[tuple[Entry, Step]]:
    """Every version that a step has had, oldest first, each after the entry that holds it."""
    first, later = reader.journal.entry(number), reader.listed(index.about(number), upto)
    return [(first, first), *((e, s) for e in later for s in e.revised if s.n == number)]


def shown_by(reader: LogReader, reveal: Entry) -> list[tuple[Entry, Step]]:
    """The versions that a reveal opens, as anyone can now read them."""
    command: Any = reveal.command
    reveals, own = [*reader.reveals(command.entry, reveal.n - 1), reveal], published([reveal])
    shown = [
        (holder, reader.opened(step, reveals))
        for holder, step in versions(reader, command.entry, reveal.n - 1)
        if step.part in own
    ]
    held = {each for _, step in shown if step.hidden for each in (step.part, *step.hidden.apart)}
    if not shown or own.keys() - held:
        raise Damaged(reveal.n, f"reveals something that #{command.entry} did not hold")
    return shown


def _parts(reader: LogReader, holder: Entry, step: Step, with_note: bool) -> dict[str, str]:
    (envelope,) = reader.journal.envelopes(holder.n, holder.n)
    stored = {digest(raw): bytes(raw) for raw in envelope.hidden}
    apart = step.hidden.apart if step.hidden and with_note else ()
    notes = (e for e in apart if e in stored and reader.game.codec.part(holder.n, stored[e]).note)
    return {each: stored[each].decode() for each in (step.part, *notes)}


def _only_with_note(cause: str, number: int, note: str) -> Refusal:
    return Refusal(
        f'{cause}: "{shortened(note, 1000)}".',
        Suggest(Reveal, "If the players may read that", entry=number, with_note=True),
    )
