"""One entry, in the game's own words."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, UnsetType

from ledger.campaign import History
from ledger.core import commands
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Damaged
from ledger.core.text import listed, numbered, shortened
from ledger.core.vocabulary import Event, Value, Voice, tag_of
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.notes import Noted
from ledger.mechanics.turn import Reroll

MOST_GISTS = 5


class Told(Value, omit_defaults=False):
    """`flags` say how the entry stands: secret, disputed, corrected, a second try."""

    entry: int
    kind: str
    headline: str
    lines: tuple[str, ...] = ()
    note: str = ""
    flags: tuple[str, ...] = ()
    milestone: bool = False
    written: str | UnsetType = UNSET  # for a `note`, its text without the word "Note"

    @property
    def text(self) -> str:
        return " ".join((self.headline, *self.lines))


def tell(history: History, entry: Entry, step: Step | None = None, *, quote: bool = False) -> Told:
    """Tell an entry, or a later version of its step. To `quote` is to say what an undo was of."""
    step = history.disclosed(step or entry)
    command = step.full_command
    events = sorted(step.full_events, key=lambda event: event.voice())
    headline = (
        _bookkeeping(history, entry, quote) if isinstance(command, commands.Bookkeeping) else ""
    )
    if isinstance(command, commands.Secret):
        headline = "The GM rolls in secret." if command.rolled else "The GM records a secret."
    try:
        told = said_once(
            event
            for event in events
            if event.voice() != Voice.QUIET or (not headline and _leads(event, events[0]))
        )
    except LookupError:
        raise Damaged(entry.n, "has events that the game could not have made") from None
    if not headline and told:
        headline = told.pop(0)
    told += command.remarks()
    milestone = any(event.milestone for event in events)
    flags = (*_secrecy(history, step), *_flags(history, entry, step))
    written = events[0].text if events and isinstance(events[0], Noted) else UNSET
    return Told(
        step.n, tag_of(command), headline, tuple(told), step.full_note, flags, milestone, written
    )


def _leads(event: Event, first: Event) -> bool:
    """Whether a quiet event is the headline: the first, or the same for another target."""
    if first.voice() != Voice.QUIET or type(event) is not type(first):
        return False
    return event is first or getattr(event, "who", "") != getattr(first, "who", "")


def said_once(events: Iterable[Event]) -> list[str]:
    """The events' words. Sentences that differ only in whom they start with become one."""
    found: list[tuple[list[str], str]] = []
    subjects: dict[str, list[str]] = {}
    for who, text in ((getattr(e, "who", ""), text) for e in events if (text := e.tell())):
        rest = text.removeprefix(f"{who} ") if who else text
        if rest == text or who in subjects.get(rest, ()):
            found.append(([], text))
        elif rest in subjects:
            subjects[rest].append(who)
        else:
            found.append((subjects.setdefault(rest, [who]), rest))
    return [
        f"{'Each of ' * (len(names) > 1)}{listed(names)} {rest}" if names else rest
        for names, rest in found
    ]


def _secrecy(history: History, step: Step) -> tuple[str, ...]:
    if step.hidden is None:
        return ()
    if reveal := history.reveal_of(step):
        kept = step.hidden.note and not history.as_public(step).full_note
        return f"secret until #{reveal.n}", *(["its note is still secret"] if kept else [])
    if isinstance(step.command, commands.Secret):
        return ("secret",)
    # Every blow at an adversary has hidden results. Only hidden words are worth a flag.
    return ("partly secret",) if step.is_discreet else ()


def second_try(entry: Entry) -> str:
    """The flag for a roll that was made in the place of one that was taken back, or ""."""
    if entry.repeats:
        return f"second try: #{entry.repeats} was taken back"
    if entry.carried and entry.carried.again:
        return "second try, in the copy that it came from"
    return ""


def _flags(history: History, entry: Entry, step: Step) -> list[str]:
    flags = [second_try(entry)] if history.is_fresh_chance(entry) else []
    if entry.approves:
        asker = getattr(history.entry(entry.approves).command, "who", "") or "a player"
        flags.append(f"asked for by {asker} in #{entry.approves}, and approved")
    if (entry.seat or entry.approves) and any(die.origin == "typed" for die in step.dice):
        flags.append("real dice")
    if step.forgiven:
        flags.append("a cost or a die forgiven")
    return flags


def with_gists(history: History, entry: Entry, numbers: Sequence[int]) -> str:
    """Name the earlier entries that this one acts on, as in "#41 (Mira marks 1 Stress)"."""
    if len(numbers) > MOST_GISTS:
        return numbered(numbers)
    return listed(f"#{number} ({_gist(history, entry, number)})" for number in numbers)


def _bookkeeping(history: History, entry: Entry, quote: bool) -> str:
    def named(*numbers: int) -> str:
        return with_gists(history, entry, numbers) if quote else numbered(numbers)

    match entry.command:
        case commands.Undo():
            return f"Undid {named(*entry.moved)}."
        case commands.Redo():
            return f"Redid {named(*entry.moved)}."
        case commands.Rewind(to):
            return f"Rewound to just after {named(to)}."
        case commands.Strike(number) if entry.seat:
            return f"{entry.by[:1].upper()}{entry.by[1:]} takes back {named(number)}."
        case commands.Ruling(number, drop):
            verb = "Struck" if isinstance(entry.command, commands.Strike) else "Corrected"
            return f"{verb} {named(number)}{f', and dropped {named(*drop)}' if drop else ''}."
        case commands.Dispute(number, reason, who):
            return f"{who or 'Someone'} disputes #{number}: {reason}"
        case commands.Uphold(number):
            return f"Upheld {named(number)}: it stands."
        case commands.Request(line, who):
            return f"{who or 'A player'} asks the GM for: {line}"
        case commands.Decline(number) if entry.seat:
            return f"{entry.by[:1].upper()}{entry.by[1:]} no longer asks for #{number}."
        case commands.Decline(number):
            return f"The GM declines {named(number or 0)}."
        case commands.Cut(phrase, who):
            return f'{who or "Someone"} cuts the sealed dice with "{phrase}".'
        case commands.Merge(source, parted):
            return f"Merged the play of {source}, a copy that parted from this one after #{parted}."
        case commands.Reseal():
            return "The seal on the dice is abandoned for a fresh one."
        case commands.Reveal(number):
            return f"Revealed {named(number)}."
        case Reroll():
            return _reroll(history, entry)
    return ""


def _reroll(history: History, entry: Entry) -> str:
    dropped = f" That rules out {numbered(entry.struck)}." if entry.struck else ""
    if not entry.revised:
        return "A reroll."
    number = entry.revised[0].n
    if isinstance(entry.command, Reroll) and (headline := entry.command.headline(number)):
        return headline + dropped
    old = history.standing(number, history.entry(entry.n - 1)).step
    was = {die.role: die.face for die in old.dice} if old else {}
    faces = listed(f"{die.role} {was.get(die.role)} → {die.face}" for die in entry.dice)
    return f"Rerolled #{number}: {faces}.{dropped}"


def _gist(history: History, entry: Entry, number: int) -> str:
    """What an earlier entry was, in a few words."""
    earlier = history.entry(number)
    if isinstance(earlier.command, commands.Merge):
        return f"the merge of {earlier.command.source}"
    if number + 1 < entry.n and history.entry(number + 1).joined and not earlier.joined:
        command = earlier.full_command
        if not isinstance(entry.command, commands.Ruling | commands.OnRecord):
            return (
                f"the import of {command.file}" if isinstance(command, ImportRoll) else "an import"
            )
    # A rewind or a redo names the version that it brings back.
    returns = isinstance(entry.command, commands.Rewind | commands.Redo)
    step = history.standing(number, history.entry(entry.base if returns else entry.n - 1)).step
    step = history.withdrawn.step(step or earlier)
    return shortened(tell(history, earlier, step).headline.removesuffix("."), 120)
