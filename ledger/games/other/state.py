"""Defines the state. A *holder* is a character, an adversary, or the table, whose name is ""."""

from typing import Annotated, Any, NamedTuple, Self, TypeVar

from msgspec.structs import replace

from ledger import kit
from ledger.games.other.setup import Holders, Numbers, Part, SavedRoll, Track, names_of, owner_of
from ledger.kit import named_numbers

P = TypeVar("P", bound=Part)
Anyone = Annotated[kit.Who, kit.Named("character or adversary"), kit.Ask("Who.", shape="NAME")]


class Sheet(kit.Value):
    given: dict[str, int] = {}  # the numbers, and the holder's own limits for tracks
    values: dict[str, int] = {}  # track -> its value, if that is not its start


class Gauge(NamedTuple):
    """A track as one holder has it."""

    track: Track
    value: int
    limit: int | None
    start: int


class Holder(kit.Value):
    sheet: Sheet | None = None  # None for an adversary in the players' state
    conditions: tuple[str, ...] = ()


class Character(kit.equipment.Equipped, kw_only=True):
    sheet: Sheet = Sheet()
    conditions: tuple[str, ...] = ()
    dead: bool = False

    @property
    def state(self) -> str:
        return "dead" if self.dead else super().state


class Table(kit.rests.RestingTable):
    characters: dict[str, Character] = {}
    foes: dict[str, Holder] = {}
    shared: Holder = Holder(Sheet())
    setup: tuple[Part, ...] = ()

    def holders(self) -> dict[str, Holder | Character]:
        return {"": self.shared, **self.characters, **self.foes}

    def holder(self, who: str) -> Holder | Character:
        return self.characters.get(who) or (self.foes[who] if who else self.shared)

    def kind(self, who: str) -> Holders:
        return "adversaries" if who in self.foes else "characters" if who else "table"

    def kept(self, of_type: type[P], kind: Holders | None = None) -> dict[str, P]:
        """Return the shared parts of one type by name: all, or those for one kind of holder."""
        wanted = (kind, "table" if kind == "table" else "everyone")
        return {
            name: part
            for part in self.setup
            if isinstance(part, of_type) and not owner_of(part)
            if kind is None or (getattr(part, "holders", None) or "characters") in wanted
            for name in names_of(part)
        }

    def keys(self, kind: Holders | None) -> list[str]:
        """Return the tracks and the numbers that a sheet of this kind can have."""
        return [*self.kept(Track, kind or "characters"), *self.kept(Numbers, kind or "characters")]

    def parts(self, owner: str | None) -> dict[str, Any]:
        """Return one character's own saved rolls or, for None, all that is shared."""
        return {name: p for p in self.setup if owner_of(p) == owner for name in names_of(p)}

    def rolls(self, who: str) -> dict[str, SavedRoll]:
        return self.kept(SavedRoll, self.kind(who)) | self.parts(who)

    def sheet(self, who: str) -> Sheet:
        if (sheet := self.holder(who).sheet) is None:
            raise kit.Withheld(f"{who}'s numbers are the GM's secret.", "Leave this to the GM.")
        return sheet

    def gauges(self, who: str) -> dict[str, Gauge]:
        """Return the tracks that a holder has. One that starts full needs a limit."""
        sheet, gauges = self.sheet(who), {}
        for name, track in self.kept(Track, self.kind(who)).items():
            limit = sheet.given.get(name, track.max)
            start = (track.start or 0) if track.marked else track.start
            starts = [number for number in (start, limit) if number is not None]
            if starts and limit != 0:
                gauges[name] = Gauge(track, sheet.values.get(name, min(starts)), limit, min(starts))
        return gauges

    def numbers(self, who: str) -> dict[str, int]:
        declared = self.kept(Numbers, self.kind(who)).items()
        values = {name: self.sheet(who).given.get(name, part.default) for name, part in declared}
        return {name: value for name, value in values.items() if value is not None}

    def on_the_sheet(self, who: str) -> dict[str, int]:
        """Return what `set` changes: each track's limit or plain count, and each number."""
        gauges = self.gauges(who).items()
        tracks = {name: g.value if g.track.is_count else g.limit or 0 for name, g in gauges}
        return tracks | self.numbers(who)

    def in_full(self, kind: Holders | None, dice: str) -> str:
        """Return some dice with the whole names of the numbers and the tracks in them."""
        return named_numbers.renamed(dice, lambda name: kit.match(name, self.keys(kind), "number"))

    def states(self, who: str) -> tuple[str, ...]:
        """Return those of a holder's conditions that some track gives."""
        states = {track.state for track in self.kept(Track).values()}
        return tuple(each for each in self.holder(who).conditions if each in states)

    def require_living(self, who: str) -> None:
        if who in self.characters and kit.presence.require_not_retired(self.characters[who]).dead:
            raise kit.Refusal(f"{who} is dead.", kit.presence.suggest_return(who))

    def with_holder(self, who: str, **changes: Any) -> Self:
        if who in self.foes:
            return replace(self, foes=self.foes | {who: replace(self.foes[who], **changes)})
        if who:
            return self.with_character(who, **changes)
        return replace(self, shared=replace(self.shared, **changes))

    def groups(self) -> dict[str, list[str]]:
        party = [who for who, character in self.characters.items() if character.present]
        foes = [foe for foe in self.foes if not self.states(foe)]
        by_plural: dict[str, list[str]] = {}
        for foe in foes:
            by_plural.setdefault(f"{foe.rstrip('0123456789')}s", []).append(foe)
        return by_plural | {"party": party, "foes": foes}

    def new_words(self) -> set[str]:
        return {*super().new_words(), *self.foes}

    def guessed(self) -> Self:
        sheet = Sheet(dict.fromkeys(self.keys("adversaries"), 99))
        return replace(self, foes={who: replace(f, sheet=sheet) for who, f in self.foes.items()})

    def renamed(self, old: str, new: str) -> Self:
        setup = (replace(part, who=new) if owner_of(part) == old else part for part in self.setup)
        return replace(super().renamed(old, new), setup=tuple(setup))
