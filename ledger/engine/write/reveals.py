"""Works out what a reveal makes public, and reads it back.

A secret step's public bytes hold the hash of its hidden part. A reveal stores the exact text of
that part, so anyone can check that the secret has not changed. A secret note is a part of its own,
so that it can stay hidden when its step is revealed.
"""

from typing import Any

from ledger.core.commands import Reveal, Secret
from ledger.core.entry import Entry, Part, Step
from ledger.core.envelope import digest
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Damaged, Refusal, Withheld
from ledger.core.text import shortened
from ledger.engine.log import index
from ledger.engine.log.reader import LogReader, published
from ledger.mechanics.countdown_events import CountdownAdded

# (the entry that stores a version of a step, that version). The entry is the step's own, or a
# correction.
StoredVersion = tuple[Entry, Step]


def disclose(reader: LogReader, previous: Entry, command: Reveal) -> tuple[Reveal, tuple[str, ...]]:
    """Return a reveal as it is stored, and the exact text of each hidden part that it publishes."""
    number = command.entry
    original = reader.journal.entry(number)
    step, holder = reader.status_of(number, previous)
    if not (step and holder):
        # The step has never been corrected, or is no longer in force.
        step = holder = original
    hidden = _require_a_secret(step, command)

    texts = _hidden_texts(reader, holder, step, with_note=command.with_note)
    if step is not original and _draw_is_in_original(original, step):
        texts |= _hidden_texts(reader, original, original, with_note=False)

    already_public = published(reader.reveals(number, previous.n))
    for part_hash, text in texts.items():
        note = reader.game.codec.part(number, text.encode()).note
        if note and not command.with_note and part_hash not in already_public:
            # Earlier releases stored a step and its note in one part.
            cause = f"#{number} is from an older release, so it cannot be proved without its note"
            raise _needs_with_note(cause, number, note)
    if texts.keys() <= already_public.keys() and (reveal := reader.reveal_of(step)):
        raise Refusal(f"#{number} was revealed by #{reveal.n}.", Terminal(f"ledger audit {number}"))

    countdowns = (event.countdown for event in hidden.events if isinstance(event, CountdownAdded))
    return Reveal(number, next(countdowns, ""), command.with_note), tuple(texts.values())


def _require_a_secret(step: Step, command: Reveal) -> Part:
    """Return a step's hidden part, or refuse if this reveal would publish nothing of it."""
    number, hidden = command.entry, step.hidden
    if step.withheld:
        raise Withheld(
            f"the secret of #{number} is not in this copy.",
            "Reveal it in the GM's copy of the campaign.",
        )
    if hidden is None or not (hidden.command or hidden.events or hidden.note):
        raise Refusal(
            f"#{number} holds no secret.", "Only an entry with a hidden part can be revealed."
        )
    if command.with_note and not hidden.note:
        raise Refusal(f"#{number} has no secret note.", Suggest(Reveal, entry=number))
    if not (command.with_note or hidden.command or hidden.events):
        raise _needs_with_note(f"all that #{number} hides is its note", number, hidden.note)
    return hidden


def _needs_with_note(cause: str, number: int, note: str) -> Refusal:
    """Return a refusal that quotes a secret note, so that the GM can choose to publish it."""
    return Refusal(
        f'{cause}: "{shortened(note, 1000)}".',
        Suggest(Reveal, "If the players may read that", entry=number, with_note=True),
    )


def _draw_is_in_original(original: Entry, corrected: Step) -> bool:
    """Return whether the proof of a corrected step's dice is in its original's hidden part."""
    has_sealed_dice = any(die.origin == "sealed" for die in corrected.full_dice)
    return has_sealed_dice and isinstance(original.command, Secret)


def _hidden_texts(
    reader: LogReader, holder: Entry, step: Step, *, with_note: bool
) -> dict[str, str]:
    """Map hash -> stored text, for a step's hidden part and, if `with_note`, for its note."""
    (envelope,) = reader.journal.envelopes(holder.n, holder.n)
    stored = {digest(raw): bytes(raw) for raw in envelope.hidden}
    hashes = [step.part]
    if with_note and step.hidden:
        # The step's further parts are its note and its retry id. The id is never published.
        for part_hash in step.hidden.apart:
            if part_hash in stored and reader.game.codec.part(holder.n, stored[part_hash]).note:
                hashes.append(part_hash)
    return {part_hash: stored[part_hash].decode() for part_hash in hashes}


def has_more_to_show(reader: LogReader, step: Step, with_note: bool) -> bool:
    """Return whether a reveal of this step would publish anything that is not public yet."""
    if step.hidden is None:
        return step.withheld
    public = reader.opened(step, reader.reveals(step.n))
    if with_note and step.full_note != public.full_note:
        return True
    return public.withheld and bool(step.hidden.command or step.hidden.events)


def shown_by(reader: LogReader, reveal: Entry) -> list[StoredVersion]:
    """Return the versions of a step that a reveal published, as anyone can read them after it."""
    command: Any = reveal.command
    reveals_so_far = [*reader.reveals(command.entry, reveal.n - 1), reveal]
    published_parts = published([reveal])
    shown = [
        (holder, reader.opened(step, reveals_so_far))
        for holder, step in _versions(reader, command.entry, reveal.n - 1)
        if step.part in published_parts
    ]
    parts_of_the_step: set[str] = set()
    for _, step in shown:
        if step.hidden:
            parts_of_the_step.update((step.part, *step.hidden.apart))
    if not shown or published_parts.keys() - parts_of_the_step:
        raise Damaged(reveal.n, f"reveals something that #{command.entry} did not hold")
    return shown


def revealed_step(reader: LogReader, reveal: Entry) -> Step:
    """Return the version of a step that a reveal was of, with all that this copy knows of it."""
    part_hash = digest(reveal.disclosed.encode())
    for _, step in _versions(reader, getattr(reveal.command, "entry", 0), reveal.n):
        if step.part == part_hash:
            return reader.disclosed(step)
    raise Refusal("it reveals something that its entry did not hold.")


def _versions(reader: LogReader, number: int, upto: int) -> list[StoredVersion]:
    """Return every version that a step has had up to an entry, oldest first."""
    original = reader.journal.entry(number)
    versions: list[StoredVersion] = [(original, original)]
    for later in reader.indexed_entries(index.about(number), upto):
        versions += [(later, step) for step in later.revised if step.n == number]
    return versions
