"""The GM's word, for when paper and ledger differ. No rule stands in its way."""

from typing import Any, get_args

from ledger.games.daggerheart.character import HOPE_SLOTS, Character, Life
from ledger.games.daggerheart.commands import Sync
from ledger.games.daggerheart.events.adversaries import FoeSynced
from ledger.games.daggerheart.events.sheet import CharacterSynced, TableSynced
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import numbers
from ledger.games.daggerheart.state import MOST_FEAR, MOST_GOLD, MOST_SHORT_RESTS, Table
from ledger.kit import Events, Refusal, Suggest, Turn, decides, limits, match, sync

SHEET = ("hp", "stress", "armor", "hope", "scars", "gold", "state")


def values(table: Table, who: str | None) -> tuple[str, ...]:
    """What can be synced."""
    if who in table.characters:
        return (*SHEET, *table.characters[who].features, *table.characters[who].counts)
    return ("hp", "stress") if who else ("fear", "short-rests")


@decides(Sync)
def sync_values(turn: Turn[Table], command: Sync) -> Events:
    table, said = turn.table, command.values
    if not said:
        raise Refusal(
            "no value was given.",
            Suggest(Sync, who=..., values={"hope": ...}),
            Suggest(Sync, values={"fear": ...}),
        )
    if command.who is None:
        rests = _number(said, "short-rests", len(table.short_rests), MOST_SHORT_RESTS)
        short_rests = (*table.short_rests, *[turn.number] * rests)[:rests]
        yield TableSynced(said, _number(said, "fear", table.fear, MOST_FEAR), short_rests)
    elif command.who in table.foes:
        yield FoeSynced(command.who, said)
        for track in sorted(said, reverse=True):
            slots = getattr(numbers(table, command.who), track)
            change = _number(said, track, slots.marked, slots.max) - slots.marked
            rule = adversaries.mark if change > 0 else adversaries.clear
            if change:
                yield from rule(turn, command.who, track, abs(change))
    else:
        yield _character(table.characters[command.who], said)


def _character(old: Character, said: dict[str, str]) -> CharacterSynced:
    hp, stress, armor = (_number(said, track, *_extent(old, track)) for track in SHEET[:3])
    scars = _number(said, "scars", len(old.scars), HOPE_SLOTS)
    state: Any = old.state
    if "state" in said:
        state = match(said["state"], get_args(Life), "state")
        said = said | {"state": state}
    elif state in ("dying", "unconscious") and hp < old.hp:
        state = "active"
    own = [name for name in said if name not in SHEET]
    return CharacterSynced(
        old.name,
        said,
        (hp, stress, armor),
        _number(said, "hope", min(old.hope, HOPE_SLOTS - scars), HOPE_SLOTS - scars),
        _number(said, "gold", old.gold, MOST_GOLD),
        (*old.scars, *[""] * scars)[:scars],
        state,
        {n: _number(said, n, 0, old.features[n].uses) for n in own if n in old.features},
        {n: _number(said, n, 0, limits.NUMBER) for n in own if n not in old.features},
    )


def _extent(character: Character, track: str) -> tuple[int, int]:
    slots = character.slots(track)
    return slots.marked, slots.max


def _number(said: dict[str, str], name: str, current: int, most: int) -> int:
    return sync.UpTo(most).read(name, said.get(name, str(current)))
