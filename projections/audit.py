"""All about one entry, for a player who doubts it."""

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
from projections.disputes import DisputeRecord, disputes
from projections.entry_status import Fate, fate_from, standing_told
from projections.narration import Told, second_try, tell
from projections.odds import Chance, chance_of
from projections.proof import Claim, Verdict, new_faces, verdict_and_claims

MOST_TRIES = 10


class Altered(Value, omit_defaults=False):
    """The audit of an entry that cannot be trusted. `at` is the one that failed its check."""

    entry: int
    at: int
    fault: str
    verdict: Verdict = "altered"


class Audit(Value, omit_defaults=False):
    """`told`, `line` and `changes` are as the entry was made; the `now` ones, after corrections.

    The verdict and its claims are about the entry as it now stands.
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
    rules: tuple[str, ...]
    changes: tuple[Change, ...]
    changes_now: tuple[Change, ...] | None
    claims: tuple[Claim, ...]
    disputes: tuple[DisputeRecord, ...]
    other_tries: tuple[Told, ...]
    rerolls: tuple[Told, ...]  # of this roll or, for a reroll, of the one that it was aimed at
    made: Told | None  # for a correction or a reroll, what it made of its entry
    secret: bool  # it has a hidden part that has not been revealed
    hash: str
    details: dict[str, Any]  # its command, dice and events, as JSON


def audit(campaign: Campaign, number: int) -> Audit:
    """Raises `Damaged` if the entry, or one that it rests on, fails its check."""
    history, game = campaign.history(), campaign.game
    entry = history.entry(number)
    standing, turn = history.standing(number)
    step, by = standing or entry, turn if standing else None
    verdict, claims = verdict_and_claims(history, entry, step, by)
    first, now = history.shown(entry), history.shown(step)
    before = history.table(max(1, number - 1))
    made = made_now = tuple(changes(game, before, history.table(number)))
    if by:
        before = after = history.table_before(step, by)
        for event in step.full_events:
            after = event.apply(after)
        made_now = tuple(changes(game, before, after))
    line = line_of(replace(first, revised=tuple(map(history.shown, first.revised[:1]))))
    told = tell(history, first, quote=True)
    is_aimed = entry.revised and isinstance(entry.command, Correct | Reroll)
    aimed = history.shown(entry.revised[0]) if is_aimed else None
    return Audit(
        entry=number,
        verdict=verdict,
        told=replace(
            told, flags=tuple(dict.fromkeys(filter(None, (*told.flags, second_try(entry)))))
        ),
        line=line,
        line_now=line_of(now) if by and now.full_command != first.full_command else None,
        by=entry.by,
        time=entry.time,
        in_force=standing is not None
        or isinstance(entry.command, OnRecord)
        or _went_on(entry, turn),
        fate=None if _went_on(entry, turn) else fate_from(entry, turn),
        now=tell(history, entry, step) if by else None,
        dice=first.full_dice or new_faces(history, entry),
        dice_now=now.full_dice if now.full_dice != first.full_dice else None,
        chance=chance_of(game, before, now),
        rules=tuple(dict.fromkeys(filter(None, (event.explain() for event in first.full_events)))),
        changes=made,
        changes_now=None if made_now == made else made_now,
        claims=claims,
        disputes=tuple(disputes(campaign, number)),
        other_tries=tuple(
            tell(history, history.withdrawn.step(each)) for each in _other_tries(history, entry)
        ),
        rerolls=tuple(
            standing_told(history, reroll, history.in_force(reroll))
            for reroll in history.rerolls(aimed.n if aimed else number)
        ),
        made=tell(history, history.entry(aimed.n), aimed) if aimed else None,
        secret=_is_secret(history, step),
        hash=entry.hash,
        details=step_details(first)
        | {"command": to_builtins(first.full_command), "repeats": entry.repeats or None},
    )


def judge(campaign: Campaign, number: int) -> Audit | Altered:
    """`audit`, with damage to an entry as one more verdict."""
    try:
        return audit(campaign, number)
    except Damaged as damage:
        # Damage that has another cure, as to the index, says nothing against the entry.
        if damage.hint != RECOVER:
            raise
        return Altered(number, damage.entry, damage.fault)


def _is_secret(history: History, step: Step) -> bool:
    only_an_id = step.hidden and not (step.is_discreet or step.hidden.events)
    return bool(step.part) and not only_an_id and not history.reveal_of(step)


def _other_tries(history: History, entry: Entry) -> list[Entry]:
    """The rolls that this one was made in place of, and those made in place of it."""
    tries: list[Entry] = []
    earlier, later = entry, [entry]
    while 0 < earlier.repeats < earlier.n and len(tries) < MOST_TRIES:
        tries.append(earlier := history.entry(earlier.repeats))
    while later and len(tries) < 2 * MOST_TRIES:
        number = later.pop().n
        again = [each for each in history.later(number) if each.repeats == number]
        tries += again
        later += again
    return sorted(tries, key=lambda each: each.n)


def _went_on(entry: Entry, turn: Entry | None) -> bool:
    """A second undo goes further back, and leaves the first one standing."""
    return turn is not None and type(entry.command) is type(turn.command) is Undo
