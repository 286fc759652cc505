"""Finds what a carried entry shows the players here that it did not show them in the other copy.

A step is decided again on this copy's state, so it can come out with more in public. A tick of a
secret countdown, for example, is public if this copy has revealed the countdown. The merge asks the
GM before it publishes such a thing.
"""

from string import digits
from typing import Any

from ledger.core.commands import OnRecord, Reveal, Ruling, Secret
from ledger.core.text import listed
from ledger.engine.merge.planned_entry import PlannedEntry
from ledger.engine.merge.progress import MergeProgress
from ledger.engine.merge.step_words import mentioned_words, public_new_words, strings_in
from ledger.engine.write import reveals


def describe_leak(progress: MergeProgress, planned: PlannedEntry, public_before: Any) -> str:
    """Describe what the entry just written makes public only in this copy, or return "".

    `public_before` is the players' state before that entry.
    """
    command = progress.head.command
    if isinstance(command, Reveal):
        return _leak_in_reveal(progress, planned, public_before)
    if isinstance(command, OnRecord):
        return ""
    if isinstance(command, Ruling):
        return _leak_in_ruling(progress, planned, public_before)
    return _leak_in_step(progress, planned)


def _leak_in_step(progress: MergeProgress, planned: PlannedEntry) -> str:
    ours, theirs = progress.head, progress.there.step(planned.source)
    if isinstance(theirs.command, Secret) and not isinstance(ours.command, Secret):
        return "" if progress.there.reader.reveal_of(theirs) else "all of it"
    # Rat1 there may be Rat3 here, so compare by count: only the extra words are a leak.
    return listed(public_new_words(ours)[len(public_new_words(theirs)) :])


def _leak_in_ruling(progress: MergeProgress, planned: PlannedEntry, public_before: Any) -> str:
    """List the words that become public when a ruling decides this copy's later steps again."""
    previous, ruling = progress.entries[-2:]
    expected_steps = [progress.here.reader.version(step.n, previous) for step in ruling.revised]
    if planned.rewrite:
        expected_steps.append(ruling.revised[0])
    expected_steps += progress.there.entry(planned.source).revised

    expected_words = set(public_before.named())
    for step in expected_steps:
        if step:
            expected_words.update(public_new_words(step))
    # Rat3 gives nothing away if the players know of Rat1.
    expected_stems = {word.rstrip(digits) for word in expected_words}
    words = (word for step in ruling.revised for word in public_new_words(step))
    return listed(word for word in words if word.rstrip(digits) not in expected_stems)


def _leak_in_reveal(progress: MergeProgress, planned: PlannedEntry, public_before: Any) -> str:
    """List this copy's secrets that the revealed step mentions here but did not mention there."""
    here, there = progress.here, progress.there
    their_words = mentioned_words(reveals.revealed_step(there.reader, there.entry(planned.source)))
    expected = {*strings_in(public_before), *their_words, *map(progress.name_here, their_words)}
    shown_steps = [step for _, step in reveals.shown_by(here.reader, progress.head)]
    unexpected = {word for step in shown_steps for word in mentioned_words(step)} - expected
    if not unexpected:
        return ""
    # A word is a secret only if it came from the GM's state, and not from the rule's own wording.
    table_before_step = here.reader.table(here.entry(shown_steps[0].n - 1))
    return listed(sorted(unexpected.intersection(strings_in(table_before_step))))
