"""Tells one entry in the game's own words, as a headline, further lines and flags.

To tell an entry is to put it into words. A step is an entry of play, in its original or its
corrected version. An event is quiet if the changed values already show it, so it is told only when
the entry needs a headline. A gist is a few words that say what an earlier entry was.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import UNSET, UnsetType

from ledger.campaign import History
from ledger.core import commands
from ledger.core.entry import Entry, Step
from ledger.core.event_hooks import HasPlural, SecretDetail
from ledger.core.refusals import Damaged
from ledger.core.text import listed, numbered, shortened
from ledger.core.vocabulary import Event, Value, Voice, tag_of
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.notes import Noted
from ledger.mechanics.turn import Reroll

# An undo of more entries than this gives only their numbers, and not what each one was.
MOST_GISTS = 5
LONGEST_GIST = 120
SECRET_RECORDED = "The GM records a secret."


class Told(Value, omit_defaults=False):
    """An entry in words."""

    entry: int
    kind: str  # the tag of its command
    headline: str
    lines: tuple[str, ...] = ()
    note: str = ""
    flags: tuple[str, ...] = ()  # short labels, such as "secret" or "real dice"
    milestone: bool = False
    written: str | UnsetType = UNSET  # for a `note`, its text without the word "Note"

    @property
    def text(self) -> str:
        return " ".join((self.headline, *self.lines))

    @property
    def is_bare_secret(self) -> bool:
        """Return whether this reader learns only that there is a secret, which rolled no dice."""
        return self.kind == "secret" and self.text == SECRET_RECORDED and not self.note

    @property
    def is_upkeep(self) -> bool:
        """Return whether the entry is no news, as a fresh seal or the GM's preparing is."""
        return self.kind == "reseal" or self.is_bare_secret


def tell(history: History, entry: Entry, step: Step | None = None, *, quote: bool = False) -> Told:
    """Tell an entry or, if `step` is given, the version of it that a correction made.

    With `quote`, an entry that acts on earlier ones, such as an undo, also says what they were.
    """
    step = history.disclosed(step or entry)
    command = step.full_command
    headline = ""
    if isinstance(command, commands.Secret):
        headline = "The GM rolls in secret." if command.rolled else SECRET_RECORDED
    elif isinstance(command, commands.Bookkeeping):
        headline = _bookkeeping_headline(history, entry, quote)

    try:
        events = events_to_tell(step)
        lines = merged_sentences(_without_quiet_events(events, needs_headline=not headline))
    except LookupError:
        raise Damaged(entry.n, "has events that the game could not have made") from None
    if lines and not headline:
        headline = lines.pop(0)
    if isinstance(command, commands.Create) and history.game.notice:
        lines.append(history.game.notice)
    return Told(
        entry=step.n,
        kind=tag_of(command),
        headline=headline,
        lines=(*lines, *command.remarks()),
        note=step.full_note,
        flags=(*_secrecy_flags(history, step), *_fairness_flags(history, entry, step)),
        milestone=any(event.milestone for event in step.full_events),
        written=events[0].text if events and isinstance(events[0], Noted) else UNSET,
    )


def events_to_tell(step: Step) -> list[Event]:
    """Return a step's events in the order in which to describe them, the most prominent first.

    If the step has its hidden part, each `SecretDetail` is combined with the public event that it
    belongs to, so that one result is told in one sentence. The result is only for telling.
    """
    events = list(step.events)
    if step.hidden:
        details = [event for event in step.hidden.events if isinstance(event, SecretDetail)]
        for secret in step.hidden.events:
            if isinstance(secret, SecretDetail):
                _add_secret_detail(events, secret, step.events)
            elif not any(detail.leaves_untold(secret) for detail in details):
                events.append(secret)
    return sorted(events, key=lambda event: event.voice())


def _add_secret_detail(
    events: list[Event], secret: SecretDetail, public_events: Sequence[Event]
) -> None:
    """Add a detail to `events`, a list that starts with the public events in their order."""
    for index, public in enumerate(public_events):
        is_combined_already = events[index] is not public
        if not is_combined_already and (combined := secret.combined_with(public)):
            events[index] = combined
            return
    events.append(secret.told_alone())


def _without_quiet_events(events: Sequence[Event], needs_headline: bool) -> Iterator[Event]:
    """Leave out the quiet events, but for any that are needed to make the headline."""
    for event in events:
        if event.voice() != Voice.QUIET or (needs_headline and _is_headline(event, events[0])):
            yield event


def _is_headline(quiet: Event, first: Event) -> bool:
    """Return whether a quiet event is the step's first, or is the same thing for another target."""
    if first.voice() != Voice.QUIET or type(quiet) is not type(first):
        return False
    return quiet is first or _who(quiet) != _who(first)


def _who(event: Event) -> str:
    return getattr(event, "who", "")


def merged_sentences(events: Iterable[Event]) -> list[str]:
    """Return the events' sentences, with one sentence for the same thing happening to several."""
    # Each group is (an event, its sentence, the names of everyone to whom the same happened).
    groups: list[tuple[Event, str, list[str]]] = []
    # a sentence without its subject's name -> the list of names in its group
    names_by_predicate: dict[str, list[str]] = {}
    for event in events:
        sentence = event.tell()
        if not sentence:
            continue
        who = _who(event)
        names = [who]
        if who and sentence.startswith(f"{who} "):
            # Two events count as the same if their sentences are equal after the name.
            same_names = names_by_predicate.setdefault(sentence.removeprefix(who), names)
            if who not in same_names:
                same_names.append(who)
                continue
        groups.append((event, sentence, names))
    return [_tell_group(event, sentence, names) for event, sentence, names in groups]


def _tell_group(event: Event, sentence: str, names: Sequence[str]) -> str:
    if len(names) == 1:
        return sentence
    plural = event.tell_of_several(listed(names)) if isinstance(event, HasPlural) else ""
    return plural or f"{sentence} The same goes for {listed(names[1:])}."


def _secrecy_flags(history: History, step: Step) -> list[str]:
    if step.hidden is None:
        return []
    if reveal := history.reveal_of(step):
        flags = [f"secret until #{reveal.n}"]
        if step.hidden.note and not history.as_public(step).full_note:
            flags.append("its note is still secret")
        return flags
    if isinstance(step.command, commands.Secret):
        return ["secret"]
    # Every attack on an adversary has hidden results, so flag only a step whose input was hidden.
    return ["partly secret"] if step.is_discreet else []


def second_try(entry: Entry) -> str:
    """Return the flag for a roll that was made in place of one that was taken back, or ""."""
    if entry.repeats:
        return f"second try: #{entry.repeats} was taken back"
    if entry.carried and entry.carried.again:
        return "second try, in the copy that it came from"
    return ""


def _fairness_flags(history: History, entry: Entry, step: Step) -> list[str]:
    """Return a flag for each thing that a player who doubts the result would want to know."""
    flags = []
    if history.is_fresh_chance(entry):
        flags.append(second_try(entry))
    if entry.approves:
        asker = getattr(history.entry(entry.approves).command, "who", "") or "a player"
        flags.append(f"asked for by {asker} in #{entry.approves}, and approved")
    is_a_players = entry.seat or entry.approves
    if is_a_players and any(die.origin == "typed" for die in step.dice):
        flags.append("real dice")
    if step.forgiven:
        flags.append("a cost or a die forgiven")
    return flags


def _bookkeeping_headline(history: History, entry: Entry, quote: bool) -> str:
    """Return the headline of a command that is about the log, and so has no events to tell."""

    def refer_to(*numbers: int) -> str:
        return with_gists(history, entry, numbers) if quote else numbered(numbers)

    author = entry.by[:1].upper() + entry.by[1:]
    match entry.command:
        case commands.Undo():
            return f"Undid {refer_to(*entry.moved)}."
        case commands.Redo():
            return f"Redid {refer_to(*entry.moved)}."
        case commands.Rewind(number):
            return f"Rewound to just after {refer_to(number)}."
        case commands.Strike(number, dropped) if entry.seat:
            rest = f", with {numbered(dropped)}" if dropped else ""
            return f"{author} takes back {refer_to(number)}{rest}."
        case commands.Ruling(number, dropped):
            verb = "Struck" if isinstance(entry.command, commands.Strike) else "Corrected"
            if dropped:
                return f"{verb} {refer_to(number)}, and dropped {refer_to(*dropped)}."
            return f"{verb} {refer_to(number)}."
        case commands.Dispute(number, reason, who):
            return f"{who or 'Someone'} disputes #{number}: {reason}"
        case commands.Uphold(number):
            return f"Upheld {refer_to(number)}: it stands."
        case commands.Request(line, who):
            return f"{who or 'A player'} asks the GM for: {line}"
        case commands.Decline(number) if entry.seat:
            return f"{author} no longer asks for #{number}."
        case commands.Decline(number):
            return f"The GM declines {refer_to(number or 0)}."
        case commands.Cut(phrase, who):
            return f'{who or "Someone"} cuts the sealed dice with "{phrase}".'
        case commands.Merge(source, parted):
            return f"Merged the play of {source}, a copy that parted from this one after #{parted}."
        case commands.Reseal():
            return "The dice are shuffled afresh."
        case commands.Reveal(number):
            return f"Revealed {refer_to(number)}."
        case Reroll():
            return _reroll_headline(history, entry, entry.command)
    return ""


def _reroll_headline(history: History, entry: Entry, reroll: Reroll) -> str:
    if not entry.revised:
        return "A reroll."
    number = entry.revised[0].n
    headline = reroll.headline(number)
    if not headline:
        old_step = history.status_of(number, history.entry(entry.n - 1)).step
        old_faces = {die.role: die.face for die in old_step.dice} if old_step else {}
        changes = listed(f"{die.role} {old_faces.get(die.role)} → {die.face}" for die in entry.dice)
        headline = f"Rerolled #{number}: {changes}."
    if entry.struck:
        headline += f" That rules out {numbered(entry.struck)}."
    return headline


def with_gists(history: History, entry: Entry, numbers: Sequence[int]) -> str:
    """Name the earlier entries that an entry acts on, as in "#41 (Mira marks 1 Stress)"."""
    if len(numbers) > MOST_GISTS:
        return numbered(numbers)
    return listed(f"#{number} ({_gist(history, entry, number)})" for number in numbers)


def _gist(history: History, entry: Entry, number: int) -> str:
    """Say in a few words what the earlier entry `number` was, when `entry` acted on it."""
    earlier = history.entry(number)
    if isinstance(earlier.command, commands.Merge):
        return f"the merge of {earlier.command.source}"

    # In a batch, such as an import, each entry after the first is `joined` to the previous one. An
    # undo takes back the whole batch, but a strike or a correct affects only one entry.
    begins_a_batch = (
        number + 1 < entry.n and history.entry(number + 1).joined and not earlier.joined
    )
    rest = ""
    if begins_a_batch and not isinstance(entry.command, commands.Ruling | commands.OnRecord):
        command = earlier.full_command
        if isinstance(command, ImportRoll):
            return f"the import of {command.file}"
        if isinstance(command, commands.Ruling):
            return "an import"
        rest = ", and all that came with it"

    # A rewind or a redo describes the version of the step that it restores. Any other command
    # describes the version that was in force just before that command.
    brings_back = isinstance(entry.command, commands.Rewind | commands.Redo)
    as_of = history.entry(entry.base if brings_back else entry.n - 1)
    step = history.withdrawn.step(history.status_of(number, as_of).step or earlier)
    return shortened(tell(history, earlier, step).headline.removesuffix("."), LONGEST_GIST) + rest
