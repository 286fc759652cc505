"""The `sync` command, with which the GM sets any current value to match the paper sheets.

No rule of the game applies. Each value only has to be within its limits.
"""

from typing import Any, get_args

from ledger.games.daggerheart.character import Character, LifeState
from ledger.games.daggerheart.choices import CHARACTER_VALUES
from ledger.games.daggerheart.commands import Sync
from ledger.games.daggerheart.events.adversaries import FoeSynced
from ledger.games.daggerheart.events.sheet import CharacterSynced, TableSynced
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import require_numbers
from ledger.games.daggerheart.state import MOST_FEAR, MOST_GOLD, MOST_SHORT_RESTS, Table
from ledger.kit import Events, Refusal, Slots, Suggest, Turn, decides, limits, match, sync


@decides(Sync)
def sync_values(turn: Turn[Table], command: Sync) -> Events:
    if not command.values:
        raise Refusal(
            "no value was given.",
            Suggest(Sync, who=..., values={"hope": ...}),
            Suggest(Sync, values={"fear": ...}),
        )
    if command.who is None:
        yield _sync_table(turn, command.values)
    elif command.who in turn.table.foes:
        yield from _sync_adversary(turn, command.who, command.values)
    else:
        yield _sync_character(turn.table.characters[command.who], command.values)


def _sync_table(turn: Turn[Table], given: dict[str, str]) -> TableSynced:
    table = turn.table
    rest_count = _read_number(given, "short-rests", len(table.short_rests), MOST_SHORT_RESTS)
    # Each short rest is kept as the number of its entry. An added one gets this entry's number.
    short_rests = _resized(table.short_rests, rest_count, turn.number)
    return TableSynced(given, _read_number(given, "fear", table.fear, MOST_FEAR), short_rests)


def _sync_adversary(turn: Turn[Table], who: str, given: dict[str, str]) -> Events:
    """Mark or clear the difference, so that the adversary is defeated or revived as usual."""
    yield FoeSynced(who, given)
    # Stress goes before HP, because a defeated adversary cannot mark Stress.
    for track in sorted(given, reverse=True):
        slots = getattr(require_numbers(turn.table, who), track)
        change = _read_marks(given, track, slots) - slots.marked
        if change > 0:
            yield from adversaries.mark(turn, who, track, change)
        elif change < 0:
            yield from adversaries.clear(turn, who, track, -change)


def _sync_character(character: Character, given: dict[str, str]) -> CharacterSynced:
    hp = _read_marks(given, "hp", character.slots("hp"))
    stress = _read_marks(given, "stress", character.slots("stress"))
    armor = _read_marks(given, "armor", character.slots("armor"))
    unscarred_slots = character.hope_slots + len(character.scars)
    scar_count = _read_number(given, "scars", len(character.scars), unscarred_slots)
    hope_slots = unscarred_slots - scar_count

    state: Any = character.state
    if "state" in given:
        state = match(given["state"], get_args(LifeState), "state")
        given = given | {"state": state}
    elif state in ("dying", "unconscious") and hp < character.hp:
        state = "active"

    features = character.features
    own_names = [name for name in given if name not in CHARACTER_VALUES]
    return CharacterSynced(
        who=character.name,
        said=given,
        marked=(hp, stress, armor),
        hope=_read_number(given, "hope", min(character.hope, hope_slots), hope_slots),
        gold=_read_number(given, "gold", character.gold, MOST_GOLD),
        scars=_resized(character.scars, scar_count, ""),
        state=state,
        uses={
            name: _read_number(given, name, 0, features[name].uses)
            for name in own_names
            if name in features
        },
        counts={
            name: _read_number(given, name, 0, limits.NUMBER)
            for name in own_names
            if name not in features
        },
    )


def _read_number(given: dict[str, str], name: str, current: int, maximum: int) -> int:
    """Parse the number that was given for a name, or return `current` if none was."""
    return sync.UpTo(maximum).read(name, given.get(name, str(current)))


def _read_marks(given: dict[str, str], track: str, slots: Slots) -> int:
    return _read_number(given, track, slots.marked, slots.max)


def _resized(items: tuple[Any, ...], size: int, filler: Any) -> tuple[Any, ...]:
    """Return the items cut down to `size`, or padded up to it with `filler`."""
    return tuple(items[index] if index < len(items) else filler for index in range(size))
