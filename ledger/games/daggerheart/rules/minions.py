"""Minions fall to any damage, and take others of their kind with them."""

import re
from collections.abc import Sequence

from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import numbers
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Omit, Refusal, Turn, counted, listed, require_distinct

NONE = "none"


def _fellows(table: Table, who: str) -> list[str]:
    """The standing minions of this one's stat block, lowest number first."""
    kind = numbers(table, who).tactics

    def is_alike(name: str) -> bool:
        other = table.foes[name].numbers
        return bool(other and other.tactics.minion and other.tactics.name == kind.name)

    alike = filter(is_alike, table.standing) if kind.minion else ()
    return sorted(alike, key=lambda name: int(re.findall(r"\d{0,9}$", name)[0] or 0))


def require_spillable(table: Table, targets: Sequence[str], named: Sequence[str]) -> None:
    if not named or (list(named) == [NONE] and NONE not in table.foes):
        return
    require_distinct(named)
    kin = (name for who in targets if who in table.foes for name in _fellows(table, who))
    fellows = [name for name in dict.fromkeys(kin) if name not in targets]
    if strangers := [name for name in named if name not in fellows]:
        raise Refusal(
            f"{strangers[0]} is not another standing minion of the kind that is hit.",
            f"Choose from {listed(fellows)}." if fellows else Omit(Damage, "spill"),
        )


def spill(turn: Turn[Table], hit: Sequence[tuple[str, int]], named: Sequence[str]) -> Events:
    """`hit` is each adversary with the damage that it took."""
    fallen = 0
    for who, damage in hit:
        if each := numbers(turn.table, who).tactics.minion:
            fellows = _fellows(turn.table, who)
            chosen = [name for name in named if name in fellows] if named else fellows
            for name in chosen[: damage // each]:
                fallen += 1
                yield from adversaries.mark(turn, name, "hp", numbers(turn.table, name).hp.free)
    # The ledger's own roll may not cause a refusal, so then the first that are named fall.
    if (
        fallen < len([name for name in named if name in turn.table.foes])
        and not turn.dice.any_sealed
    ):
        raise Refusal(f"that damage fells only {counted(fallen, 'more minion')}.", "Name fewer.")
