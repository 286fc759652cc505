"""The rules that change the set-up. None may leave anything with nothing to belong to."""

import re

from msgspec.structs import replace

from ledger import kit
from ledger.games.other import setup
from ledger.games.other.setup import NONE, Numbers, Rests, SavedRoll, Track, names_of, owner_of
from ledger.games.other.state import Sheet, Table
from ledger.kit import Events, Refusal, Turn, decides, named_numbers

without = kit.tables.without
# `rest NAME` would take one of these words for its second word, and `sync` has a key called state.
RESERVED = ("add", "finish", "interrupt", NONE, "start", "state")


class Kept(kit.Event, tag="kept"):
    part: setup.Part

    def apply(self, table: Table) -> Table:
        by_name = {(owner_of(part), names_of(part)): part for part in (*table.setup, self.part)}
        return replace(table, setup=tuple(by_name.values()))

    def tell(self) -> str:
        return self.part.describe()


class Forgotten(kit.Event, tag="forgotten"):
    says = "{name} is no longer kept."
    name: str
    owner: str | None = None
    discard: bool = False

    def apply(self, table: Table) -> Table:
        for who, holder in table.holders().items():
            if self.discard and (old := holder.sheet):
                sheet = Sheet(without(old.given, self.name), without(old.values, self.name))
                table = table.with_holder(who, sheet=sheet)
        part = table.parts(self.owner)[self.name]
        names = tuple(name for name in names_of(part) if name != self.name)
        kept = [each for each in table.setup if names or each is not part]
        kept = [replace(each, names=names) if each is part else each for each in kept]
        return replace(table, setup=tuple(kept))


def require_no_orphans(table: Table) -> None:
    discard = "Change that first. To be rid of it, forget it and discard its values."
    for who, holder in table.holders().items():
        sheet, whose = holder.sheet or Sheet(), kit.whose(who or "the table")
        for name in sheet.given.keys() - table.keys(table.kind(who)):
            raise Refusal(f"{whose} sheet has {name}, which would be lost.", discard)
        for name, value in sheet.values.items():
            gauge = table.gauges(who).get(name)
            if gauge is None or value > (gauge.limit or value):
                raise Refusal(f"{whose} {name} is at {value}, which would be lost.", discard)
    for part in table.setup:
        needs: list[str] = []
        if isinstance(part, SavedRoll):
            named = named_numbers.names_in(part.formula)
            needs = [name for name in named if not kit.same_as(name, table.keys(part.holders))]
        elif isinstance(part, Track):
            needs = [rest for rest in part.rests if rest not in table.kept(Rests)]
        if needs:
            raise Refusal(f"{names_of(part)[0]} needs {needs[0]}.", "Change that first.")


def _keep(turn: Turn[Table], part: setup.Part, *, replaces: str | None = None) -> Events:
    taken = [name for name in turn.table.parts(owner_of(part)) if name != replaces]
    for name in names_of(part):
        kit.require_new(name, taken, "one")
        taken.append(name)
        is_word = name[0].isalpha() and not re.search(r"[=,+*]|[dD][\d%]", name)
        if not is_word or (isinstance(part, Numbers) and not named_numbers.can_be_named(name)):
            raise Refusal(f"a roll or a sheet could not name {name!r}.", "Use letters and spaces.")
        if kit.same_as(name, RESERVED):
            raise Refusal(f"{name!r} is one of the ledger's own words.", "Choose another name.")
    yield Kept(part)
    require_no_orphans(turn.table)


@decides(Track)
@decides(setup.ChangeTrack)
def keep_track(turn: Turn[Table], command: Track | setup.ChangeTrack) -> Events:
    old = None if isinstance(command, Track) else turn.table.kept(Track)[command.track]
    options = ("holders", "max", "start", "state")
    new = kit.characters.with_given_fields(old or command, command, *options)
    assert isinstance(new, Track)
    rests = tuple(dict.fromkeys(rest for rest in command.rests or new.rests if rest != NONE))
    new = replace(new, rests=rests, state=None if kit.fold(new.state or "") == NONE else new.state)
    if new.holders == "table" and new.max is None:
        new = replace(new, start=new.start or 0)
    if new.max and (new.start or 0) > new.max:
        raise Refusal(f"{new.name} would start above its limit.", "Lower its start.")
    if new == old:
        raise Refusal(f"that would leave {new.name} as it is.", "Give something to change.")
    yield from _keep(turn, new, replaces=old.name if old else None)


@decides(Numbers)
@decides(Rests)
def keep_names(turn: Turn[Table], command: Numbers | Rests) -> Events:
    names = tuple(name.strip() for name in ",".join(command.names).split(",") if name.strip())
    if not names:
        raise Refusal("no name was given.", kit.Suggest(type(command), names=...))
    yield from _keep(turn, replace(command, names=names))


@decides(SavedRoll)
def save_roll(turn: Turn[Table], command: SavedRoll) -> Events:
    # Any pool is large enough with these numbers, so only faults in the notation are found.
    numbers = dict.fromkeys(named_numbers.names_in(command.formula), 10)
    if not named_numbers.parse(command.formula, numbers).terms:
        raise Refusal(f"{command.formula} has no dice in it.", "Give dice, as in d20+dex.")
    if command.bands:
        kit.bands.parse(command.bands)
    saved = turn.table.parts(command.who) if command.who else turn.table.kept(SavedRoll)
    old = kit.same_as(command.name, saved)
    yield from _keep(turn, replace(command, name=old or command.name), replaces=old)


@decides(setup.Forget)
def forget(turn: Turn[Table], command: setup.Forget) -> Events:
    if command.part == turn.table.rest:
        raise Refusal(f"the rest {command.part} is under way.", "Finish it or interrupt it first.")
    yield Forgotten(command.part, command.who, command.discard and not command.who)
    require_no_orphans(turn.table)
