"""All about one entry, for a player who doubts it."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from ledger.campaign import Campaign
from ledger.core.commands import OnRecord, Redo, Secret, Travel, Undo
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Damaged
from ledger.core.text import numbered
from ledger.core.vocabulary import Value
from ledger.dice.sources import CARD
from ledger.engine import index
from ledger.engine.entry_writer import NOTHING
from ledger.engine.log_reader import LogReader
from ledger.engine.play_path import PlayPath
from ledger.engine.submission import GM
from ledger.engine.timeline import evolve
from ledger.engine.verify.entry import Verifier, own_dice
from ledger.mechanics.imported import ImportRoll
from projections.answer import details
from projections.changes import Change, changes
from projections.disputes import Objection, disputes
from projections.log import revised_by
from projections.telling import Told, tell

MOST_TRIES = 10
UNTRACED = (
    "It was rolled in secret and then corrected. Its draw has not been revealed, "
    "so nothing shows that these faces are the ones that were rolled."
)


class Audit(Value, omit_defaults=False):
    """`told` and `changes` are as the entry was made; the `now` ones, after corrections."""

    entry: int
    told: Told
    by: str
    time: str
    in_force: bool
    standing: str
    now: Told | None
    dice: tuple[str, ...]
    dice_now: tuple[str, ...] | None
    rules: tuple[str, ...]
    changes: tuple[Change, ...]
    changes_now: tuple[Change, ...] | None
    proved: tuple[str, ...]
    unproved: tuple[str, ...]
    disputes: tuple[Objection, ...]
    other_tries: tuple[Told, ...]
    secret: bool  # it has a hidden part that has not been revealed
    hash: str
    details: dict[str, Any]

    @property
    def entered(self) -> str:
        return f"by {self.by}, {self.time.replace('T', ' at ').replace('Z', ' UTC')}"

    @property
    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = to_builtins(self)
        del facts["details"]
        return facts | self.details


def audit(campaign: Campaign, number: int) -> Audit:
    reader, game, newest = campaign.reader, campaign.game, campaign.entry()
    entry = reader.find(number, newest)
    previous = reader.journal.entry(number - 1) if number > 1 else NOTHING
    if number < newest.n and reader.journal.entry(number + 1).prev != entry.hash:
        raise Damaged(number + 1, f"does not follow #{number}: the chain is broken")
    verifier = Verifier(reader, after=previous)
    reader.remember(previous, reader.moment(previous))
    reader.remember(entry, verifier.check(entry))
    withdrawn = campaign.withdrawn(newest)
    whole = reader.disclosed(withdrawn.step(entry))
    step, by = reader.standing(number, newest)
    stands = step is not None or isinstance(entry.command, OnRecord)
    claims = [
        *_dice_claims(reader, previous, whole),
        _chain_claim(entry),
        _rule_claim(verifier, entry),
    ]
    made = tuple(changes(game, *map(withdrawn.table, (previous, entry)))) if number > 1 else ()
    now = made
    if step and by:
        now = _changes_now(reader, step, by)
        claims += _correction_claims(reader, entry, step, by)
        if own_dice(reader, by, reader.disclosed(step), newest) is None:
            claims[0] = False, UNTRACED
    return Audit(
        number,
        tell(reader, whole, quote=True),
        entry.by,
        entry.time,
        stands,
        _standing(entry, stands, step, by),
        tell(reader, entry, step) if step and by else None,
        tuple(_dice(whole)),
        tuple(_dice(reader.disclosed(step)))
        if step and step.full_dice != entry.full_dice
        else None,
        tuple(dict.fromkeys(filter(None, (event.explain() for event in whole.full_events)))),
        made,
        None if now == made else now,
        tuple(text for proved, text in claims if proved),
        tuple(text for proved, text in claims if not proved),
        tuple(disputes(campaign, number)),
        tuple(tell(reader, withdrawn.step(other)) for other in _other_tries(reader, entry, newest)),
        _is_secret(reader, step or entry),
        entry.hash,
        details(whole)
        | {"command": to_builtins(whole.full_command), "repeats": entry.repeats or None},
    )


def _is_secret(reader: LogReader, step: Step) -> bool:
    only_an_id = step.hidden and not (step.is_discreet or step.hidden.events)
    return bool(step.part) and not only_an_id and not reader.reveal_of(step)


def _changes_now(reader: LogReader, step: Step, by: Entry) -> tuple[Change, ...]:
    """What a step changes since the correction that last revised it."""
    before = reader.timeline.table(PlayPath(reader.journal, by), step.n - 1)
    return tuple(changes(reader.game, before, evolve(before, step.n, step.full_events)))


def _standing(entry: Entry, stands: bool, step: Step | None, by: Entry | None) -> str:
    if by is None or (stands and step is None):
        return "In force."
    if isinstance(by.command, Travel):
        how = "undone by" if isinstance(by.command, Undo | Redo) else "undone by the rewind"
        return f"Not in force: {how} #{by.n}."
    return f"{'In force, as' if step else 'Not in force:'} {revised_by(by, entry.n)}."


def _dice(step: Step) -> Iterator[str]:
    for die in step.full_dice:
        if die.role == CARD:
            yield f"card {die.face} of the {die.sides} left in the deck, {die.origin}"
        else:
            yield f"{die.role} d{die.sides}: {die.face}, {die.origin}".lstrip()


def _other_tries(reader: LogReader, entry: Entry, newest: Entry) -> list[Entry]:
    """The rolls that this one was made in place of, and those made in place of it."""
    tries: list[Entry] = []
    earlier, later = entry, [entry]
    while 0 < earlier.repeats < earlier.n and len(tries) < MOST_TRIES:
        tries.append(earlier := reader.journal.entry(earlier.repeats))
    while later and len(tries) < 2 * MOST_TRIES:
        number = later.pop().n
        again = [
            each for each in reader.listed(index.about(number), newest.n) if each.repeats == number
        ]
        tries += again
        later += again
    return sorted(tries, key=lambda each: each.n)


def _whose(entry: Entry) -> str:
    return "the GM's" if entry.by == GM else f"{entry.by}'s"


def _dice_claims(reader: LogReader, previous: Entry, entry: Entry) -> Iterator[tuple[bool, str]]:
    command, origins = entry.full_command, {die.origin for die in entry.full_dice}
    if isinstance(command, ImportRoll):
        when = f" ({command.when})" if command.when else ""
        yield (
            False,
            f"It was imported from {command.file}, line {command.line}{when}, "
            "so it is that file's word.",
        )
    elif "typed" in origins:
        yield False, f"The faces were typed in from real dice, so they are {_whose(entry)} word."
    elif entry.is_roll and not entry.draw:
        yield (
            False,
            "The ledger did not roll this. The result was typed in, "
            f"so it is {_whose(entry)} word.",
        )
    if entry.draw:
        yield from _seal_claims(reader, previous, entry)


def _seal_claims(reader: LogReader, previous: Entry, entry: Entry) -> Iterator[tuple[bool, str]]:
    seal, draw = entry.position.seal, entry.position.draw
    faces = (
        "Its hidden faces come"
        if isinstance(entry.full_command, Secret)
        else "The sealed faces come"
    )
    if seal == entry.n:
        yield (
            False,
            "The dice were sealed afresh in this very entry, "
            "so nothing shows that they were fixed beforehand.",
        )
    else:
        yield (
            True,
            f"{faces} from draw {draw} of the seal published in #{seal}. "
            "They were fixed before this roll, and no draw was skipped.",
        )
        if previous.position.cuts != reader.journal.entry(seal).position.cuts:
            yield (
                True,
                "A player cut the dice after that seal, "
                "so whoever made it could not have picked a lucky run.",
            )
    if entry.draw and entry.draw.salt:
        yield True, f"A salt went into the faces: {entry.draw.salt}."
        yield False, "Only the roller's own device can say that this salt is the one it chose."
    else:
        yield False, "Whoever holds the campaign's file could have looked at this draw beforehand."
    if fresh := [number for number, _ in index.read(reader.streams, index.RESEALS, entry.n)]:
        yield (
            False,
            f"An earlier seal was abandoned at {numbered(fresh)}, "
            "and its unused draws were never shown.",
        )


def _chain_claim(entry: Entry) -> tuple[bool, str]:
    return True, (
        f"The entry matches its hash ({entry.hash[:16]}) and its neighbours. "
        "Rewriting it would show against any receipt taken since."
    )


def _rule_claim(verifier: Verifier, entry: Entry) -> tuple[bool, str]:
    if verifier.found.withheld:
        return (
            False,
            "Part of it is the GM's secret, so its result cannot be worked out again here.",
        )
    if verifier.found.other_rules:
        return (
            False,
            "It was decided by another revision of the rules, and would come out differently "
            f"today: {verifier.fixed[1]}.",
        )
    return True, "Worked out again just now, the result follows from the command and its dice."


def _correction_claims(
    reader: LogReader, entry: Entry, step: Step, by: Entry
) -> Iterator[tuple[bool, str]]:
    if step.forgiven:
        yield (
            False,
            f"After #{by.n} its cost could not be paid in full. It was forgiven, "
            "and took what was there.",
        )
    # Each face is traced back through the corrections, to the one that brought it in.
    untraced, source = _faces(step) - _faces(entry), by
    while untraced:
        older, older_by = reader.standing(entry.n, reader.journal.entry(source.n - 1))
        brought = untraced - _faces(older or entry)
        if any(origin == "typed" for _, _, origin in brought):
            yield (
                False,
                f"New faces were typed in at #{source.n}, so they are {_whose(source)} word.",
            )
        elif brought:
            yield True, f"New faces were drawn at #{source.n}, whose own audit proves them."
        if older_by is None:
            break
        untraced, source = untraced - brought, older_by


def _faces(step: Step) -> set[tuple[int, int, str]]:
    return {(die.sides, die.face, die.origin) for die in step.full_dice}
