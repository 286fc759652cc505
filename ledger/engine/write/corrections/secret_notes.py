"""Moves a step's note into its hidden part, where the players cannot read it."""

from msgspec.structs import replace

from ledger.core.entry import Part, Step


def with_secret_note(step: Step) -> Step:
    """Return the step with its note hidden, if it has one."""
    if not step.note:
        return step
    return replace(step, note="", hidden=replace(step.hidden or Part(step.n), note=step.note))


def hide_note_if(step: Step, secret_note: bool | None) -> Step:
    """Return the step with its note hidden if `secret_note` is true, and otherwise unchanged."""
    return with_secret_note(step) if secret_note else step


def keep_note_secret(new: Step, old: Step) -> Step:
    """Return a step's new version, with its note hidden if the old version's note was."""
    return with_secret_note(new) if old.hidden and old.hidden.note else new
