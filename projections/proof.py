"""What can be checked about one entry, what cannot, and the verdict that follows."""

from collections.abc import Iterator
from typing import Literal, get_args

from ledger.campaign import History, pool_of, yields
from ledger.core.commands import Bookkeeping, Correct, Secret
from ledger.core.entry import Die, Entry, Step
from ledger.core.vocabulary import Value
from ledger.mechanics.imported import ImportRoll

Verdict = Literal["proved", "taken on trust", "no dice", "secret", "altered"]
Proof = Literal[
    "drawn", "drawn in secret", "cut", "salted", "redrawn", "revealed", "chained", "decided",
    "repeated",
]  # fmt: skip
# Any one of these makes a roll someone's word.
Trust = Literal["imported", "typed", "called", "retyped", "self-sealed", "untraced", "carried"]
Limit = Literal["salt", "foreseeable", "resealed", "withheld", "other rules", "forgiven", "merged"]


class Claim(Value):
    """One thing that is proved, or is not. The other fields say what it is about."""

    kind: Proof | Trust | Limit
    entries: tuple[int, ...] = ()
    number: int = 0
    text: str = ""

    @property
    def proved(self) -> bool:
        return self.kind in get_args(Proof)

    @property
    def trusted(self) -> bool:
        return self.kind in get_args(Trust)


def verdict_and_claims(
    history: History, entry: Entry, step: Step, by: Entry | None
) -> tuple[Verdict, tuple[Claim, ...]]:
    """Check an entry whose step now stands as the correction `by` left it. Raises `Damaged`."""
    withheld, fixed = history.check(entry)
    first, now = history.shown(entry), history.shown(step)
    sources = _sources(history, first, now, by) if by else [first]
    reveals = [each for each in map(history.reveal_of, (entry, step)) if each]
    # Later entries vouch for a corrected or revealed one, so they are checked too.
    for later in {*sources, *reveals, *([by] if by else [])} - {entry}:
        withheld |= history.check(later).withheld
    if by and not history.is_traced(by, step):
        claims = [Claim("untraced")]
    elif isinstance(entry.command, Correct):
        claims = list(_put_in(history, entry))
    else:
        claims = [claim for each in sources for claim in _origin(history, each, now)]
    if entry.carried and _carried(history, entry, "carried") not in claims:
        claims.append(_carried(history, entry, "merged"))
    claims.append(Claim("chained", text=entry.hash[:16]))
    if reveal := history.reveal_of(step):
        claims.append(Claim("revealed", (reveal.n,)))
    elif withheld:
        claims.append(Claim("withheld"))
    if fixed:
        claims.append(Claim("other rules", text=fixed))
    elif not withheld:
        claims += _decided(now)
    if step.forgiven:
        claims.append(Claim("forgiven", ((by or entry).n,)))
    # A correction is judged by what it put in.
    judged = history.shown(entry.revised[0]) if isinstance(entry.command, Correct) else now
    if judged is not now and not isinstance(judged.full_command, Secret):
        is_trusted = any(claim.trusted for claim in claims)
        return "taken on trust" if is_trusted else "no dice", tuple(dict.fromkeys(claims))
    return _verdict(judged, claims), tuple(dict.fromkeys(claims))


def _replaced(history: History, correction: Entry) -> Step:
    """The step that a correction was aimed at, as it stood just before."""
    number = correction.revised[0].n
    step = history.standing(number, history.entry(correction.n - 1)).step
    return history.disclosed(step or history.entry(number))


def new_faces(history: History, entry: Entry) -> tuple[Die, ...]:
    """The dice that a `correct` gave its step, if any of them is not one that the step had."""
    if not isinstance(entry.command, Correct):
        return ()
    new, old = history.shown(entry.revised[0]), _replaced(history, entry)
    had = pool_of(history.disclosed(history.entry(new.n)), old)
    kept = {die.origin for die in new.full_dice} <= {die.origin for die in had}
    return () if kept and yields(had, new.full_dice) else new.full_dice


def _put_in(history: History, correction: Entry) -> Iterator[Claim]:
    """Where the faces or the called result that a correction put in came from."""
    new = history.shown(correction.revised[0])
    if faces := new_faces(history, correction):
        if {die.origin for die in faces} != {"sealed"}:
            yield from _origin(history, correction, new)
    elif _has_a_result(new) and not new.full_dice and not isinstance(new.full_command, Secret):
        yield Claim("called", text=correction.by)


def _has_a_result(step: Step) -> bool:
    return step.is_roll or step.full_command.calls_a_result


def _verdict(step: Step, claims: list[Claim]) -> Verdict:
    if isinstance(step.full_command, Secret):
        return "secret"
    if not (_has_a_result(step) or step.full_dice):
        return "no dice"
    return "taken on trust" if any(claim.trusted for claim in claims) else "proved"


def _decided(step: Step) -> Iterator[Claim]:
    """Only a rule has a result to work out. An imported roll and a note say what they were told."""
    if isinstance(step.full_command, ImportRoll | Bookkeeping):
        return
    if step.full_dice:
        yield Claim("decided")
    elif any(event.explain() for event in step.full_events):
        yield Claim("repeated")


def _sources(history: History, first: Entry, now: Step, by: Entry) -> list[Entry]:
    """The entries that brought in a corrected step's present faces, or its called result."""
    if not now.full_dice:
        return [by if first.full_dice or not _has_a_result(first) else first]
    sources = []
    untraced, source = _faces(now) - _faces(first), by
    while untraced:
        older, older_by = history.standing(first.n, history.entry(source.n - 1))
        if brought := untraced - _faces(history.disclosed(older or first)):
            sources.append(source)
        if older_by is None:
            break
        untraced, source = untraced - brought, older_by
    return [first, *sources[::-1]] if _faces(now) & _faces(first) else sources[::-1]


def _faces(step: Step) -> set[tuple[int, int, str]]:
    return {(die.sides, die.face, die.origin) for die in step.full_dice}


def _origin(history: History, source: Entry, now: Step) -> Iterator[Claim]:
    """Where the faces that one entry gave a step came from."""
    command, own = now.full_command, source.n == now.n
    if isinstance(command, ImportRoll):
        when = f" ({command.when})" if command.when else ""
        yield Claim("imported", text=f"{command.file}, line {command.line}{when}")
    elif source.draw:
        yield from _drawn(history, source, own)
    elif source.carried and now.full_dice:
        yield _carried(history, source, "carried")
    elif now.full_dice:
        yield Claim("typed" if own else "retyped", (source.n,), text=source.by)
    elif _has_a_result(now) and not isinstance(command, Secret):
        yield Claim("called", text=source.by)


def _carried(history: History, entry: Entry, kind: Trust | Limit) -> Claim:
    assert entry.carried is not None
    merge = history.entry(entry.carried.merge)
    return Claim(kind, (merge.n,), entry.carried.entry, getattr(merge.command, "source", ""))


def _drawn(history: History, entry: Entry, own: bool) -> Iterator[Claim]:
    assert entry.draw is not None
    seal = entry.position.seal
    if seal == entry.n:
        yield Claim("self-sealed", (entry.n,))
        return
    if not own:
        yield Claim("redrawn", (entry.n,))
    else:
        hidden = isinstance(entry.full_command, Secret)
        yield Claim("drawn in secret" if hidden else "drawn", (seal,), entry.position.draw)
    if entry.position.cuts != history.entry(seal).position.cuts:
        yield Claim("cut")
    if entry.draw.salt:
        yield from (Claim("salted", text=entry.draw.salt), Claim("salt", text=entry.hash))
    else:
        yield Claim("foreseeable")
    if fresh := tuple(each.n for each in history.reseals() if each.n <= entry.n):
        yield Claim("resealed", fresh)
