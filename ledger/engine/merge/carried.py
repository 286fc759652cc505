"""What an entry brings along when a merge carries it over from another copy."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from ledger.core.entry import Carried, Die, Step
from ledger.core.usage import FURTHER
from ledger.core.vocabulary import Command
from ledger.engine.log.snapshots import StateAt
from ledger.kit.game import Game
from ledger.mechanics.admission import name_fields


def mentioned(step: Step) -> set[str]:
    """Every word in a step's command and events, among which are the names of all it touched."""
    return set(words_in((step.full_command, step.full_events)))


def words_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        yield from words_in(astuple(value))
    elif isinstance(value, tuple | dict):
        for part in value.items() if isinstance(value, dict) else value:
            yield from words_in(part)


class CarriedParts(NamedTuple):
    """No submission can hold this, so only a merge can write dice that were not rolled here."""

    carried: Carried | None = None  # None for the entry that opens the merge
    dice: tuple[Die, ...] = ()
    forgiving: bool = False
    secret_note: bool = False  # on the step that is carried, or that a correction puts in place
    secret_reason: bool = False  # the note on a ruling, or on a line of the record
    names: Mapping[str, str] = {}  # those that came out differently here, as Rat3 for Rat1
    reach: Collection[str] = ()  # what the step may touch, under the names that those have here

    @property
    def on_trust(self) -> tuple[Die, ...]:
        """The dice, which no seal of this copy's stands behind."""
        return tuple(replace(die, origin="carried") for die in self.dice)

    def narrowly(
        self, decide: Callable[..., tuple[Step, Any]], before: StateAt
    ) -> tuple[Step, Any]:
        """Decide the step so that it touches nothing here that it did not touch there."""
        step, table = decide()
        # A new name has to be told apart from every other here, and touches nothing.
        if any(event.new_words() for event in step.full_events):
            return step, table
        reach, countdowns = {*self.reach, *before.table.engaged()}, before.table.countdowns
        names = sorted(before.public.named() - reach)
        secrets = {
            name: c.secret for name, c in countdowns.items() if c.secret and name not in reach
        }
        # A character can count without being named, as toward the size of the party.
        noticed = mentioned(step) | before.table.characters.keys()
        if noticed.isdisjoint((*names, *secrets)):
            return step, table
        narrow, narrow_table = decide(unseen=(*names, *secrets.values()))
        return (step, table) if narrow.full_events == step.full_events else (narrow, narrow_table)

    def as_named_here(self, game: Game[Any], table: Any, command: Command) -> Command:
        """The command as it was stored, but for the names that differ between the copies."""
        renamed = {old: name for name, each in table.characters.items() for old in each.formerly}

        def here(name: Any, known: Collection[str]) -> Any:
            if not isinstance(name, str):
                return name
            if self.names.get(name) in known:
                return self.names[name]
            return renamed[name] if name not in known and renamed.get(name) in known else name

        for field, kind in name_fields(type(command)):
            if not (kind and (value := getattr(command, field))) or isinstance(value, dict):
                continue
            known = game.known(table, kind, command)
            many = isinstance(value, tuple)
            found = tuple(here(each, known) for each in (value if many else (value,)))
            command = replace(command, **{field: found if many else found[0]})
            if further := getattr(command, FURTHER.get(field, ""), ()):
                others = tuple(here(name, known) for name in further)
                command = replace(command, **{FURTHER[field]: others})
            # A later field's names may be on this one's sheet. The rule will refuse it.
            if any(isinstance(each, str) and each not in known for each in found):
                break
        return command
