"""The commands of a set-up. The state keeps them as they were given, as its definitions."""

from typing import Annotated, Any, Literal, Self

from msgspec.structs import replace

from ledger import kit
from ledger.kit import Ask, Command, Named, NewName, Word, listed

SETUP = kit.Section("the set-up")
NONE = "none"

Sheets = Literal["characters", "adversaries", "everyone"]
Holders = Literal[Sheets, "table"]
FOR = Ask("Who has it; characters by default.", "--for", title="For")
Names = Annotated[tuple[NewName, ...], Ask("What they are called.", shape="NAME", title="Names")]
Owner = Annotated[kit.Who, Ask("Its only owner.", "--who", "NAME", title="Only for")]
RESTORED = Ask("A rest that puts it back to its start.", "--rest", "REST", title="Restored by")
STATE = Ask("What its holder is when it runs out.", title="When it runs out, they are")


class TrackOptions(Command, kw_only=True):
    holders: Annotated[Holders | None, FOR] = None
    max: Annotated[kit.Amount | None, Ask("A limit, if a sheet has none.", title="Limit")] = None
    start: Annotated[kit.Count | None, Ask("Its start, if not full.", title="Start")] = None
    rests: Annotated[tuple[Word, ...], Named("rest or none"), RESTORED] = ()
    state: Annotated[NewName | None, STATE] = None


class Track(TrackOptions, tag="track-add"):
    """Keep a track, such as HP or an ability's uses.

    Unless it is marked or has a start, it counts down from full, for those who have a limit for it.
    """

    usage = SETUP("track add NAME...", "track add HP --for everyone --max 9 --state dying")
    name: kit.characters.Name
    marked: Annotated[bool, Ask("It is marked up from 0, and runs out when full.")] = False

    @property
    def is_count(self) -> bool:
        """Whether it is a plain count, such as of coins, which has no limit."""
        return self.start is not None and not (self.max or self.marked)

    def describe(self) -> str:
        way = f"counted down from {self.max or 'the limit on their sheet'}"
        if self.marked or self.start is not None:
            way = f"{'marked up' if self.marked else 'counted'} from {self.start or 0}"
            way += f" to {self.max}" if self.max else ""
        rests = f", restored by {listed(self.rests, 'or')}" if self.rests else ""
        end = "fills it" if self.marked else "runs out"
        state = f". Whoever {end} is {self.state}" if self.state else ""
        holders = "the table" if self.holders == "table" else self.holders or "characters"
        return f"{self.name} is a track for {holders}, {way}{rests}{state}."


class ChangeTrack(TrackOptions, tag="track-set"):
    """Change a track. Its rests are replaced by those given. A rest or a state can be none."""

    usage = SETUP("track set TRACK...", "track set hp --rest long", "track set hp --max 12")
    track: kit.tracks.TrackName


class Numbers(Command, tag="number-add"):
    """Give sheets some numbers, which a roll can name. Adding one again changes it."""

    usage = SETUP("number add NAME...", "number add Str Dex --default 0 --for everyone")
    names: Names
    holders: Annotated[Sheets | None, FOR] = None
    default: Annotated[kit.Modifier | None, Ask("Its value where a sheet gives none.")] = None

    def describe(self) -> str:
        unless = "" if self.default is None else f", at {self.default} unless they say otherwise"
        return f"Sheets for {self.holders or 'characters'} have {listed(self.names)}{unless}."


class Rests(Command, tag="rest-add"):
    """Name some kinds of rest, which can then restore tracks."""

    usage = SETUP("rest add NAME...", "rest add Short Long")
    names: Names

    def describe(self) -> str:
        return f"A rest can be {listed(self.names, 'or')}."


class SavedRoll(Command, tag="saved-add"):
    """Save a roll as a button. Saving it again changes it."""

    example = 'saved add Sneak 2d6+dex --bands "miss, 7 mixed, 10 hit"'
    usage = SETUP("saved add NAME DICE...", example, "saved add Cut d8 --who mira", by=kit.PLAYERS)
    name: kit.characters.Name
    formula: Annotated[kit.Notation, Ask("Dice, as in d20+dex.", shape="DICE", title="Dice")]
    bands: Annotated[kit.Text, Ask("Bands: miss, 7 mixed, 10 hit", title="Outcomes")] = ""
    holders: Annotated[Sheets | None, FOR] = None
    who: Owner | None = None

    def resolve(self, table: Any, matcher: kit.Matcher) -> Self:
        return replace(matcher.match(self), formula=table.in_full(self.holders, self.formula))

    def describe(self) -> str:
        outcomes = f": {self.bands}" if self.bands else ""
        holders = self.who or self.holders or "characters"
        return f"{self.name} is saved for {holders}, as {self.formula}{outcomes}."


class Forget(Command, tag="forget"):
    """Take a track, a number, a kind of rest or a saved roll out of the set-up."""

    usage = SETUP("forget PART...", "forget sneak", "forget dex --discard", by=kit.PLAYERS)
    who: Owner | None
    part: Annotated[Word, Named("part of the set-up"), Ask("What to forget.")]
    discard: Annotated[bool, Ask("Discard its values on every sheet too.", gm=True)] = False


Part = Rests | Numbers | Track | SavedRoll  # each may name those before it


def names_of(part: Part) -> tuple[str, ...]:
    return (part.name,) if isinstance(part, Track | SavedRoll) else part.names


def owner_of(part: Part) -> str | None:
    return part.who if isinstance(part, SavedRoll) else None
