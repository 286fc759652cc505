"""Checks one entry, lists what is and is not proved about it, and gives the audit's verdict.

Each finding is a `Claim`. A claim is a proof, a reason to take the roll on trust, or a limit on
what the proofs show. `ledger.reports.verdict` has the sentence for each kind of claim.

A seal is a published hash that fixes a series of draws in advance, and a draw is the random number
behind one roll. A cut is a player's phrase that is mixed into later draws, and a salt is random
text that the roller's device mixes into one draw. A step is the original or a corrected version of
an entry of play.
"""

from collections.abc import Iterator
from typing import Literal, get_args

from ledger.campaign import History, available_dice, gives_same_faces
from ledger.core.commands import Bookkeeping, Correct, Secret
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Value
from ledger.mechanics.imported import ImportRoll

Verdict = Literal["proved", "taken on trust", "no dice", "secret", "altered"]

# What the ledger has checked.
Proof = Literal[
    "drawn",  # the faces were the next ones due from the sealed dice
    "drawn in secret",  # the same, for a roll whose faces are hidden
    "cut",  # a player cut the dice after they were sealed
    "salted",  # the roll was mixed with a word from the roller's device
    "redrawn",  # a later entry drew new faces from the sealed dice
    "revealed",  # what was revealed is what was recorded
    "chained",  # the entry matches its hash and the entries beside it
    "decided",  # the rules give the same result again, from the command and its dice
    "repeated",  # the same, for a command without dice
]
# Why a roll cannot be checked. Any one of these makes the verdict "taken on trust".
Trust = Literal[
    "imported",  # the roll came from a file
    "typed",  # the faces were typed in
    "called",  # the result was typed in, without faces
    "retyped",  # a later entry typed in new faces
    "self-sealed",  # the roll made its own seal, so nothing fixed its faces beforehand
    "untraced",  # a secret roll was corrected, and its faces cannot be followed back to a draw
    "carried",  # a merge brought the faces from another copy
]
# What a reader should know, although it does not change the verdict.
Limit = Literal[
    "salt",  # only the roller's device can confirm that it chose the word
    "foreseeable",  # whoever holds the file could have looked ahead
    "resealed",  # an earlier seal was abandoned
    "withheld",  # the result rests on a secret, so it was not decided again
    "other rules",  # a rule has been fixed since, and would give a different result today
    "forgiven",  # a correction left the step short of a cost or a die
    "merged",  # a merge brought the entry, but not its faces, from another copy
]

# How many characters of an entry's hash are shown to people.
SHORT_HASH = 16


class Claim(Value):
    """One finding about an entry. The fields after `kind` fill the gaps in its sentence."""

    kind: Proof | Trust | Limit
    entries: tuple[int, ...] = ()
    number: int = 0
    text: str = ""

    @property
    def proved(self) -> bool:
        return self.kind in get_args(Proof)

    @property
    def trusted(self) -> bool:
        """Return whether this claim means that the roll has to be taken on trust."""
        return self.kind in get_args(Trust)


def verdict_and_claims(
    history: History, entry: Entry, step: Step, correction: Entry | None
) -> tuple[Verdict, tuple[Claim, ...]]:
    """Check an entry, and return its verdict and claims. Raise `Damaged` if a check fails.

    `step` is the entry as it now stands. `correction` is the latest entry that changed it, if any.
    """
    rests_on_a_secret, rule_fixed_since = history.check(entry)
    original = history.shown(entry)
    current = history.shown(step)
    sources = _dice_sources(history, original, current, correction) if correction else [original]
    for related in _related_entries(history, entry, step, correction, sources):
        if history.check(related).withheld:
            rests_on_a_secret = True

    claims = _origin_claims(history, entry, step, correction, sources)
    claims.append(Claim("chained", text=entry.hash[:SHORT_HASH]))
    if reveal := history.reveal_of(step):
        claims.append(Claim("revealed", (reveal.n,)))
    elif rests_on_a_secret:
        claims.append(Claim("withheld"))
    if rule_fixed_since:
        claims.append(Claim("other rules", text=rule_fixed_since))
    elif not rests_on_a_secret:
        claims += _rule_claims(current)
    if step.forgiven:
        claims.append(Claim("forgiven", ((correction or entry).n,)))

    unique_claims = tuple(dict.fromkeys(claims))
    return _verdict(history, entry, current, claims), unique_claims


def new_faces(history: History, entry: Entry) -> tuple[Die, ...]:
    """Return the dice that a `correct` gave its step, or () if it only reused the step's own."""
    if not isinstance(entry.command, Correct):
        return ()
    new_step = history.shown(entry.revised[0])
    new_dice = new_step.full_dice
    original = history.disclosed(history.entry(new_step.n))
    old_dice = available_dice(original, _step_before_correction(history, entry))
    has_no_new_origin = {die.origin for die in new_dice} <= {die.origin for die in old_dice}
    if has_no_new_origin and gives_same_faces(old_dice, new_dice):
        return ()
    return new_dice


def _step_before_correction(history: History, correction: Entry) -> Step:
    """Return the step that a correction was aimed at, as it stood just before the correction."""
    number = correction.revised[0].n
    step = history.status_of(number, history.entry(correction.n - 1)).step
    return history.disclosed(step or history.entry(number))


def _related_entries(
    history: History, entry: Entry, step: Step, correction: Entry | None, sources: list[Entry]
) -> set[Entry]:
    """Return the later entries that corrected or revealed an entry. Its proof rests on them too."""
    reveals = (history.reveal_of(entry), history.reveal_of(step))
    return {related for related in (*sources, *reveals, correction) if related} - {entry}


def _verdict(history: History, entry: Entry, current: Step, claims: list[Claim]) -> Verdict:
    is_taken_on_trust = any(claim.trusted for claim in claims)
    if isinstance(entry.command, Correct):
        # A `correct` is judged by what it put in. It is never "proved", because any sealed dice in
        # the new step are proved by the audit of the corrected entry.
        if _is_hidden(history.shown(entry.revised[0])):
            return "secret"
        return "taken on trust" if is_taken_on_trust else "no dice"
    if _is_hidden(current):
        return "secret"
    if not (_has_a_result(current) or current.full_dice):
        return "no dice"
    return "taken on trust" if is_taken_on_trust else "proved"


def _is_hidden(step: Step) -> bool:
    """Return whether this reader cannot see the step's command at all."""
    return isinstance(step.full_command, Secret)


def _has_a_result(step: Step) -> bool:
    """Return whether a step has the result of a roll, whether it was rolled or only typed in."""
    return step.is_roll or step.full_command.calls_a_result


def _rule_claims(step: Step) -> Iterator[Claim]:
    """Yield the claim that the rules give the same result again, if a rule decided the step."""
    # An imported roll only records what its file said, and bookkeeping has no rule.
    if isinstance(step.full_command, ImportRoll | Bookkeeping):
        return
    if step.full_dice:
        yield Claim("decided")
    elif any(event.explain() for event in step.full_events):
        yield Claim("repeated")


def _dice_sources(
    history: History, original: Entry, current: Step, correction: Entry
) -> list[Entry]:
    """Return the entries that gave a corrected step its present faces or result, oldest first."""
    if not current.full_dice:
        original_called_a_result = _has_a_result(original) and not original.full_dice
        return [original if original_called_a_result else correction]

    # Walk back through the corrections, until each new face is traced to the entry that added it.
    sources = []
    untraced = _faces(current) - _faces(original)
    while untraced:
        just_before = history.entry(correction.n - 1)
        older_step, older_correction = history.status_of(original.n, just_before)
        added_here = untraced - _faces(history.disclosed(older_step or original))
        if added_here:
            sources.append(correction)
        if older_correction is None:
            break
        untraced -= added_here
        correction = older_correction
    if _faces(current) & _faces(original):
        sources.append(original)
    return sources[::-1]


def _faces(step: Step) -> set[tuple[int, int, str]]:
    """Return a step's dice without their roles, which a correction may change."""
    return {(die.sides, die.face, die.origin) for die in step.full_dice}


def _origin_claims(
    history: History, entry: Entry, step: Step, correction: Entry | None, sources: list[Entry]
) -> list[Claim]:
    """Return the claims that say where an entry, and its faces or its result, came from."""
    if correction and not history.is_traced(correction, step):
        claims = [Claim("untraced")]
    elif isinstance(entry.command, Correct):
        claims = list(_claims_for_a_correct(history, entry))
    else:
        current = history.shown(step)
        claims = [claim for source in sources for claim in _source_claims(history, source, current)]
    # The "carried" claim already says that a merge brought the entry.
    if entry.carried and _merge_claim(history, entry, "carried") not in claims:
        claims.append(_merge_claim(history, entry, "merged"))
    return claims


def _claims_for_a_correct(history: History, correction: Entry) -> Iterator[Claim]:
    """Yield the claims about any new faces or typed result that a `correct` put in."""
    new_step = history.shown(correction.revised[0])
    if dice := new_faces(history, correction):
        if any(die.origin != "sealed" for die in dice):
            yield from _source_claims(history, correction, new_step)
    elif _has_a_result(new_step) and not new_step.full_dice and not _is_hidden(new_step):
        yield Claim("called", text=correction.by)


def _source_claims(history: History, source: Entry, step: Step) -> Iterator[Claim]:
    """Yield the claims about the faces or the result that the entry `source` gave a step."""
    command = step.full_command
    is_the_original = source.n == step.n
    if isinstance(command, ImportRoll):
        when = f" ({command.when})" if command.when else ""
        yield Claim("imported", text=f"{command.file}, line {command.line}{when}")
    elif source.draw:
        yield from _sealed_draw_claims(history, source, is_the_original)
    elif source.carried and step.full_dice:
        yield _merge_claim(history, source, "carried")
    elif step.full_dice:
        yield Claim("typed" if is_the_original else "retyped", (source.n,), text=source.by)
    elif _has_a_result(step) and not _is_hidden(step):
        yield Claim("called", text=source.by)


def _merge_claim(history: History, entry: Entry, kind: Literal["carried", "merged"]) -> Claim:
    """Return a claim that names the merge, the other copy, and the entry's number in that copy."""
    assert entry.carried is not None
    merge = history.entry(entry.carried.merge)
    other_copy = getattr(merge.command, "source", "")
    return Claim(kind, (merge.n,), number=entry.carried.entry, text=other_copy)


def _sealed_draw_claims(history: History, entry: Entry, is_the_original: bool) -> Iterator[Claim]:
    """Yield the claims about an entry's draw from the sealed dice."""
    assert entry.draw is not None
    sealed_at = entry.position.seal
    if sealed_at == entry.n:
        yield Claim("self-sealed", (entry.n,))
        return

    if not is_the_original:
        yield Claim("redrawn", (entry.n,))
    elif _is_hidden(entry):
        yield Claim("drawn in secret", (sealed_at,), number=entry.position.draw)
    else:
        yield Claim("drawn", (sealed_at,), number=entry.position.draw)

    if entry.position.cuts != history.entry(sealed_at).position.cuts:
        yield Claim("cut")
    if entry.draw.salt:
        yield Claim("salted", text=entry.draw.salt)
        # The roller's device remembers its salts by the hashes of their entries.
        yield Claim("salt", text=entry.hash)
    else:
        yield Claim("foreseeable")
    earlier_reseals = tuple(reseal.n for reseal in history.reseals() if reseal.n <= entry.n)
    if earlier_reseals:
        yield Claim("resealed", earlier_reseals)
