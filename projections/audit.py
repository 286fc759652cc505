"""All about one entry, for a player who doubts it."""

from collections.abc import Iterator
from typing import Any, Literal, get_args

from msgspec import to_builtins

from ledger.campaign import Campaign, History
from ledger.core.commands import Secret
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Value
from ledger.mechanics.imported import ImportRoll
from projections.answer import details
from projections.changes import Change, changes
from projections.disputes import Objection, disputes
from projections.standing import Fate, fate
from projections.telling import Told, tell

MOST_TRIES = 10

Proof = Literal["drawn", "drawn in secret", "cut", "salted", "redrawn", "chained", "decided"]
Doubt = Literal[
    "imported", "typed", "called", "retyped", "self-sealed", "salt", "foreseeable", "resealed",
    "untraced", "withheld", "other rules", "forgiven",
]  # fmt: skip


class Claim(Value):
    """One thing that is proved, or is not. The other fields say what it is about."""

    kind: Proof | Doubt
    entries: tuple[int, ...] = ()
    number: int = 0
    text: str = ""

    @property
    def proved(self) -> bool:
        return self.kind in get_args(Proof)


class Audit(Value, omit_defaults=False):
    """`told` and `changes` are as the entry was made; the `now` ones, after corrections."""

    entry: int
    told: Told
    by: str
    time: str
    in_force: bool
    fate: Fate | None
    now: Told | None
    dice: tuple[Die, ...]
    dice_now: tuple[Die, ...] | None
    rules: tuple[str, ...]
    changes: tuple[Change, ...]
    changes_now: tuple[Change, ...] | None
    claims: tuple[Claim, ...]
    disputes: tuple[Objection, ...]
    other_tries: tuple[Told, ...]
    secret: bool  # it has a hidden part that has not been revealed
    hash: str
    details: dict[str, Any]  # its command, dice and events, as JSON


def audit(campaign: Campaign, number: int) -> Audit:
    history, game = campaign.history(), campaign.game
    entry = history.entry(number)
    withheld, fixed = history.check(entry)
    whole, (step, by) = history.shown(entry), history.standing(number)
    claims = [*_dice_claims(history, whole), Claim("chained", text=entry.hash[:16])]
    claims.append(
        Claim("withheld" if withheld else "other rules" if fixed else "decided", text=fixed)
    )
    made = now = tuple(changes(game, history.table(max(1, number - 1)), history.table(number)))
    if step and by:
        before = after = history.table_before(step, by)
        for event in step.full_events:
            after = event.apply(after)
        now = tuple(changes(game, before, after))
        claims += _correction_claims(history, entry, step, by)
        if not history.is_traced(by, step):
            claims[0] = Claim("untraced")
    return Audit(
        number,
        tell(history, whole, quote=True),
        entry.by,
        entry.time,
        history.in_force(entry) is not None,
        fate(history, entry),
        tell(history, entry, step) if step and by else None,
        whole.full_dice,
        history.disclosed(step).full_dice if step and step.full_dice != entry.full_dice else None,
        tuple(dict.fromkeys(filter(None, (event.explain() for event in whole.full_events)))),
        made,
        None if now == made else now,
        tuple(claims),
        tuple(disputes(campaign, number)),
        tuple(tell(history, history.withdrawn.step(each)) for each in _other_tries(history, entry)),
        _is_secret(history, step or entry),
        entry.hash,
        details(whole)
        | {"command": to_builtins(whole.full_command), "repeats": entry.repeats or None},
    )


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


def _dice_claims(history: History, entry: Entry) -> Iterator[Claim]:
    command, seal = entry.full_command, entry.position.seal
    if isinstance(command, ImportRoll):
        when = f" ({command.when})" if command.when else ""
        yield Claim("imported", text=f"{command.file}, line {command.line}{when}")
    elif any(die.origin == "typed" for die in entry.full_dice):
        yield Claim("typed", text=entry.by)
    elif entry.is_roll and not entry.draw:
        yield Claim("called", text=entry.by)
    if not entry.draw:
        return
    if seal == entry.n:
        yield Claim("self-sealed")
    else:
        hidden = isinstance(command, Secret)
        yield Claim("drawn in secret" if hidden else "drawn", (seal,), entry.position.draw)
        if entry.position.cuts != history.entry(seal).position.cuts:
            yield Claim("cut")
    if entry.draw.salt:
        yield from (Claim("salted", text=entry.draw.salt), Claim("salt"))
    else:
        yield Claim("foreseeable")
    if fresh := tuple(each.n for each in history.reseals() if each.n <= entry.n):
        yield Claim("resealed", fresh)


def _correction_claims(history: History, entry: Entry, step: Step, by: Entry) -> Iterator[Claim]:
    if step.forgiven:
        yield Claim("forgiven", (by.n,))
    # Each face is traced back through the corrections, to the one that brought it in.
    untraced, source = _faces(step) - _faces(entry), by
    while untraced:
        older, older_by = history.standing(entry.n, history.entry(source.n - 1))
        if brought := untraced - _faces(older or entry):
            typed = any(origin == "typed" for _, _, origin in brought)
            yield Claim("retyped" if typed else "redrawn", (source.n,), text=source.by)
        if older_by is None:
            break
        untraced, source = untraced - brought, older_by


def _faces(step: Step) -> set[tuple[int, int, str]]:
    return {(die.sides, die.face, die.origin) for die in step.full_dice}
