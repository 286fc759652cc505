"""The rules that change the set-up. None may leave anything with nothing to belong to."""

import re
from collections.abc import Iterator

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
        owner, names = owner_of(self.part), names_of(self.part)
        parts = list(table.setup)
        for place, old in enumerate(parts):
            # What is changed keeps its place on the sheets and among the buttons.
            if (owner_of(old), names_of(old)) == (owner, names):
                parts[place] = self.part
                return replace(table, setup=tuple(parts))
        return replace(table, setup=(*_without(table, owner, names), self.part))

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
        return replace(table, setup=tuple(_without(table, self.owner, (self.name,))))


def _without(table: Table, owner: str | None, names: tuple[str, ...]) -> Iterator[setup.Part]:
    for part in table.setup:
        left = tuple(name for name in names_of(part) if name not in names)
        if owner_of(part) != owner or left == names_of(part):
            yield part
        elif left:
            yield replace(part, names=left)


def require_no_orphans(table: Table) -> None:
    discard = "Change that first. To be rid of it, forget it and discard its values."
    for who, holder in table.holders().items():
        sheet, whose = holder.sheet or Sheet(), kit.whose(who or "the table")
        for name in sheet.given.keys() - table.keys(table.kind(who)):
            raise Refusal(f"{whose} sheet has {name}, which would be lost.", discard)
        gauges = table.gauges(who) if sheet.values else {}
        for name, value in sheet.values.items():
            gauge = gauges.get(name)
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


def _keep(turn: Turn[Table], part: setup.Part, *, is_new: bool = False) -> Events:
    """Unless the part has to be new, it replaces what has its name and is of its own type."""
    parts = turn.table.parts(owner_of(part)).items()
    replaced = () if is_new else names_of(part)
    taken = [name for name, old in parts if name not in replaced or type(old) is not type(part)]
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
    yield from _keep(turn, new, is_new=not old)


@decides(Numbers)
@decides(Rests)
def keep_names(turn: Turn[Table], command: Numbers | Rests) -> Events:
    typed = filter(None, map(str.strip, ",".join(command.names).split(",")))
    names = tuple(kit.same_as(name, turn.table.parts(None)) or name for name in typed)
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
    name = kit.same_as(command.name, turn.table.parts(command.who)) or command.name
    yield from _keep(turn, replace(command, name=name))


@decides(setup.Forget)
def forget(turn: Turn[Table], command: setup.Forget) -> Events:
    if command.part == turn.table.rest:
        raise Refusal(f"the rest {command.part} is under way.", "Finish it or interrupt it first.")
    yield Forgotten(command.part, command.who, command.discard and not command.who)
    require_no_orphans(turn.table)
