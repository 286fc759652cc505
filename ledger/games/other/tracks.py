"""Moves tracks up and down, restores them at a rest, and gives their states when they run out."""

from typing import Annotated, Self

from msgspec.structs import replace

from ledger import kit
from ledger.games.other.rolls import PLAY, with_numbers
from ledger.games.other.sheets import Set
from ledger.games.other.state import Anyone, Gauge, Table
from ledger.games.other.things import ConditionChanged
from ledger.kit import Events, Refusal, Suggest, Turn, decides, sync


def _usage(verb: str, *examples: str, rolls: bool = True) -> kit.Usage:
    syntax, shorthand = f"{verb} {kit.tracks.AMOUNT_SYNTAX}", kit.tracks.parse_amount_words
    return PLAY(syntax, *examples, by=kit.PLAYERS, rolls=rolls, shorthand=shorthand)


class Gain(kit.Command, tag="gain"):
    """Raise a track, by a number or by dice, as far as its limit."""

    usage = _usage("gain", "gain mira hp 1d8+2", "gain party hp 3")
    at_once = True  # Its dice are rolled once for all.
    who: Anyone | None
    track: kit.tracks.TrackName
    amount: Annotated[kit.Notation, kit.Ask("A number, or dice.", title="How much")] = "1"
    also: kit.Also = ()

    def resolve(self, table: Table, matcher: kit.Matcher) -> Self:
        tracks = matcher.known("track", self)
        name = kit.same_as(f"{self.track} {self.amount}", tracks)
        if name and not kit.same_as(self.track, tracks):
            return matcher.match(replace(self, track=name, amount="1"))  # as in Slots 2
        return replace(matcher.match(self), amount=table.in_full("characters", self.amount))

    def roller(self, role: str) -> str:
        return ""  # `who` is only the target.


class Lose(Gain, tag="lose"):
    """Lower a track, by a number or by dice, as far as 0."""

    usage = _usage("lose", "lose mira hp 5", "lose foes hp 2d6")


class Use(Gain, tag="use"):
    """Pay from a track, such as an ability's uses. It is refused if too little is left."""

    usage = _usage("use", "use mira luck", rolls=False)


class Sync(sync.Sync, tag="sync"):
    """Set tracks to match the paper sheet. A character's state is active, dead or retired."""

    usage = kit.presence.PARTY(sync.SYNC, "sync mira hp=4", shorthand=sync.owner_and_values)
    who: Anyone | None = None

    def public_part(self, table: Table) -> Self | None:
        return None if self.who in table.foes else self


class Moved(kit.event_hooks.HasPlural, tag="moved"):
    """What was asked for. `TrackSet` has the result, which for an adversary is secret."""

    rule = "The amount is the table's word. A track stops at 0 and at its limit."
    who: str
    verb: str
    track: str
    amount: int
    working: str = ""

    def tell(self) -> str:
        return self.tell_of_several(self.who or "The table", f"{self.verb}s")

    def tell_of_several(self, names: str, verb: str = "") -> str:
        working = f" ({self.working})" if self.working else ""
        return f"{names} {verb or 'each ' + self.verb} {self.amount} {self.track}{working}."


class TrackSet(kit.Quiet, tag="track-set"):
    who: str
    track: str
    value: int

    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes

    def apply(self, table: Table) -> Table:
        values = kit.tables.without(table.sheet(self.who).values, self.track)
        if self.value != table.gauges(self.who)[self.track].start:
            values[self.track] = self.value
        return table.with_holder(self.who, sheet=replace(table.sheet(self.who), values=values))

    def tell(self) -> str:
        return f"{self.who or 'The table'} now has {self.value} {self.track}."


class Synced(sync.Synced, tag="synced"):
    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes

    def apply(self, table: Table) -> Table:
        if state := self.values.get("state"):
            return table.with_character(self.who, dead=state == "dead", retired=state == "retired")
        return table


class RanOut(ConditionChanged, tag="ran-out"):
    rule = "The table's set-up gives this state to whoever runs out of a track."
    milestone = True


def _require_gauge(table: Table, who: str, command: Gain) -> Gauge:
    table.require_living(who)
    name = command.track
    if gauge := table.gauges(who).get(name):
        return gauge
    if name in table.keys(table.kind(who)):
        raise Refusal(f"{who} has no limit for {name}.", Suggest(Set, who=who, values={name: ...}))
    holder = None if name in table.keys("table") else ...
    again = Suggest(type(command), who=holder, track=name, amount=command.amount)
    raise Refusal(f"{who or 'the table'} has no {name}.", again)


@decides(Gain)
@decides(Lose)
@decides(Use)
def move(turn: Turn[Table], command: Gain) -> Events:
    table, verb = turn.table, kit.tag_of(command)
    gauges = {who: _require_gauge(table, who, command) for who in kit.targets_of(command) or [""]}
    is_one_character = command.who in table.characters and not command.also
    if kit.named_numbers.names_in(command.amount) and not is_one_character:
        raise Refusal("only an amount for one character can name a number.", "Give the number.")
    dice, _ = with_numbers(table, command.who or "", command.amount)
    if verb == "use" if dice.terms else dice.constant < 1:
        raise Refusal(f"nobody can {verb} {command.amount}.", "Give a number from 1 up.")
    total, working = dice.roll(turn.dice)
    for who, (track, value, limit, _) in gauges.items():
        is_up = verb == "gain" or (verb == "use" and track.marked)
        room = (limit or kit.limits.NUMBER) - value if is_up else value
        amount = max(0, total)
        if verb == "use":
            cause = f"{who or 'the table'} has {room} {track.name} left to use."
            amount = turn.afford(amount, room, cause, "Use less, or gain some first.")
        yield Moved(who, verb, track.name, amount, working and f"{command.amount}: {working}")
        yield TrackSet(who, track.name, value + min(amount, room) * (1 if is_up else -1))


@kit.after(kit.rests.RestFinished)
def restore(turn: Turn[Table], event: kit.rests.RestFinished) -> Events:
    for who in (*turn.table.groups()["party"], ""):
        for name, gauge in turn.table.gauges(who).items():
            if event.rest in gauge.track.rests and gauge.value != gauge.start:
                yield TrackSet(who, name, gauge.start)


def dials(table: Table, command: Sync) -> sync.AllowedValues:
    who = command.who or ""
    gauges = (table if table.holder(who).sheet else table.guessed()).gauges(who)
    tracks = {name: sync.UpTo(gauge.limit or kit.limits.NUMBER) for name, gauge in gauges.items()}
    state = sync.OneOf(("active", "dead", "retired"))
    return {**tracks, "state": state} if who in table.characters else tracks


@decides(Sync)
def sync_values(turn: Turn[Table], command: Sync) -> Events:
    who, values = command.who or "", sync.read(command, dials(turn.table, command))
    yield Synced(who, values)
    yield from (TrackSet(who, name, value) for name, value in values.items() if name != "state")


def _states(table: Table, who: str) -> list[str]:
    gauges = table.gauges(who).values()
    run_out = (g.track for g in gauges if g.value == (g.limit if g.track.marked else 0))
    return list(dict.fromkeys(track.state for track in run_out if track.state))


@kit.closes
def settle_states(turn: Turn[Table], before: Table) -> Events:
    """A state comes and goes as its track does, so between those times it can be ended by hand."""
    earlier, is_same_setup = before.holders(), turn.table.setup is before.setup
    for who, holder in turn.table.holders().items():
        # Players check a change of set-up without the secrets, so it cannot depend on them.
        is_affected = holder is not earlier.get(who) if is_same_setup else who not in before.foes
        if is_affected and holder.sheet:
            was = who if who in earlier else next(reversed(getattr(holder, "formerly", ())), None)
            old, new = [] if was is None else _states(before, was), _states(turn.table, who)
            ended = [state for state in old if state not in new and state in holder.conditions]
            yield from (ConditionChanged(who, state, ended=True) for state in ended)
            yield from (RanOut(who, state) for state in new if state not in old)
