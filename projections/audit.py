"""Gathers everything that is known about one entry, for a player who doubts it.

An audit has the entry as it was made, the entry as it stands after any corrections, and the other
entries that bear on it. `projections.proof` does the checking and gives the verdict.
"""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign, History
from ledger.core.commands import Correct, OnRecord, Undo
from ledger.core.entry import Die, Entry, Step
from ledger.core.refusals import RECOVER, Damaged
from ledger.core.vocabulary import Value
from ledger.mechanics.turn import Reroll
from projections.answer import step_details
from projections.changes import Change, changes
from projections.command_line import line_of
from projections.dealt_cards import cards_drawn
from projections.disputes import DisputeRecord, disputes
from projections.entry_status import Fate, fate_from, tell_with_status
from projections.narration import Told, second_try, tell
from projections.odds import Chance, chance_of
from projections.proof import Claim, Verdict, new_faces, verdict_and_claims

# An audit lists this many earlier tries at a roll, and stops looking for later tries once it has
# twice as many in all.
MOST_TRIES = 10


class Altered(Value, omit_defaults=False):
    """The audit of an entry that cannot be trusted, because the log has been changed."""

    entry: int
    at: int  # the entry that failed its check, which may be one that the audited entry rests on
    fault: str
    verdict: Verdict = "altered"


class Audit(Value, omit_defaults=False):
    """The audit of an entry that passed its checks.

    `told`, `line`, `dice` and `changes` describe the entry as it was made. `now`, `line_now`,
    `dice_now` and `changes_now` describe it after corrections, and are None where there is nothing
    new to say. The verdict and the claims are about the entry as it now stands.
    """

    entry: int
    verdict: Verdict
    told: Told
    line: str  # the command, as it could be typed again
    line_now: str | None
    by: str
    time: str
    in_force: bool
    fate: Fate | None
    now: Told | None
    dice: tuple[Die, ...]
    dice_now: tuple[Die, ...] | None
    chance: Chance | None
    rules: tuple[str, ...]  # the rules behind its events, in words
    changes: tuple[Change, ...]
    changes_now: tuple[Change, ...] | None
    claims: tuple[Claim, ...]
    disputes: tuple[DisputeRecord, ...]
    other_tries: tuple[Told, ...]
    rerolls: tuple[Told, ...]  # the rerolls of this roll, or of the roll that this entry changed
    made: Told | None  # for a correction or a reroll, the step as this entry left it
    secret: bool  # the entry has a hidden part that has not been revealed
    hash: str
    details: dict[str, Any]  # its command, dice and events, as JSON
    cards_drawn: tuple[str, ...] = ()  # the names of any cards among `dice`


def audit(campaign: Campaign, number: int) -> Audit:
    """Return an entry's audit. Raise `Damaged` if it, or an entry that it rests on, is altered."""
    history = campaign.history()
    entry = history.entry(number)
    step_in_force, changed_by = history.status_of(number)
    # An entry that is no longer in force is audited as it was made.
    step = step_in_force or entry
    correction = changed_by if step_in_force else None
    verdict, claims = verdict_and_claims(history, entry, step, correction)

    original = history.shown(entry)
    current = history.shown(step)
    # `before` is the state to which the rules applied the current version of the step.
    before = history.table(max(1, number - 1))
    original_changes = tuple(changes(campaign.game, before, history.table(number)))
    current_changes = original_changes
    if correction:
        before = history.table_before(step, correction)
        current_changes = _changes_made_by(history, step, before)

    has_new_command = correction is not None and current.full_command != original.full_command
    is_earlier_undo = _is_followed_by_another_undo(entry, changed_by)
    target = _step_changed_by(history, entry)
    return Audit(
        entry=number,
        verdict=verdict,
        told=_tell_with_any_second_try(history, original),
        line=_original_line(history, original),
        line_now=line_of(current) if has_new_command else None,
        by=entry.by,
        time=entry.time,
        in_force=bool(step_in_force) or isinstance(entry.command, OnRecord) or is_earlier_undo,
        fate=None if is_earlier_undo else fate_from(entry, changed_by),
        now=tell(history, entry, step) if correction else None,
        dice=original.full_dice or new_faces(history, entry),
        dice_now=current.full_dice if current.full_dice != original.full_dice else None,
        chance=chance_of(campaign.game, before, current),
        rules=_rules_behind(original),
        changes=original_changes,
        changes_now=current_changes if current_changes != original_changes else None,
        claims=claims,
        disputes=tuple(disputes(campaign, number)),
        other_tries=tuple(
            tell(history, history.withdrawn.step(other)) for other in _other_tries(history, entry)
        ),
        rerolls=_rerolls_of(history, target.n if target else number),
        made=tell(history, history.entry(target.n), target) if target else None,
        secret=_is_still_secret(history, step),
        hash=entry.hash,
        details={
            **step_details(original),
            "command": to_builtins(original.full_command),
            "repeats": entry.repeats or None,
        },
        cards_drawn=cards_drawn(history, original),
    )


def audit_or_altered(campaign: Campaign, number: int) -> Audit | Altered:
    """Return an entry's audit as `audit` does, but report an altered entry instead of raising."""
    try:
        return audit(campaign, number)
    except Damaged as damage:
        # Damage with a different remedy, such as a broken index, says nothing against the entry.
        if damage.hint != RECOVER:
            raise
        return Altered(number, damage.entry, damage.fault)


def _changes_made_by(history: History, step: Step, before: Any) -> tuple[Change, ...]:
    after = before
    for event in step.full_events:
        after = event.apply(after)
    return tuple(changes(history.game, before, after))


def _is_followed_by_another_undo(entry: Entry, changed_by: Entry | None) -> bool:
    """Return whether `entry` is an undo that a later undo skipped, which leaves it in force."""
    if changed_by is None:
        return False
    return isinstance(entry.command, Undo) and isinstance(changed_by.command, Undo)


def _step_changed_by(history: History, entry: Entry) -> Step | None:
    """Return the step that a `correct` or a reroll produced, or None for any other entry."""
    if entry.revised and isinstance(entry.command, Correct | Reroll):
        return history.shown(entry.revised[0])
    return None


def _tell_with_any_second_try(history: History, entry: Entry) -> Told:
    """Put an entry into words, and flag any second try, even one that other screens do not flag.

    A second try is a roll that was made after the same character's roll was taken back.
    """
    told = tell(history, entry, quote=True)
    flag = second_try(entry)
    if not flag or flag in told.flags:
        return told
    return replace(told, flags=(*told.flags, flag))


def _original_line(history: History, entry: Entry) -> str:
    # The line of a `correct` quotes the new step, which may have been revealed or withdrawn since.
    new_step = tuple(history.shown(step) for step in entry.revised[:1])
    return line_of(replace(entry, revised=new_step))


def _rules_behind(step: Step) -> tuple[str, ...]:
    """Return the rules that a step's events cite, each once."""
    rules = (event.explain() for event in step.full_events)
    return tuple(dict.fromkeys(rule for rule in rules if rule))


def _rerolls_of(history: History, number: int) -> tuple[Told, ...]:
    return tuple(
        tell_with_status(history, reroll, history.in_force(reroll))
        for reroll in history.rerolls(number)
    )


def _is_still_secret(history: History, step: Step) -> bool:
    if not step.part:
        return False
    # A command's id is stored in a hidden part, but an id alone does not make an entry secret.
    hides_only_an_id = step.hidden and not (step.is_discreet or step.hidden.events)
    return not hides_only_an_id and not history.reveal_of(step)


def _other_tries(history: History, entry: Entry) -> list[Entry]:
    """Return the rolls that were taken back before this roll, and those made in its place."""
    tries: list[Entry] = []
    earlier = entry
    while 0 < earlier.repeats < earlier.n and len(tries) < MOST_TRIES:
        earlier = history.entry(earlier.repeats)
        tries.append(earlier)

    to_follow = [entry]
    while to_follow and len(tries) < 2 * MOST_TRIES:
        number = to_follow.pop().n
        repeats = [later for later in history.later(number) if later.repeats == number]
        tries += repeats
        to_follow += repeats
    return sorted(tries, key=lambda roll: roll.n)
