"""The shared events, in words."""

from collections.abc import Callable, Mapping

from ledger.core.text import counted, listed, sentence
from ledger.core.vocabulary import Event
from ledger.mechanics import countdown_events as clocks
from ledger.mechanics.characters import Renamed
from ledger.mechanics.imported import EpisodeOpened, Face, RollImported
from ledger.mechanics.notes import DiceRolled, Noted
from ledger.mechanics.sessions import SessionEnded, SessionStarted
from ledger.mechanics.settings import CampaignBegun, SettingsChanged, spelled


def tell(event: Event) -> str:
    match event:
        case RollImported():
            return _imported(event)
        case CampaignBegun(name, title):
            return f"{name} begins, a {title} campaign."
        case SettingsChanged(settings):
            rules = (f"{name}={spelled(value)}" for name, value in settings.items())
            return f"From here on, {listed(rules)}."
        case EpisodeOpened(number, resumed=True):
            return f"Session {number} goes on."
        case SessionStarted(number, title) | EpisodeOpened(number, title):
            return sentence(f"Session {number} begins{': ' if title else ''}{title}")
        case SessionEnded(number):
            return f"Session {number} ends."
        case Noted(text):
            return f"Note: {text}"
        case DiceRolled(who, expression, working, total):
            shown = total if working == str(total) else f"{working} = {total}"
            return f"{who or 'The GM'} rolls {expression}: {shown}."
        case Renamed(who, name):
            return f"{who} is now called {name}."
        case clocks.CountdownEvent():
            return _countdown(event)
    raise LookupError(f"no words for {event!r}")


def _countdown(event: clocks.CountdownEvent) -> str:
    match event:
        case clocks.CountdownRevealed(name, clock):
            return f"The countdown {name} is revealed, at {clock.value} of {clock.start}."
        case clocks.CountdownAdded(name, clock, working):
            rolled = f", rolled as {working}" if working else ""
            ways = [clock.kind, "looping" if clock.loop else "", "paused" if clock.paused else ""]
            ways.append(f"needs {clock.needs}" if clock.needs else "")
            return (
                f"Countdown {name} starts at {clock.start}{rolled} "
                f"({', '.join(filter(None, ways))})."
            )
        case clocks.CountdownTicked(name, amount):
            return f"{name} ticks down by {amount}."
        case clocks.CountdownFired(name, restart):
            return f"{name} reaches 0 and fires!" + (
                f" It starts again at {restart}." if restart else ""
            )
        case clocks.CountdownSet(name, value):
            return f"{name} is set to {value}."
        case clocks.CountdownPaused(name):
            return f"{name} is paused."
        case clocks.CountdownResumed(name):
            return f"{name} runs again."
        case clocks.CountdownRemoved(name):
            return f"The countdown {name} is removed."
        case clocks.WorkBegun(name, _, ticks):
            return f"{name} will tick by {ticks}." if ticks else f"The work is on {name}."
        case clocks.WorkEnded(name, who):
            return f"{who} stops work on {name}."
    raise LookupError(f"no words for {event!r}")


def _imported(roll: RollImported) -> str:
    faces = ", ".join(map(_face, roll.faces[:12]))
    if len(roll.faces) > 12:
        faces += f" and {counted(len(roll.faces) - 12, 'more die', 'more dice')}"
    if roll.total is None:
        result = faces or "the result is not known"
    else:
        result = f"{roll.total} ({faces})" if faces else str(roll.total)
        result = faces if [die.face for die in roll.faces] == [roll.total] else result
    told = f"{roll.who or 'Someone'} rolls{' ' if roll.label else ''}{roll.label}: {result}."
    # The file's own words are quoted. What an importer adds to them starts with a bracket.
    remark = f'"{roll.remark}"' if roll.remark[:1] not in ("", "(") else roll.remark
    return f"{told} {remark}".rstrip()


def _face(die: Face) -> str:
    return f"{die.role} {die.face} on a d{die.sides}".lstrip()


def explain(event: Event) -> str:
    """The rule behind a shared event, for an audit."""
    match event:
        case DiceRolled():
            return "A free roll adds up its kept dice and its numbers, and changes no track."
        case RollImported():
            return "An imported roll is kept as its file gave it, and changes no track."
        case clocks.CountdownFired():
            return "A countdown fires when it reaches 0. Ticks past 0 are lost."
    return ""


def telling(*tellers: Callable[[Event], str | None]) -> Callable[[Event], str]:
    """A game's `tell`: the first of these that knows the event, or else the shared words."""

    def told(event: Event) -> str:
        found = (text for teller in tellers if (text := teller(event)) is not None)
        return tell(event) if (text := next(found, None)) is None else text

    return told


def explaining(rules: Mapping[type[Event], str]) -> Callable[[Event], str]:
    """A game's `explain`, from the rule behind each kind of event."""
    return lambda event: rules.get(type(event)) or explain(event)
