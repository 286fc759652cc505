"""Adds characters and adversaries, changes their sheets, and takes them out of the story."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from ledger import kit
from ledger.games.other.keeping import require_no_orphans
from ledger.games.other.setup import Track
from ledger.games.other.state import Anyone, Character, Holder, Sheet, Table
from ledger.kit import Ask, Events, Refusal, RelativeNumber, Turn, characters, decides

PARTY = kit.presence.PARTY
FOES = kit.Section("adversaries")
Values = Annotated[
    dict[Annotated[kit.Word, kit.Named("track or number")], kit.Count | RelativeNumber],
    Ask("A limit, a count or a number: hp=9.", shape="KEY=N", title="Limits and numbers"),
]


class Add(characters.OnSheet, tag="add"):
    """Add a character, with the limits of their tracks and their numbers."""

    usage = PARTY("add NAME [KEY=N...]", "add Mira hp=9 dex=2")
    name: characters.Name
    values: Values = {}


class Set(characters.OnSheet, tag="set"):
    """Change a sheet. On a track, hp=+2 adds 2, and a limit of 0 takes the track away."""

    usage = PARTY("set NAME [KEY=N...]", "set mira hp=12 str=-1", by=kit.PLAYERS)
    who: Anyone
    values: Values = {}
    name: characters.OtherName = None

    def public_part(self, table: Table) -> Self | None:
        return None if self.who in table.foes else self


class Die(kit.Command, tag="die"):
    """Record a character's death."""

    usage = PARTY("die NAME", "die mira", by=kit.PLAYERS)
    grave = True
    who: kit.Who


class AddFoe(kit.Command, tag="foe-add"):
    """Bring adversaries into the scene. Players see their names, and not their numbers."""

    usage = FOES("foe add NAME [KEY=N...]", "foe add Smuggler hp=7 --count 2")
    name: characters.Name
    count: Annotated[int, Meta(ge=1, le=100), Ask("Each gets a number.", title="How many")] = 1
    values: Values = {}

    def public_part(self, table: Table) -> kit.Command:
        return AddFoe(self.name, self.count)


class RemoveFoe(kit.Command, tag="foe-remove"):
    """Take adversaries out of the scene: those that are named, or else all."""

    usage = FOES("foe remove [FOE]", "foe remove smuggler2", "foe remove")
    at_once = True
    who: Annotated[kit.Word | None, kit.Named("adversary"), Ask("Who leaves.", shape="FOE")] = None
    also: kit.Also = ()


class Joined(kit.Event, tag="joined"):
    says = "{who} joins the party."
    who: str
    entry: int

    def apply(self, table: Table) -> Table:
        return table.joined_by(Character(self.who, self.entry))


class SheetSet(kit.Event, tag="sheet-set"):
    who: str
    limits: dict[str, int] = {}
    numbers: dict[str, int] = {}
    counts: dict[str, int] = {}
    player: str | None = None

    def is_secret(self, table: Table) -> bool:
        return self.who in table.foes

    def apply(self, table: Table) -> Table:
        old = table.holder(self.who).sheet or Sheet()
        values = {name: value for name, value in old.values.items() if self.limits.get(name) != 0}
        sheet = Sheet(old.given | self.limits | self.numbers, values | self.counts)
        table = table.with_character(self.who, player=self.player) if self.player else table
        return table.with_holder(self.who, sheet=sheet)

    def tell(self) -> str:
        parts = [f"a limit of {n} {name}" if n else f"no {name}" for name, n in self.limits.items()]
        parts += [f"{name} {value}" for name, value in (self.counts | self.numbers).items()]
        parts += [f"{self.player} as player"] if self.player else []
        return f"{self.who} has {', '.join(parts)}." if parts else ""


class Died(kit.Event, tag="died"):
    says = "{who} dies."
    landmark = "death"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, dead=True)


class FoesAppeared(kit.Event, tag="foes-appeared"):
    says = "Into the scene: {names}."
    landmark = "fight"
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=table.foes | dict.fromkeys(self.names, Holder()))

    def new_words(self) -> tuple[str, ...]:
        return self.names


class FoesLeft(kit.Event, tag="foes-left"):
    says = "Out of the scene: {names}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return replace(table, foes=kit.tables.without(table.foes, *self.names))


def _sheet_set(table: Table, who: str, command: Add | Set | AddFoe) -> SheetSet:
    """A sign on a track is a change. On a number it is only its sign, as in dex=+2."""
    event = SheetSet(who, {}, {}, {}, getattr(command, "player", None))
    now = table.on_the_sheet(who) if isinstance(command, Set) else {}
    for name, given in command.values.items():
        track = table.kept(Track).get(name)
        old = now.get(name, 0) if track else 0
        value = old + given.by if isinstance(given, RelativeNumber) else given
        if track and not 0 <= value <= kit.limits.NUMBER:
            raise Refusal(f"{name} cannot come to {value}.", "A limit of 0 takes a track away.")
        kind = event.numbers if not track else event.counts if track.is_count else event.limits
        kind[name] = value
    return event


@decides(Add)
def add(turn: Turn[Table], command: Add) -> Events:
    kit.require_new(command.name, turn.table.holders(), "character")
    yield Joined(command.name, turn.number)
    yield _sheet_set(turn.table, command.name, command)


@decides(Set)
def set_sheet(turn: Turn[Table], command: Set) -> Events:
    if command.who in turn.table.foes and (command.name or command.player):
        raise Refusal("an adversary has no player, and keeps its name.", "Give only its numbers.")
    kit.names.require_unused(command.name or "", turn.table.foes, "character")
    if characters.changed_fields(command):
        yield _sheet_set(turn.table, command.who, command)
        require_no_orphans(turn.table)
    yield from characters.rename(turn.table, command.who, command.name)


@decides(Die)
def die(turn: Turn[Table], command: Die) -> Events:
    turn.table.require_living(command.who)
    yield Died(command.who)


@decides(AddFoe)
def add_foes(turn: Turn[Table], command: AddFoe) -> Events:
    kit.names.require_room(len(turn.table.foes) + command.count, "adversary")
    names = kit.names.free_names(command.name, command.count, turn.table.holders())
    yield FoesAppeared(names)
    for name in names:
        yield _sheet_set(turn.table, name, command)


@decides(RemoveFoe)
def remove_foes(turn: Turn[Table], command: RemoveFoe) -> Events:
    if not turn.table.foes:
        raise Refusal("there are no adversaries in the scene.", kit.Suggest(AddFoe))
    yield FoesLeft(kit.targets_of(command) or tuple(turn.table.foes))
