"""Changes a past step, and decides every later one again on its own recorded dice."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.core.commands import ENGINE, Bookkeeping, Correction, Reveal, Ruling, Secret, Undo
from ledger.core.entry import Die, Entry, Part, Step, Unseen
from ledger.core.hints import Give, Suggest, Terminal
from ledger.core.hooks import Counterparts, KeepsMeaning, KeepsTypedResult
from ledger.core.refusals import Fault, Refusal, RulesChanged, Withheld
from ledger.core.text import numbered
from ledger.core.vocabulary import Command
from ledger.dice.sources import Dice, NeverRolled, Recorded, Scant, Typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import StateAt
from ledger.engine.log.timeline import advance, evolve
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.write.on_record import unveiled
from ledger.engine.write.submission import Submission
from ledger.mechanics.admission import as_named_then
from ledger.mechanics.settings import ChangeSettings
from ledger.mechanics.turn import Reroll

# Given the state before a step, and the step as entered and as in force: its new version.
Replacement = Callable[[Any, Entry, Step], tuple[Step, Any]]
# Given the state before a step, its old version, and today's (None if impossible): which stands.
Settle = Callable[[Any, Step, Step | None], Step | None]

FORGIVING = "to let a cost go unpaid, or a roll keep the dice that it had"


class Revision(NamedTuple):
    """Only the steps that come out differently are stored."""

    revised: tuple[Step, ...]
    struck: tuple[int, ...]
    moment: StateAt


def rule(
    reader: LogReader,
    previous: Entry,
    ruling: Ruling,
    replacement: Replacement | None,
    settle: Settle | None = None,
    engine: int = ENGINE,
) -> Revision:
    """Strike an entry, or correct it if there is a replacement."""
    for number in (ruling.entry, *ruling.drop):
        _require_correctable(reader, previous, number)
    if early := [number for number in ruling.drop if number <= ruling.entry]:
        raise Refusal(
            f"only entries after #{ruling.entry} can be dropped, and #{early[0]} is not.",
            "Aim the correction at the earliest entry, and drop the later ones.",
        )
    changes: dict[int, Replacement | None] = dict.fromkeys(ruling.drop)
    changes[ruling.entry] = replacement
    revision, impossible = _revise(
        reader, previous, changes, ruling.forgive, ruling.under_new_rules, settle, engine
    )
    if impossible:
        reasons = " ".join(f"#{number}: {cause}" for number, cause in list(impossible.items())[:8])
        drops = tuple(impossible)[:8]
        # Forgiving helps only with a missing cost or die, so it is tried before it is suggested.
        helps = not (ruling.forgive or settle) and len(
            _revise(reader, previous, changes, True, True, None)[1]
        ) < len(impossible)
        raise Refusal(
            f"later play would no longer be possible at {numbered(impossible)}. {reasons}",
            "Correct those first.",
            Give(ruling, why="to strike them too", drop=drops),
            Give(ruling, "forgive", why=FORGIVING) if helps else "",
        )
    return revision


def aim(reader: LogReader, previous: Entry, command: Reroll) -> Step:
    """The step that a reroll is of."""

    def steps_back() -> Iterator[Step]:
        for step in PlayPath(reader.journal, previous).steps_back():
            if isinstance(step.command, Bookkeeping):
                continue
            if step.withheld:
                raise _withheld(step)
            yield step

    return command.aim(steps_back())


def reroll(
    reader: LogReader,
    previous: Entry,
    command: Reroll,
    dice: Dice,
    settle: Settle | None = None,
    engine: int = ENGINE,
) -> Revision:
    """A reroll is never refused over its result: costs are forgiven, and the impossible dropped."""
    target = aim(reader, previous, command)

    def redrawn(table: Any, entry: Entry, step: Step) -> tuple[Step, Any]:
        pool = command.redraw(step.full_dice, dice)
        dice.finish()
        return _decide_again(reader, table, step, pool, True, amend=command.amended)

    # Engine 1 dropped a later roll that came to want one more die.
    revision, impossible = _revise(
        reader, previous, {target.n: redrawn}, True, True, settle, engine, sparing=engine > 1
    )
    return revision._replace(struck=tuple(impossible))


def instead(
    reader: LogReader,
    submission: Submission,
    forgive: bool,
    today: Any,
    cargo: CarriedParts | None = None,
) -> Replacement:
    """What `correct` puts in a step's place. It keeps the step's dice, note and secrecy."""

    def replacement(table: Any, entry: Entry, step: Step) -> tuple[Step, Any]:
        dice = pool_of(entry, step) if submission.dice is None else Typed(submission.dice)
        if cargo:
            command = cargo.as_named_here(reader.game, table, submission.command)
            # A step that kept its faces there keeps their proof here.
            if not yields(pool_of(entry, step), cargo.dice):
                dice = cargo.on_trust
        else:
            meant = as_named_then(submission.command, step.full_command, table, today)
            typed = bool(submission.dice or step.full_dice)
            command = reader.game.admit(table, meant, typed)
            if isinstance(command, KeepsTypedResult):
                command = command.with_result_of(step.full_command)
        was_secret = isinstance(step.command, Secret) and not reader.reveal_of(step)
        if was_secret and "secret" in command.__struct_fields__:
            command = replace(command, secret=True)
        note = submission.note or step.full_note
        new, table = decide_on(
            reader, table, command, dice, step.n, note, forgive, unseen=step.unseen
        )
        rolled = (each for each in (entry, step) if each.command == Secret(rolled=True))
        if not isinstance(new.command, Secret) and not all(map(reader.reveal_of, rolled)):
            raise Refusal(
                f"#{step.n} is a secret roll, and that command would show its dice to the players.",
                Suggest(Reveal, "Enter the new one afresh, or first", entry=step.n),
            )
        return as_secret(_as_private(new, step), cargo and cargo.secret_note), table

    return replacement


def yields(pool: Sequence[Die], wanted: Sequence[Die]) -> bool:
    """Whether a step that asks its pool for these dice gets these faces."""
    dice = Recorded(pool)
    with suppress(NeverRolled):
        return all(dice.roll(die.role, die.sides) == die.face for die in wanted)
    return False


def decide_on(
    reader: LogReader,
    table: Any,
    command: Command,
    dice: Sequence[Die] | Typed,
    number: int,
    note: str = "",
    forgiving: bool = False,
    sparing: bool = True,
    unseen: Unseen = (),
) -> tuple[Step, Any]:
    """Decide a command on dice that exist already. If they are too few, that can be forgiven."""
    decide = partial(
        reader.game.decide, table, command, note=note, forgiving=forgiving, unseen=unseen
    )
    if isinstance(dice, Typed):
        return decide(dice, number)
    try:
        return decide(Recorded(dice), number)
    except NeverRolled:
        if not (forgiving and sparing):
            raise
    return decide(Scant(dice), number)


def pool_of(entry: Entry, step: Step) -> Sequence[Die]:
    """The dice of a step as it stands, and those first rolled that a correction left unused."""
    if step is entry:
        return step.full_dice
    used = Counter(die.sides for die in step.full_dice)
    unused = list((Counter(entry.full_dice) - Counter(step.full_dice)).elements())
    # Dice that were rerolled or typed anew are gone for good.
    spare = Counter(die.sides for die in entry.full_dice) - used
    for die in unused[::-1]:
        spare[die.sides] -= 1
        if spare[die.sides] < 0:
            unused.remove(die)
    return [*step.full_dice, *unused]


def same(one: Step, other: Step) -> bool:
    """Whether two steps tell the same facts."""
    return (
        one.events == other.events
        and one.dice == other.dice
        and one.command == other.command
        and one.forgiven == other.forgiven
        and one.unseen == other.unseen
        and (one.hidden is other.hidden or _secrets(one) == _secrets(other))
    )


def _secrets(step: Step) -> tuple[object, ...]:
    part = step.hidden or Part(step.n)
    return part.command, part.dice, part.events


def correctable(reader: LogReader, previous: Entry, number: int) -> Step:
    """A step as it stands, for a correction to start from."""
    _require_correctable(reader, previous, number)
    step = reader.version(number, previous) or reader.journal.entry(number)
    if step.withheld:
        raise _withheld(step)
    return step


def _require_correctable(reader: LogReader, previous: Entry, number: int) -> None:
    entry = reader.find(number, previous)
    if number == 1:
        raise Refusal(
            "#1 is the campaign's creation, which stands.",
            Suggest(ChangeSettings, "To change rules"),
        )
    if isinstance(entry.command, Bookkeeping):
        raise Refusal(
            f"#{number} is not a step of play, so it cannot be struck or corrected.",
            "Correct the step itself, with its old faces if this is a reroll.",
            Suggest(Undo, "For the latest correction, reroll or rewind"),
        )
    step, by = reader.standing(number, previous)
    if step is None and by:
        how = "struck" if isinstance(by.command, Correction) else "undone"
        raise Refusal(
            f"#{number} is not in force: #{by.n} has {how} it.", Terminal(f"ledger audit {number}")
        )


def _revise(
    reader: LogReader,
    previous: Entry,
    changes: Mapping[int, Replacement | None],
    forgive: bool,
    under_new_rules: bool,
    settle: Settle | None,
    engine: int = ENGINE,
    sparing: bool = True,
) -> tuple[Revision, dict[int, str]]:
    def as_it_was(table: Any, entry: Entry, step: Step) -> tuple[Step, Any]:
        def as_meant(command: Command) -> Command:
            # Up to engine 2, "the latest" meant whatever had become the latest.
            if engine > 2 and isinstance(command, KeepsMeaning):
                return command.as_meant(then, table, Counterparts())
            return command

        return _decide_again(reader, table, step, pool_of(entry, step), forgive, sparing, as_meant)

    path, first = PlayPath(reader.journal, previous), min(changes)
    moment = reader.timeline.moment(path, first - 1)
    as_recorded = moment.table
    revised, struck, drifted = [], [], []
    impossible: dict[int, str] = {}
    for entry, step in path.steps(first, previous.n):
        if isinstance(step.command, Correction):
            continue
        _require_at_hand(as_recorded, step)
        if (
            not under_new_rules
            and step.n not in changes
            and _has_drifted(reader, as_recorded, step)
        ):
            drifted.append(step.n)
        then, as_recorded = as_recorded, evolve(as_recorded, step.n, step.full_events)
        replacement = changes.get(step.n, as_it_was)
        if replacement is None:
            struck.append(step.n)
            continue
        new: Step | None = None
        try:
            new, table = replacement(moment.table, entry, step)
        except Fault:
            raise
        except Refusal as refusal:
            if step.n in changes and (not settle or isinstance(refusal, Withheld)):
                raise
            cause = refusal.cause
        if settle and (settled := settle(moment.table, step, new)) is not new:
            new, table, cause = settled, None, "an older rule did not allow it."
        if new is None:
            impossible[step.n] = cause
            continue
        if step.n in changes or not same(new, step):
            revised.append(new)
        moment = advance(moment, new, table)
    if drifted:
        raise RulesChanged(
            f"the rules have been fixed since {numbered(drifted)}, so this would change those too.",
            Give(Ruling, "under_new_rules", why="to go on under today's rules"),
            "A dry run shows what would change.",
        )
    return Revision(tuple(revised), tuple(struck), moment), impossible


def _require_at_hand(table: Any, step: Step) -> None:
    revealing = step.events if isinstance(step.command, Bookkeeping) else ()
    lacking = step.withheld and not isinstance(step.command, Bookkeeping)
    if lacking or any(getattr(e, "countdown", "") not in table.countdowns for e in revealing):
        raise _withheld(step)


def _withheld(step: Step) -> Withheld:
    return Withheld(
        f"#{step.n} has a secret that is not in this copy, so it cannot be decided again.",
        "Make the correction in the GM's own campaign.",
    )


def _has_drifted(reader: LogReader, table: Any, step: Step) -> bool:
    try:
        return not same(_decide_again(reader, table, step, step.full_dice, False)[0], step)
    except Fault:
        raise
    except Refusal:
        return True


def _decide_again(
    reader: LogReader,
    table: Any,
    step: Step,
    pool: Sequence[Die],
    forgiving: bool,
    sparing: bool = True,
    amend: Callable[[Command], Command] = lambda command: command,
) -> tuple[Step, Any]:
    if isinstance(step.command, Bookkeeping):
        events = unveiled(reader, table, step.n, step.command)
        new = Step(step.n, step.command, (), events, step.note, hidden=step.hidden)
        return new, evolve(table, step.n, events)
    command, forgiving = amend(step.full_command), forgiving or step.forgiven
    new, table = decide_on(
        reader, table, command, pool, step.n, step.full_note, forgiving, sparing, step.unseen
    )
    return _as_private(new, step), table


def _as_private(new: Step, old: Step) -> Step:
    """A note that was secret stays secret, whatever becomes of its step."""
    return with_secret_note(new) if old.hidden and old.hidden.note else new


def as_secret(step: Step, secret_note: bool | None) -> Step:
    return with_secret_note(step) if secret_note else step


def with_secret_note(step: Step) -> Step:
    if not step.note:
        return step
    return replace(step, note="", hidden=replace(step.hidden or Part(step.n), note=step.note))
