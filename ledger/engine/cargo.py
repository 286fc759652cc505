"""What an entry brings along when a merge carries it over from another copy."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.core.entry import Carried, Die
from ledger.core.vocabulary import Command
from ledger.kit.game import Game
from ledger.mechanics.admission import name_fields


class Cargo(NamedTuple):
    """No submission can hold this, so only a merge can write dice that were not rolled here."""

    carried: Carried | None = None  # None for the entry that opens the merge
    dice: tuple[Die, ...] = ()
    forgiving: bool = False
    secret_note: bool = False  # on the step that is carried, or that a correction puts in place
    secret_reason: bool = False  # the note on a ruling, or on a line of the record
    names: Mapping[str, str] = {}  # those that came out differently here, as Rat3 for Rat1

    @property
    def on_trust(self) -> tuple[Die, ...]:
        """The dice, which no seal of this copy's stands behind."""
        return tuple(replace(die, origin="carried") for die in self.dice)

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
            # A later field's names may be on this one's sheet. The rule will refuse it.
            if any(isinstance(each, str) and each not in known for each in found):
                break
        return command
