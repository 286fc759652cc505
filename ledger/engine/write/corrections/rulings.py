"""Carries out the GM's rulings: `strike` removes a step, and `correct` replaces its command."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from ledger.core.commands import ENGINE, Bookkeeping, Correction, Reveal, Ruling, Secret, Undo
from ledger.core.entry import Die, Entry, Step
from ledger.core.hints import Advice, Give, Suggest, Terminal
from ledger.core.hooks import KeepsTypedResult
from ledger.core.refusals import Refusal
from ledger.core.text import numbered
from ledger.core.vocabulary import Command
from ledger.dice.sources import Typed
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.write.corrections.redecide import (
    available_dice,
    decide_on,
    gives_same_faces,
    missing_secret,
)
from ledger.engine.write.corrections.replay import Policy, Replacement, Revision, Settle, replay
from ledger.engine.write.corrections.secret_notes import hide_note_if, keep_note_secret
from ledger.engine.write.submission import Submission
from ledger.mechanics.admission import as_named_then
from ledger.mechanics.settings import ChangeSettings

MAX_CAUSES_LISTED = 8
# This completes the hint "Add --forgive ...".
WHY_FORGIVE = "to let a cost go unpaid, or a roll keep the dice that it had"


def apply_ruling(
    reader: LogReader,
    previous: Entry,
    ruling: Ruling,
    replacement: Replacement | None,
    settle: Settle | None = None,
    engine: int = ENGINE,
) -> Revision:
    """Strike the ruling's entry, or correct it if there is a replacement.

    Refuse if a later step would become impossible. Only `verify` gives `settle` and `engine`.
    """
    for number in (ruling.entry, *ruling.drop):
        _require_correctable(reader, previous, number)
    if too_early := [number for number in ruling.drop if number <= ruling.entry]:
        raise Refusal(
            f"only entries after #{ruling.entry} can be dropped, and #{too_early[0]} is not.",
            "Strike or correct the earliest entry, and drop the later ones.",
        )
    changes: dict[int, Replacement | None] = dict.fromkeys(ruling.drop)
    changes[ruling.entry] = replacement
    policy = Policy(
        forgive=ruling.forgive, under_new_rules=ruling.under_new_rules, settle=settle, engine=engine
    )
    revision, impossible = replay(reader, previous, changes, policy)
    if not impossible:
        return revision

    advice: list[Advice] = [
        "Correct those first.",
        Give(ruling, why="to strike them too", drop=tuple(impossible)[:MAX_CAUSES_LISTED]),
    ]
    if not (ruling.forgive or settle):
        # Forgiving helps only with a missing cost or die, so it is tried before it is suggested.
        forgiving = Policy(forgive=True, under_new_rules=True)
        _, still_impossible = replay(reader, previous, changes, forgiving)
        if len(still_impossible) < len(impossible):
            advice.append(Give(ruling, "forgive", why=WHY_FORGIVE))
    cause = f"later play would no longer be possible at {numbered(impossible)}."
    raise Refusal(f"{cause} {list_causes(impossible)}", *advice)


def list_causes(causes: Mapping[int, str]) -> str:
    """Return the first few causes as text, each after the number of the entry that it is about."""
    first_few = islice(causes.items(), MAX_CAUSES_LISTED)
    return " ".join(f"#{number}: {cause}" for number, cause in first_few)


def correctable_step(reader: LogReader, previous: Entry, number: int) -> Step:
    """Return the current version of a step, or refuse if it cannot be corrected."""
    _require_correctable(reader, previous, number)
    step = reader.version(number, previous) or reader.journal.entry(number)
    if step.withheld:
        raise missing_secret(step)
    return step


def _require_correctable(reader: LogReader, previous: Entry, number: int) -> None:
    entry = reader.find(number, previous)
    if number == 1:
        raise Refusal(
            "#1 is the campaign's creation, so it cannot be struck or corrected.",
            Suggest(ChangeSettings, "To change the house rules"),
        )
    if isinstance(entry.command, Bookkeeping):
        raise Refusal(
            f"#{number} is not a step of play, so it cannot be struck or corrected.",
            "If it is a reroll, correct the roll itself and give its old faces.",
            Suggest(Undo, "To take back the latest correction, reroll or rewind"),
        )
    step, removed_by = reader.status_of(number, previous)
    if step is None and removed_by:
        how = "struck" if isinstance(removed_by.command, Correction) else "undone"
        raise Refusal(
            f"#{number} is not in force: #{removed_by.n} has {how} it.",
            Terminal(f"ledger audit {number}"),
        )


def replacement_for(
    reader: LogReader,
    submission: Submission,
    forgive: bool,
    today: Any,
    carried_parts: CarriedParts | None = None,
) -> Replacement:
    """Return the replacement with which `correct` puts a submitted command in a step's place.

    The step stays secret if it was, and keeps its dice and its note unless new ones are given.
    `today` is the newest state, whose names the GM may have typed. `carried_parts` comes only
    from a merge.
    """

    def replacement(table: Any, entry: Entry, step: Step) -> tuple[Step, Any]:
        if carried_parts:
            command = carried_parts.as_named_here(reader.game, table, submission.command)
        else:
            command = _admit_in_place_of(reader, submission, step, table, today)
        is_still_secret = isinstance(step.command, Secret) and not reader.reveal_of(step)
        if is_still_secret and "secret" in command.__struct_fields__:
            command = replace(command, secret=True)
        dice = _dice_for_replacement(submission, available_dice(entry, step), carried_parts)
        note = submission.note or step.full_note
        new, table = decide_on(
            reader, table, command, dice, step.n, note, forgive, unseen=step.unseen
        )
        if not isinstance(new.command, Secret):
            _require_no_secret_dice(reader, entry, step)
        return hide_note_if(
            keep_note_secret(new, step), carried_parts and carried_parts.secret_note
        ), table

    return replacement


def _admit_in_place_of(
    reader: LogReader, submission: Submission, step: Step, table: Any, today: Any
) -> Command:
    """Validate a correction's new command on `table`, the state before the step it replaces."""
    command = as_named_then(submission.command, step.full_command, table, today)
    has_faces = bool(submission.dice or step.full_dice)
    command = reader.game.admit(table, command, has_faces)
    if isinstance(command, KeepsTypedResult):
        return command.with_result_of(step.full_command)
    return command


def _dice_for_replacement(
    submission: Submission, pool: Sequence[Die], carried_parts: CarriedParts | None
) -> Sequence[Die] | Typed:
    # If the other copy's correction kept the faces, use this copy's dice, which have their proof.
    if carried_parts and not gives_same_faces(pool, carried_parts.dice):
        return carried_parts.carried_dice
    return pool if submission.dice is None else Typed(submission.dice)


def _require_no_secret_dice(reader: LogReader, entry: Entry, step: Step) -> None:
    """Refuse if the original or the current version of a step is a roll that is still secret."""
    for version in (entry, step):
        if version.command == Secret(rolled=True) and not reader.reveal_of(version):
            raise Refusal(
                f"#{step.n} is a secret roll, and that command would show its dice to the players.",
                Suggest(Reveal, "Give it as a new command instead, or first", entry=step.n),
            )
